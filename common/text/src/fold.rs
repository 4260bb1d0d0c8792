//! One spelling for characters that have several: width, ligatures, dashes, Traditional Chinese.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use redian_types::is_han;
use unicode_normalization::UnicodeNormalization;

const COMMON_HAN: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';

static SIMPLIFIER: LazyLock<Simplifier> = LazyLock::new(Simplifier::new);

/// 1 for text with any Chinese in it, and 0 for the rest: an index into what is counted for each.
pub(crate) fn script(text: &str) -> usize {
    usize::from(text.contains(is_han))
}

/// Case is left alone, because it tells acronyms from words.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    fold_signs(text, true)
}

/// Japanese has Traditional characters of its own, and is not to be `simplified`.
pub(crate) fn fold_signs(text: &str, simplified: bool) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut folded = String::with_capacity(text.len());
    let mut traditional = false;
    let mut rest = text;
    while !rest.is_empty() {
        let settled = |c: char| c.is_ascii() || COMMON_HAN.contains(&c) && !SIMPLIFIER.changes(c);
        let ascii = encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes());
        let (plain, tail) = rest.split_at(
            rest[ascii..]
                .find(|c| !settled(c))
                .map_or(rest.len(), |at| ascii + at),
        );
        let (odd, tail) = tail.split_at(tail.find(settled).unwrap_or(tail.len()));
        folded.push_str(plain);
        // An accent composes with the letter before it.
        let base = folded.pop();
        for c in base
            .into_iter()
            .chain(odd.chars().filter_map(plain_sign))
            .nfkc()
        {
            traditional |= is_han(c) && SIMPLIFIER.changes(c);
            folded.push(c);
        }
        rest = tail;
    }
    Cow::Owned(if traditional && simplified {
        SIMPLIFIER.converter.convert(&folded)
    } else {
        folded
    })
}

/// Folded and in lower case, with single spaces: a term as it is shown.
pub fn shown(text: &str) -> String {
    fold(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
}

fn plain_sign(c: char) -> Option<char> {
    match c {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {
            None
        }
        '\u{2010}'..='\u{2013}' | '\u{2212}' => Some('-'),
        '’' | 'ʼ' | '´' => Some('\''),
        // These would otherwise turn into letters at the end of the word before them.
        '™' | '℠' | '℃' | '℉' | '№' => Some(','),
        '①'..='⒛' => Some(','),
        _ => Some(c),
    }
}

/// Converting costs more than segmenting, so only texts with a Traditional character pay for it.
struct Simplifier {
    converter: OpenCC,
    changes: Vec<bool>,
}

impl Simplifier {
    fn new() -> Self {
        let converter =
            OpenCC::from_config(BuiltinConfig::T2s).expect("the tables are compiled in");
        let changes = COMMON_HAN
            .map(|c| !converter.convert(c.encode_utf8(&mut [0; 4])).starts_with(c))
            .collect();
        Self { converter, changes }
    }

    fn changes(&self, han: char) -> bool {
        let index = (han as usize).wrapping_sub(*COMMON_HAN.start() as usize);
        self.changes.get(index).copied().unwrap_or(true)
    }
}
