//! English plurals. No stemming: a plural joins a singular only if that is a word of the corpus.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::stop::entries;

static NOT_PLURAL: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("../data/not-plural.txt")).collect());

const IRREGULAR: [(&str, &str); 33] = [
    ("algae", "alga"),
    ("antennae", "antenna"),
    ("automata", "automaton"),
    ("bacteria", "bacterium"),
    ("bases", "base"),
    ("children", "child"),
    ("corpora", "corpus"),
    ("criteria", "criterion"),
    ("curricula", "curriculum"),
    ("feet", "foot"),
    ("foci", "focus"),
    ("formulae", "formula"),
    ("fungi", "fungus"),
    ("geese", "goose"),
    ("genera", "genus"),
    ("larvae", "larva"),
    ("lemmata", "lemma"),
    ("lexica", "lexicon"),
    ("loci", "locus"),
    ("maxima", "maximum"),
    ("men", "man"),
    ("mice", "mouse"),
    ("minima", "minimum"),
    ("nuclei", "nucleus"),
    ("phenomena", "phenomenon"),
    ("radii", "radius"),
    ("schemata", "schema"),
    ("spectra", "spectrum"),
    ("stimuli", "stimulus"),
    ("taxa", "taxon"),
    ("teeth", "tooth"),
    ("thesauri", "thesaurus"),
    ("women", "woman"),
];

/// A plural's ending and the singular's, in the order in which they are tried.
const ENDINGS: [(&str, &str); 16] = [
    ("yses", "ysis"),
    ("sses", "ss"),
    ("ies", "y"),
    ("s", ""),
    ("ses", "s"),
    ("ses", "sis"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("oes", "o"),
    ("ices", "ix"),
    ("ices", "ex"),
    ("lves", "lf"),
    ("eaves", "eaf"),
    ("ives", "ife"),
];

/// Nouns in -ic. Any other word in -ics is a field, such as linguistics, and no plural.
const NOUNS_IN_IC: &str = "antibiotic characteristic clinic comic critic diacritic epidemic fabric heuristic lyric metric \
                           mnemonic pandemic plastic republic rubric tactic topic";

/// What `find` gives for the first possible singular of `word` that it knows.
pub(crate) fn singular<T>(word: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    if let Ok(index) = IRREGULAR.binary_search_by_key(&word, |(plural, _)| plural) {
        return find(IRREGULAR[index].1);
    }
    let stem = word
        .strip_suffix('s')
        .filter(|stem| stem.len() > 1 && stem.is_ascii())?;
    let field = stem.len() > 3
        && stem.ends_with("ic")
        && !NOUNS_IN_IC.split(' ').any(|noun| stem.ends_with(noun));
    // Short words in -is and -us are mostly acronyms, such as APIs and GPUs.
    let latin = stem.len() > 4 && stem.ends_with(['i', 'u']) && stem != "emoji";
    if field || latin || stem.ends_with('s') || NOT_PLURAL.contains(word) {
        return None;
    }
    ENDINGS.iter().find_map(|(plural, singular)| {
        let root = word
            .strip_suffix(plural)
            .filter(|root| root.len() > 1 || singular.len() > 2)?;
        find(&format!("{root}{singular}"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn irregular_plurals_are_sorted_for_the_search() {
        assert!(super::IRREGULAR.is_sorted());
    }
}
