//! Splits lists of authors, however they are separated.

use redian_types::is_han;

use super::{SEPARATORS, tidy};
use crate::clean::is_placeholder;

/// In the order given. `surnames_first` says that a comma never parts two Western names.
pub(super) fn split(values: &[String], surnames_first: bool) -> Vec<String> {
    let mut names = Vec::new();
    for value in values {
        let is_item = values.len() > 1 || value.contains(SEPARATORS);
        let value = without_marks(value);
        if let Some(list) = printed_list(&value) {
            names.extend(list.map(String::from));
            continue;
        }
        for part in value.split(SEPARATORS) {
            let parts = match part.contains(is_han) {
                true => chinese(part),
                false if is_item || surnames_first => vec![part.to_owned()],
                false => western(part),
            };
            names.extend(parts);
        }
    }
    let names = names
        .into_iter()
        .map(|name| tidy(name.trim_matches([',', ' ', '*']).to_owned()));
    let is_name = |name: &String| {
        !is_placeholder(name)
            && !["et al", "others", "等"].contains(&&*name.trim_end_matches('.').to_lowercase())
    };
    without_romanised_copies(names.filter(is_name).collect())
}

/// Without Scopus's ids and the numbers of addresses: "Gong, Bin (573216)", "丁寒[1,2]".
fn without_marks(value: &str) -> String {
    let mut parts = value.split_inclusive(['(', '[']);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        match after
            .strip_prefix([')', ']'])
            .filter(|_| after.len() < part.len())
        {
            Some(rest) => kept.replace_range(kept.len() - 1.., rest),
            None => kept.push_str(part),
        }
    }
    kept
}

/// A list as Python prints it.
fn printed_list(value: &str) -> Option<impl Iterator<Item = &str>> {
    let inner = value.trim().strip_prefix("['")?.strip_suffix("']")?;
    Some(inner.split("', '"))
}

fn chinese(part: &str) -> Vec<String> {
    let mut names = Vec::new();
    for name in part.split([',', '，', '、', '/']) {
        let words = Vec::from_iter(name.split_whitespace());
        // A name of two characters may be spaced to the width of three.
        match words.iter().all(|word| word.chars().all(is_han)) {
            true if words.iter().all(|word| word.chars().count() > 1) => {
                names.extend(words.into_iter().map(String::from))
            }
            true => names.push(words.concat()),
            false => names.push(name.to_owned()),
        }
    }
    names
}

/// A cell in which commas may part the names, or the two halves of each.
fn western(cell: &str) -> Vec<String> {
    let mut names = Vec::new();
    for group in cell.split(" and ").flat_map(|group| group.split(" & ")) {
        let is_suffix =
            |part: &&str| matches!(part.trim_end_matches('.'), "" | "Jr" | "Sr" | "II" | "III");
        let parts = Vec::from_iter(
            group
                .split(',')
                .map(str::trim)
                .filter(|part| !is_suffix(part)),
        );
        let is_whole = |part: &&str| part.contains(' ') && !part.split(' ').all(is_initials);
        let has_particle = parts.first().is_some_and(|first| {
            [
                "van ", "von ", "de ", "der ", "del ", "di ", "da ", "la ", "le ",
            ]
            .iter()
            .any(|it| first.to_lowercase().starts_with(it))
                && !first.split(' ').any(is_initials)
        });
        if parts.iter().all(is_whole) && !(parts.len() == 2 && has_particle) || parts.len() % 2 == 1
        {
            names.extend(parts.into_iter().map(String::from));
        } else {
            names.extend(parts.chunks(2).map(|halves| halves.join(", ")));
        }
    }
    names
}

fn is_initials(word: &str) -> bool {
    !word.contains(char::is_lowercase) && (word.contains('.') || word.chars().count() <= 3)
}

/// Wanfang lists the Chinese authors again in pinyin, and the others again as they are.
fn without_romanised_copies(mut names: Vec<String>) -> Vec<String> {
    let Some(last) = names.iter().rposition(|name| name.contains(is_han)) else {
        return names;
    };
    let chinese = names.iter().filter(|name| name.contains(is_han)).count();
    let after = names.split_off(last + 1);
    let romanised = after.iter().filter(|name| is_pinyin(name)).count();
    // Names of other peoples of China are romanised in their own ways.
    if after.len() == names.len() && 2 * romanised >= chinese {
        return names;
    }
    let mut seen = std::collections::HashSet::<String>::from_iter(names.iter().cloned());
    names.extend(
        after
            .into_iter()
            .filter(|name| !(romanised <= chinese && is_pinyin(name)) && seen.insert(name.clone())),
    );
    names
}

/// Whether it is made of Chinese syllables: an initial, vowels, and perhaps n, ng or r.
fn is_pinyin(name: &str) -> bool {
    let is_vowel = |c: char| "aeiouüv".contains(c);
    let is_initial = |it: &str| matches!(it, "" | "zh" | "ch" | "sh") || it.len() == 1;
    let name = name.to_lowercase();
    let mut words = name
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty());
    words.all(|word| {
        let gaps = Vec::from_iter(word.split(is_vowel));
        let [first, middle @ .., last] = &gaps[..] else {
            return false;
        };
        let joins = |gap: &&str| {
            ["", "n", "ng", "r"]
                .iter()
                .any(|end| gap.strip_prefix(end).is_some_and(is_initial))
        };
        is_initial(first) && middle.iter().all(joins) && matches!(*last, "" | "n" | "ng" | "r")
    })
}
