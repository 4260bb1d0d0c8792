//! Text to pieces: words of an alphabet, and the words of jieba's dictionary.

use std::sync::OnceLock;

use jieba_rs::Jieba;
use redian_types::is_han;
use unicode_normalization::char::is_combining_mark;

use crate::acronyms::definitions::Definition;
use crate::fold::{fold, fold_signs};
use crate::language::{is_hiragana, is_katakana};
use crate::{markup, sentences};

/// jieba's time and memory are bounded by cutting unpunctuated Chinese at this many characters.
const MAX_RUN_CHARS: usize = 4096;
/// Far above any count in jieba's own dictionary, and low enough that their sum cannot overflow.
const MAX_FREQUENCY: u64 = u32::MAX as u64;

/// Receives a text's parts in reading order.
pub(crate) trait Sink {
    /// A piece in lower case. `capital` says that its last letter was a capital, as in an acronym.
    fn piece(&mut self, piece: &str, capital: bool);
    /// Punctuation, which no collocation crosses.
    fn pause(&mut self);
    /// The end of a sentence.
    fn stop(&mut self) {}
    /// Pieces, already given, that look like one word.
    fn compound(&mut self, _text: &str) {}
    /// An acronym in brackets, after its long form.
    fn definition(&mut self, _definition: Definition) {}
}

pub(crate) struct Splitter {
    words: Vec<(String, Option<u64>)>,
    jieba: OnceLock<Jieba>,
}

impl Splitter {
    /// `words` are Chinese words for jieba, which is loaded when the first Chinese text is met.
    pub(crate) fn new(words: Vec<(String, Option<u64>)>) -> Self {
        Self {
            words,
            jieba: OnceLock::new(),
        }
    }

    fn jieba(&self) -> &Jieba {
        self.jieba.get_or_init(|| {
            let mut jieba = Jieba::new();
            for (word, frequency) in &self.words {
                jieba.add_word(
                    word,
                    frequency.map(|given| given.min(MAX_FREQUENCY) as usize),
                    None,
                );
            }
            jieba
        })
    }

    /// Cuts only where the script changes. Hiragana spell mostly particles and endings, and are left out.
    pub(crate) fn split_japanese(&self, text: &str, sink: &mut impl Sink) {
        let text = fold_signs(text, false);
        let script = |c: char| (is_han(c) || c == '々', is_katakana(c), is_hiragana(c));
        let mut rest = &*text;
        while let Some(first) = rest.chars().next().map(script) {
            let run;
            (run, rest) = rest.split_at(rest.find(|c| script(c) != first).unwrap_or(rest.len()));
            match first {
                (_, _, true) => sink.pause(),
                (false, false, _) => self.split(run, sink),
                _ => sink.piece(run, false),
            }
        }
    }

    pub(crate) fn split(&self, text: &str, sink: &mut impl Sink) {
        let folded = fold(text);
        let text = &*markup::strip(&folded);
        let bytes = text.as_bytes();
        let mut lower = String::new();
        let mut at = 0;
        while at < bytes.len() {
            // Most of an English text is a plain word and a space.
            let plain = lowercase_end(bytes, at);
            if bytes.get(plain) == Some(&b' ') {
                if plain > at {
                    sink.piece(&text[at..plain], false);
                }
                at = plain + 1;
                continue;
            }
            let c = char_at(text, at);
            if is_letter(c) {
                at = split_compound(text, at, &mut lower, sink);
            } else if is_han(c) {
                let run = text[at..]
                    .chars()
                    .take(MAX_RUN_CHARS)
                    .take_while(|&c| is_han(c));
                let end = at + run.map(char::len_utf8).sum::<usize>();
                self.split_chinese(&text[at..end], sink);
                at = end;
            } else {
                let dash = c == '-'
                    && at > 0
                    && !b" -".contains(&bytes[at - 1])
                    && char_at(text, at + 1) != '-';
                if !(dash || c.is_whitespace() || matches!(c, '·' | '$' | '{' | '}')) {
                    sink.pause();
                }
                if c == '('
                    && let Some(definition) = Definition::at(text, at)
                {
                    sink.definition(definition);
                }
                if sentences::ends_at(text, at, c) {
                    sink.stop();
                }
                at += c.len_utf8();
            }
        }
    }

    /// jieba's guesses at unknown words depend on their neighbours, so they are only proposed
    /// here. The corpus decides on them, and then each is one word wherever it stands.
    fn split_chinese(&self, run: &str, sink: &mut impl Sink) {
        let jieba = self.jieba();
        let tokens = jieba.cut(run, false);
        for token in &tokens {
            sink.piece(token.word, false);
        }
        let is_single = |token: &jieba_rs::Token| token.end - token.start == 1;
        for singles in tokens.split(|token| !is_single(token)) {
            if let [first, .., last] = singles {
                let stretch = &run[first.byte_start..last.byte_end];
                // jieba makes no guess at a word that it knows but found too unlikely, such as 外包.
                if jieba.has_word(stretch) {
                    sink.compound(stretch);
                    continue;
                }
                let guesses = jieba.cut(stretch, true);
                for guess in guesses.iter().filter(|guess| !is_single(guess)) {
                    sink.compound(guess.word);
                }
            }
        }
    }

    /// jieba's tag for each word of a term.
    pub(crate) fn parts_of_speech<'a>(&'a self, term: &'a str) -> impl Iterator<Item = &'a str> {
        self.jieba()
            .tag(term, true)
            .into_iter()
            .map(|word| word.tag)
    }

    /// The pieces of a term, with an empty one for punctuation inside it.
    pub(crate) fn pieces(&self, term: &str) -> Vec<String> {
        let mut pieces = Vec::new();
        self.split(term, &mut pieces);
        pieces.pop_if(|last| last.is_empty());
        pieces
    }
}

impl Sink for Vec<String> {
    fn piece(&mut self, piece: &str, _capital: bool) {
        self.push(piece.to_owned());
    }

    fn pause(&mut self) {
        if self.last().is_some_and(|last| !last.is_empty()) {
            self.push(String::new());
        }
    }
}

/// The character at a boundary, or a space at the end.
#[inline]
fn char_at(text: &str, at: usize) -> char {
    match text.as_bytes().get(at) {
        Some(&byte) if byte.is_ascii() => byte as char,
        _ => text[at..].chars().next().unwrap_or(' '),
    }
}

#[inline]
fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || !c.is_ascii() && !is_han(c) && (c.is_alphanumeric() || is_combining_mark(c))
}

/// Gives the word at `start` and those joined to it, as in "fine-tuning" and "TCP/IP", and
/// returns where they end.
#[inline]
fn split_compound(text: &str, start: usize, lower: &mut String, sink: &mut impl Sink) -> usize {
    let bytes = text.as_bytes();
    let mut from = start;
    loop {
        let plain = lowercase_end(bytes, from);
        let end = word_end(text, from, plain);
        let word = &text[from..end];
        if end == plain {
            sink.piece(word, false);
        } else if word.is_ascii() {
            lower.clear();
            lower.push_str(word);
            lower.make_ascii_lowercase();
            sink.piece(lower, bytes[end - 1].is_ascii_uppercase());
        } else {
            sink.piece(&word.to_lowercase(), false);
        }
        let joined = match bytes.get(end) {
            Some(b'-' | b'_') => is_letter(char_at(text, end + 1)),
            Some(b'/' | b'&') => {
                is_initials(word) && is_initials(&text[end + 1..word_end(text, end + 1, end + 1)])
            }
            _ => false,
        };
        if !joined {
            if from > start {
                sink.compound(&text[start..end]);
            }
            return end + clitic_length(text, end);
        }
        // Only capitals are joined by these signs, but a term must give the same pieces in any case.
        if b"/&".contains(&bytes[end]) {
            sink.pause();
        }
        from = end + 1;
    }
}

/// Where the run of ASCII lower-case letters at `at` ends. It tests eight bytes at a time, because
/// a loop over letters would mispredict the end of every word.
#[inline]
fn lowercase_end(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    const TOPS: u64 = ONES << 7;
    while let Some(&chunk) = bytes[at..].first_chunk() {
        let eight = u64::from_le_bytes(chunk);
        let at_least = |byte: u8| (eight | TOPS) - ONES * u64::from(byte);
        let others = (eight | !at_least(b'a') | at_least(b'z' + 1)) & TOPS;
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..]
        .iter()
        .take_while(|b| b.is_ascii_lowercase())
        .count()
}

/// Where the word that began at `start` ends, looking from `at` on.
fn word_end(text: &str, start: usize, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        let c = char_at(text, at);
        // 802.11, and H.264
        let point = c == '.'
            && at > start
            && (bytes[at - 1].is_ascii_digit() || at == start + 1)
            && char_at(text, at + 1).is_ascii_digit();
        if !(point || is_letter(c)) {
            break;
        }
        at += c.len_utf8();
    }
    match &bytes[at..] {
        [b'+', b'+', ..] if at > start => at + 2,
        [b'#', ..] if at == start + 1 && bytes[start].is_ascii_alphabetic() => at + 1,
        _ => at,
    }
}

fn is_initials(word: &str) -> bool {
    (1..=3).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_uppercase())
}

/// The length of the "'s" or "'ll" at `at`, if there is one.
#[inline]
fn clitic_length(text: &str, at: usize) -> usize {
    if text.as_bytes().get(at) != Some(&b'\'') {
        return 0;
    }
    let ending = &text[at + 1..word_end(text, at + 1, at + 1)];
    let known = ["s", "t", "d", "m", "ll", "re", "ve"]
        .iter()
        .any(|clitic| ending.eq_ignore_ascii_case(clitic));
    if known { 1 + ending.len() } else { 0 }
}
