//! Notices with English titles.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Notice, Phrases};

/// Whole titles that only a notice bears.
const TITLES: [(Notice, Phrases); 5] = [
    (
        Notice::CallForPapers,
        Phrases(
            "instructions for authors|instructions to authors|instructions for contributors|\
             instructions to contributors|information for authors|information for contributors|\
             guide for authors|guidelines for authors|author guidelines|notes for contributors|\
             notice to contributors|submission guidelines",
        ),
    ),
    (
        Notice::Meeting,
        Phrases(
            "calendar of events|calendar of meetings|conference calendar|meetings calendar|\
             forthcoming meetings|forthcoming events|forthcoming conferences|upcoming events|\
             upcoming meetings|conference announcement|conference announcements|\
             meeting announcement|meeting announcements|conference program|conference programme|\
             program at a glance|welcome message",
        ),
    ),
    (
        Notice::Contents,
        Phrases(
            "table of contents|contents|contents list|contents continued|contents of|author index|\
             subject index|keyword index|index of authors|author and subject index|\
             cumulative index|contents and author index|forthcoming papers|forthcoming articles|\
             books received|publications received",
        ),
    ),
    (
        Notice::Erratum,
        Phrases(
            "erratum|errata|corrigendum|corrigenda|errata corrige|corrections and clarifications",
        ),
    ),
    (
        Notice::JournalMatter,
        Phrases(
            "editorial board|editorial board members|editorial advisory board|board of editors|\
             masthead|front matter|frontmatter|back matter|backmatter|front cover|back cover|\
             inside front cover|inside back cover|cover image|cover picture|title page|\
             copyright page|copyright notice|blank page|information|publication information|\
             subscription information|list of reviewers|list of referees|list of contributors|\
             reviewer acknowledgement|reviewer acknowledgements|reviewer acknowledgment|\
             acknowledgement to reviewers|acknowledgment to reviewers|acknowledgement to referees|\
             acknowledgement of reviewers|acknowledgment of reviewers|thanks to reviewers|\
             thanks to our reviewers|thank you to our reviewers|notes on contributors|\
             about the authors|program committee|programme committee|technical program committee|\
             organizing committee|organising committee|steering committee|conference organization",
        ),
    ),
];
/// Whole titles that mark a notice only where there is no text to model.
const TITLES_WITHOUT_TEXT: Phrases = Phrases(
    "editorial|guest editorial|editorial note|editor s note|editors note|from the editor|\
     from the editors|preface|foreword|in this|announcement|announcements|calendar|index|cover|\
     untitled|advertisement|acknowledgements|acknowledgments|reviewers|referees|contributors|\
     sponsors|committees|publisher s note",
);
/// Words that only say which issue is meant.
static NUMBERING: LazyLock<HashSet<&str>> =
    LazyLock::new(|| {
        Phrases(
    "vol|volume|volumes|issue|no|number|part|january|february|march|april|may|june|july|august|\
     september|october|november|december",
).iter().collect()
    });

const CALLED_FOR: Phrases = Phrases(
    "papers|paper|abstracts|submissions|manuscripts|contributions|chapters|posters|nominations|\
     participation|proposals",
);
/// Labels that stand before the title of the paper that is corrected.
const ERRATUM_LABELS: Phrases = Phrases(
    "erratum|erratum to|erratum for|corrigendum|corrigendum to|correction to|author correction|\
     publisher correction|publisher erratum|retraction note|retraction note to|retraction notice|\
     retraction notice to|notice of retraction|statement of retraction|\
     editorial expression of concern",
);
/// Studies of errors and retractions use these labels too.
const DOUBTFUL_LABELS: Phrases =
    Phrases("correction|corrections|errata|retraction|retraction of|expression of concern");
const ADMISSIONS: Phrases = Phrases(
    "this corrects|this retracts|original article|original version|originally published|\
     published version|authors regret|publisher regrets|apologi|has been retracted|\
     should have been|should read|has been corrected",
);

static MEETINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    Phrases("conference|workshop|symposium|congress|meeting|colloquium")
        .iter()
        .collect()
});
const HELD: Phrases = Phrases("was held|were held|will be held|took place|will take place");
const LOGISTICS: Phrases = Phrases(
    "organized by|organised by|hosted by|sponsored by|attended|attendees|delegates|keynote|\
     registration|deadline|brought together",
);
/// A title with one of these words is about its subject, and is not an instance of it.
const STUDY_WORDS: Phrases = Phrases(
    "analysis|analyses|analyzing|analysing|study|survey|evidence|effect|effects|impact|corpus|\
     dataset|mining|extraction|bibliometric|scientometric|predatory|how|why|what|do|does|\
     overview|findings|results|consensus|recommendations",
);

pub(super) fn notice(title: &str, opening: &str) -> Option<Notice> {
    let title = title.trim().to_lowercase();
    let has_text = !opening.is_empty();
    let all = plain(&title);
    let clauses = clauses(&title);
    let (first, last) = (clauses.first()?, clauses.last()?);
    let opening = || opening.to_lowercase();
    let is_study = || all.split(' ').any(|word| STUDY_WORDS.has(word)) || title.ends_with('?');

    // "Information" alone may name an essay; "Issue Information" does not.
    if let Some((kind, _)) = TITLES.iter().find(|(_, titles)| titles.has(&all))
        && title != "information"
    {
        return Some(*kind);
    }
    let admits = || match has_text {
        true => ADMISSIONS.occur_in(&opening()),
        false => !title.ends_with('?'),
    };
    if ERRATUM_LABELS.has(first)
        || Phrases("erratum to |corrigendum to ").start(first)
        || (DOUBTFUL_LABELS.has(first) && admits())
        || cites_corrected_page(&title)
    {
        return Some(Notice::Erratum);
    }
    if (is_call(first, has_text) || is_call(last, has_text)) && !is_study() {
        return Some(Notice::CallForPapers);
    }
    if all.split(' ').any(|word| MEETINGS.contains(word)) || all.starts_with("proceedings") {
        let opening = opening();
        // Scopus describes each volume of proceedings in a record of its own.
        if opening.starts_with("the proceedings contain") {
            return Some(Notice::Contents);
        }
        let is_volume = !has_text && all.starts_with("proceedings of ");
        if (is_volume || (HELD.occur_in(&opening) && LOGISTICS.occur_in(&opening))) && !is_study() {
            return Some(Notice::Meeting);
        }
    }
    if has_text {
        return None;
    }
    let is_obituary = Phrases("obituary|obituaries").has(last)
        || (first == "obituary" && !is_study())
        || all.starts_with("in memoriam")
        || all.ends_with("in memoriam");
    if is_obituary {
        return Some(Notice::Obituary);
    }
    let is_greeting = all.starts_with("message from the ")
        && Phrases("chair|editor|president|organi").occur_in(&all);
    (is_greeting || TITLES_WITHOUT_TEXT.has(&all)).then_some(Notice::JournalMatter)
}

/// The words of a text in lower case, without punctuation or the numbers of issues.
fn plain(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let named =
        words.filter(|word| word.contains(char::is_alphabetic) && !NUMBERING.contains(word));
    Vec::from_iter(named).join(" ")
}

/// The parts of a title between colons, dashes, brackets and quotation marks.
fn clauses(title: &str) -> Vec<String> {
    let parts = title.split([':', '–', '—', '(', '[', '"', '“', '‘']);
    let parts = parts.flat_map(|part| part.split(" - ")).map(plain);
    parts.filter(|part| !part.is_empty()).collect()
}

/// "A call for clarity" is a paper, and so may be "Call for participation in civic life".
fn is_call(clause: &str, has_text: bool) -> bool {
    let Some((before, after)) = clause.split_once("call for ") else {
        return false;
    };
    let (object, rest) = after.split_once(' ').unwrap_or((after, ""));
    let opens = before.is_empty()
        || Phrases("special |first |second |final |open |announcement and ").has(before);
    opens && (object == "papers" || (CALLED_FOR.has(object) && (rest.is_empty() || !has_text)))
}

/// Web of Science ends the title of a correction with "(vol 56, pg 137, 2003)".
fn cites_corrected_page(title: &str) -> bool {
    title.rsplit_once('(').is_some_and(|(_, place)| {
        Phrases("vol |retraction of vol ").start(place) && Phrases(", pg |, pp ").occur_in(place)
    })
}
