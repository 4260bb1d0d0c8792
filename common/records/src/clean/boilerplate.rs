//! The set phrases that databases and publishers add to abstracts, other than copyright lines.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::ends_sentence;

const MAX_BYTES: usize = 1500;

/// How far a notice goes from the words that open it.
#[derive(Clone, Copy)]
enum Extent {
    /// To the bracket that closes its first, or to the end of an abstract that was cut short.
    Bracket,
    /// The sentence that it opens.
    Sentence,
    /// To the end of these words.
    Until(&'static str),
    /// "Copyright of X is the property of Y", and the terms of use after it.
    Ebsco,
}

const FORMS: [(&str, Extent); 27] = [
    ("(PsycINFO Database Record", Extent::Bracket),
    ("(PsycInfo Database Record", Extent::Bracket),
    ("(Source: journal abstract", Extent::Bracket),
    ("[ABSTRACT FROM ", Extent::Bracket),
    ("[PUBLICATION ABSTRACT", Extent::Bracket),
    ("(ABSTRACT TRUNCATED", Extent::Bracket),
    ("(Abstract shortened by", Extent::Bracket),
    ("[Copyright ", Extent::Bracket),
    ("(Copyright applies to all", Extent::Bracket),
    (
        "[The dissertation citations contained here",
        Extent::Bracket,
    ),
    ("[Figure not available", Extent::Bracket),
    ("[Figure: see text", Extent::Bracket),
    ("[Formula: see text", Extent::Bracket),
    ("[Display omitted", Extent::Bracket),
    ("Copyright of ", Extent::Ebsco),
    ("This is an open access article", Extent::Sentence),
    ("This is an Open Access article", Extent::Sentence),
    ("This is an open-access article", Extent::Sentence),
    ("This article is licensed under", Extent::Sentence),
    ("This work is licensed under", Extent::Sentence),
    (
        "All rights, including for text and data mining",
        Extent::Sentence,
    ),
    ("All rights are reserved, including", Extent::Sentence),
    ("For permissions, please", Extent::Sentence),
    ("For Permissions, please", Extent::Sentence),
    ("Reprinted by permission of", Extent::Sentence),
    // Springer puts a whole preamble around each formula.
    ("\\documentclass[", Extent::Until("\\begin{document}")),
    ("\\end{document}", Extent::Until("}")),
];

static OPENINGS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(FORMS.map(|(opening, _)| opening))
        .expect("the phrases are few")
});

pub(super) fn strip(text: String) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for found in OPENINGS.find_iter(&text) {
        let extent = FORMS[found.pattern().as_usize()].1;
        if found.start() >= copied
            && let Some(notice) = extent.at(&text, found.start())
        {
            kept.push_str(&text[copied..notice.start]);
            let rest = &text[notice.end..];
            let ends_one = kept.trim_end().ends_with(ends_sentence);
            let rest = rest.strip_prefix('.').filter(|_| ends_one).unwrap_or(rest);
            let rest = if kept.ends_with(char::is_whitespace) {
                rest.trim_start()
            } else {
                rest
            };
            copied = text.len() - rest.len();
        }
    }
    if copied == 0 {
        text
    } else {
        kept + &text[copied..]
    }
}

impl Extent {
    fn at(self, text: &str, start: usize) -> Option<Range<usize>> {
        let limit =
            (0..=text.len().min(start + MAX_BYTES)).rfind(|&at| text.is_char_boundary(at))?;
        let window = &text[start..limit];
        let rest = (limit == text.len()).then_some(window.len());
        let until = |words: &str| Some(window.find(words)? + words.len());
        let length = match self {
            Self::Bracket => bracket_length(window).or(rest),
            Self::Until(words) => until(words),
            Self::Sentence => {
                let before = text[..start].trim_end_matches([' ', ')', ']']);
                let opens = before.is_empty() || before.ends_with(ends_sentence);
                until(". ").or(rest).filter(|_| opens)
            }
            Self::Ebsco => {
                until(" is the property of ")?;
                let without_end = || until("content may not be copied").and(rest);
                until("(Copyright applies to all Abstracts.)").or_else(without_end)
            }
        }?;
        Some(start..start + length)
    }
}

fn bracket_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(b"([".contains(&byte)) - i32::from(b")]".contains(&byte));
        depth == 0
    };
    Some(text.bytes().position(closes)? + 1)
}
