//! Publishers' notices, at the start, in the middle or at the end of an abstract.
//!
//! A notice opens a sentence with a mark such as "© 2020", and runs on while its words are names,
//! numbers or legal words. It ends with the last sentence that holds no other word.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use redian_types::is_han;

use super::ends_sentence;

const LEGAL_WORDS: &str = "a access al all an and any are article as author authors behalf by c co \
    com commons contributors copyright de der distributed division domain employer employers et \
    exclusive exclusively for function für government group held http https in is its la licence \
    license licensed licensee limited ltd obo of on open or org other owner part party permission \
    permissions please protected public publication published publisher publishing reserved \
    rights s sa srl subsidiary terms the their this to trading under van von with work www";
const MAX_NOTICE_BYTES: usize = 500;

/// Every notice starts with one of these clues, after one of its leads.
const CLUES: [(&str, &[&str]); 6] = [
    ("©", &[""]),
    ("(C) ", &[""]),
    ("(c) ", &[""]),
    (
        "opyright",
        &["Crown C", "C", "This article is protected by c"],
    ),
    ("ights reserved", &["All r"]),
    ("Published by ", &[""]),
];

static FINDERS: LazyLock<[Finder; 6]> = LazyLock::new(|| CLUES.map(|(clue, _)| Finder::new(clue)));

pub(super) fn strip(text: String) -> String {
    let mut starts = Vec::new();
    for (finder, (_, leads)) in FINDERS.iter().zip(CLUES) {
        for at in finder.find_iter(text.as_bytes()) {
            starts.extend(
                leads
                    .iter()
                    .find_map(|lead| text[..at].strip_suffix(lead))
                    .map(str::len),
            );
        }
    }
    if starts.is_empty() {
        return text;
    }
    starts.sort_unstable();
    let (mut kept, mut copied) = (String::new(), 0);
    for start in starts {
        if start >= copied
            && let Some(length) = notice(&text[..start], &text[start..])
        {
            kept.push_str(&text[copied..start]);
            copied = text.len() - text[start + length..].trim_start().len();
        }
    }
    kept + &text[copied..]
}

/// The length of the notice that `text` starts with.
fn notice(before: &str, text: &str) -> Option<usize> {
    let before = before
        .trim_end_matches([' ', '\u{a0}'])
        .trim_end_matches([')', '"', '”']);
    let opens_sentence = before.is_empty() || before.ends_with(ends_sentence);
    let signed = text
        .trim_start_matches("Crown ")
        .trim_start_matches("Copyright")
        .trim_start_matches([' ', ':']);
    let after_sign = ["©", "(C)", "(c)"]
        .iter()
        .find_map(|sign| signed.strip_prefix(sign));
    let dated = starts_with_year(after_sign.unwrap_or(signed).trim_start());
    let is_notice = if signed.starts_with('©') {
        opens_sentence || dated
    } else if text.starts_with('(') {
        opens_sentence && dated
    } else if signed.len() < text.len() {
        opens_sentence && (dated || after_sign.is_some())
    } else {
        opens_sentence
    };
    if !is_notice {
        return None;
    }
    let (mut first_sentence, mut last_sentence, mut at) = (None, None, 0);
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let in_address = text[..at]
            .rsplit(' ')
            .next()
            .is_some_and(|start| start.contains("://"));
        let ordinary = word.starts_with(char::is_lowercase)
            && !in_address
            && !LEGAL_WORDS
                .split_ascii_whitespace()
                .any(|legal| legal == word);
        if ordinary || word.contains(is_han) {
            return last_sentence;
        }
        at += piece.len();
        if at > MAX_NOTICE_BYTES {
            return first_sentence;
        }
        if piece.ends_with(ends_sentence) {
            first_sentence.get_or_insert(at);
            last_sentence = Some(at);
        }
    }
    Some(at)
}

fn starts_with_year(text: &str) -> bool {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    digits == 4 && (text.starts_with("19") || text.starts_with("20"))
}
