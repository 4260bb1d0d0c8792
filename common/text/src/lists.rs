//! Users' dictionaries, stop lists and synonym lists.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use redian_types::decode_short_text;
use redian_types::is_han;

use crate::Error;

const MAX_LIST_BYTES: u64 = 64 << 20;
const MAX_ENTRY_CHARS: usize = 200;

/// Starts a line of synonyms that is for authors, places and the like, and not for the vocabulary.
const NAMES_ONLY: &str = "[names]";
const ARROWS: [&str; 3] = ["=>", "->", "→"];
const SEPARATORS: [char; 7] = [',', '，', ';', '；', '、', '\t', '|'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordList {
    Dictionary,
    StopWords,
    Synonyms,
}

/// The lines of a word list in any common encoding, without blank lines and comments.
pub fn read_word_list(path: &Path, kind: WordList) -> Result<Vec<String>, Error> {
    let place = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|source| Error::UnreadableList {
            path: path.to_owned(),
            source,
        })?;
    if bytes.len() as u64 > MAX_LIST_BYTES {
        let problem = format!(
            "a word list may hold at most {} MiB; shorten it",
            MAX_LIST_BYTES >> 20
        );
        return Err(Error::BadList { place, problem });
    }
    let text = decode_short_text(&bytes);
    // Text read in the wrong encoding is strewn with characters of private use.
    if text.contains(|c| matches!(c, '\0' | '\u{e000}'..='\u{f8ff}')) {
        let problem =
            "this is not text in a known encoding; save the list as plain text in UTF-8".to_owned();
        return Err(Error::BadList { place, problem });
    }
    let text = text.replace("\r\n", "\n");
    let mut lines: Vec<String> = text
        .split(['\n', '\r'])
        .map(|line| content(line).to_owned())
        .collect();
    kind.check(&place, &lines)?;
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}

impl WordList {
    pub(crate) fn check(self, source: &str, lines: &[String]) -> Result<(), Error> {
        // Among many plain entries, one with a comma is a saying or a name.
        let is_crowded = self == Self::Dictionary && {
            let entries = lines.iter().filter(|line| !content(line).is_empty());
            2 * entries
                .clone()
                .filter(|line| holds_several_terms(line))
                .count()
                >= entries.count()
        };
        for (index, line) in lines.iter().enumerate() {
            let entries = match self {
                Self::Dictionary => Vec::from_iter(dictionary_entry(line).map(|(word, _)| word)),
                Self::StopWords => stop_words(line).collect(),
                Self::Synonyms => synonyms(line),
            };
            let problem = match entries[..] {
                _ if entries
                    .iter()
                    .any(|entry| entry.chars().count() > MAX_ENTRY_CHARS) =>
                {
                    format!(
                        "an entry is longer than {MAX_ENTRY_CHARS} characters; put each on a line of its own"
                    )
                }
                [alone] if self == Self::Synonyms => format!(
                    "\"{alone}\" has no synonym; write the word to show, then its other forms, parted by commas"
                ),
                [term] if is_crowded && holds_several_terms(line) => {
                    format!(
                        "\"{term}\" is several terms; put each on a line of its own, or add a frequency if it is one"
                    )
                }
                _ => continue,
            };
            return Err(Error::BadList {
                place: format!("{source}, line {}", index + 1),
                problem,
            });
        }
        Ok(())
    }
}

/// Whether a dictionary's line looks like 石墨烯，碳纳米管, and not like 中、西部地区 or 1,2-二氯乙烷.
fn holds_several_terms(line: &str) -> bool {
    let Some((term, None)) = dictionary_entry(line) else {
        return false;
    };
    cells(term).filter(|cell| cell.contains(is_han)).count() > 1
        && cells(term).all(|cell| cell.chars().count() > 1)
}

/// A line without its padding, or nothing if it is a comment.
fn content(line: &str) -> &str {
    let line = unpadded(line);
    if line.starts_with('#') { "" } else { line }
}

/// Spreadsheets add quotes and empty cells, and joined files keep their byte order marks.
fn unpadded(cell: &str) -> &str {
    cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '"' | '\u{feff}') || SEPARATORS.contains(&c)
    })
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS)
        .map(unpadded)
        .filter(|cell| !cell.is_empty())
}

/// jieba's `word [frequency] [tag]`. The word may hold spaces, so only a known tag is one.
pub(crate) fn dictionary_entry(line: &str) -> Option<(&str, Option<u64>)> {
    const TAGS: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nz o p q r rg rr rz \
                        s t tg u ud ug uj ul uv uz v vd vg vi vn vq x y z zg";
    fn last_field(line: &str) -> Option<(&str, &str)> {
        let (rest, field) =
            line.rsplit_once(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))?;
        Some((unpadded(rest), unpadded(field)))
    }
    fn with_frequency(line: &str) -> Option<(&str, Option<u64>)> {
        let (word, field) = last_field(line)?;
        Some((word, Some(field.parse::<u64>().ok()?)))
    }
    let line = Some(content(line)).filter(|line| !line.is_empty())?;
    let tagged = || {
        let (rest, tag) =
            last_field(line).filter(|(_, tag)| tag.bytes().all(|b| b.is_ascii_alphabetic()))?;
        let chinese = rest.ends_with(is_han);
        // "vitamin d" and "hepatitis b" end in what could be a tag.
        let known =
            TAGS.split(' ').any(|known| known == tag) && (chinese || tag.len() > 1 || tag == "n");
        with_frequency(rest)
            .filter(|_| known || !rest.is_ascii())
            .or(known.then_some((rest, None)))
    };
    with_frequency(line).or_else(tagged).or(Some((line, None)))
}

/// Chinese has no spaces inside a word, so there a space parts two entries too.
pub(crate) fn stop_words(line: &str) -> impl Iterator<Item = &str> {
    cells(content(line)).flat_map(|cell| {
        let chinese = cell.chars().all(|c| c.is_whitespace() || is_han(c));
        cell.split(move |c: char| chinese && c.is_whitespace())
            .filter(|word| !word.is_empty())
    })
}

/// The names on one line of synonyms, the one to show first. Names hold commas, so a comma parts
/// them only on a line that has no stronger separator.
pub fn synonymous_names(line: &str) -> Vec<&str> {
    const STRONG: [char; 5] = [';', '；', '\t', '|', '='];
    let line = content(line);
    let line = line.strip_prefix(NAMES_ONLY).unwrap_or(line);
    let (shown, others) = match ARROWS.iter().find_map(|arrow| line.split_once(arrow)) {
        Some((others, shown)) => (shown, others),
        None if line.contains(STRONG) => (line, ""),
        None => return synonyms(line),
    };
    let names = shown
        .split(STRONG)
        .chain(others.split(STRONG))
        .map(unpadded);
    names.filter(|name| !name.is_empty()).collect()
}

/// The words of one line of synonyms, the one to show first.
pub(crate) fn synonyms(line: &str) -> Vec<&str> {
    let line = content(line);
    if line.starts_with(NAMES_ONLY) {
        return Vec::new();
    }
    if let Some((forms, shown)) = ARROWS.iter().find_map(|arrow| line.split_once(arrow)) {
        return cells(shown).chain(cells(forms)).collect();
    }
    let words: Vec<&str> = line.split(['=', ':', '：']).flat_map(cells).collect();
    if words.len() == 1 {
        line.split_whitespace().collect()
    } else {
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dictionary_lines_follow_jieba() {
        for (line, word, frequency) in [
            ("石墨烯", "石墨烯", None),
            ("石墨烯 30", "石墨烯", Some(30)),
            ("石墨烯 30 nz", "石墨烯", Some(30)),
            ("石墨烯 30 MYTAG", "石墨烯", Some(30)),
            ("石墨烯\u{3000}n", "石墨烯", None),
            ("\"石墨烯\",30,n,", "石墨烯", Some(30)),
            ("edge computing", "edge computing", None),
            ("edge computing\t7\tn", "edge computing", Some(7)),
            ("vitamin d", "vitamin d", None),
            ("type 2 diabetes", "type 2 diabetes", None),
        ] {
            assert_eq!(dictionary_entry(line), Some((word, frequency)), "{line}");
        }
        assert_eq!(dictionary_entry(" # a note"), None);
    }

    #[test]
    fn synonyms_take_any_separator() {
        for line in [
            "甲,乙,丙",
            "甲，乙；丙",
            "甲 乙 丙",
            "甲\t乙\t丙\t",
            "甲 = 乙、丙",
            "乙, 丙 => 甲",
            "甲：乙|丙",
        ] {
            assert_eq!(synonyms(line), ["甲", "乙", "丙"], "{line}");
        }
        assert_eq!(synonyms("neural network, nn"), ["neural network", "nn"]);
    }
}
