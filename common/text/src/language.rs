//! A record's language, and the stop words of languages other than English and Chinese.

use std::sync::LazyLock;

use foldhash::HashMap;
use redian_types::{Record, is_han};
use whatlang::{Detector, Lang, Script};

use crate::fold::shown;

/// A language is told from this much of a text.
const SAMPLE_CHARACTERS: usize = 400;
/// In an alphabet that English shares, fewer words than this prove no language without a stop list.
const FEWEST_WORDS: usize = 15;

/// The languages that have a list among NLTK's, with the code that it goes by.
const STOP_LISTS: [(Lang, &str); 26] = [
    (Lang::Ara, "ar"),
    (Lang::Aze, "az"),
    (Lang::Bel, "be"),
    (Lang::Ben, "bn"),
    (Lang::Cat, "ca"),
    (Lang::Dan, "da"),
    (Lang::Deu, "de"),
    (Lang::Ell, "el"),
    (Lang::Fin, "fi"),
    (Lang::Fra, "fr"),
    (Lang::Heb, "he"),
    (Lang::Hun, "hu"),
    (Lang::Ind, "id"),
    (Lang::Ita, "it"),
    (Lang::Nep, "ne"),
    (Lang::Nld, "nl"),
    (Lang::Nob, "no"),
    (Lang::Por, "pt"),
    (Lang::Ron, "ro"),
    (Lang::Rus, "ru"),
    (Lang::Slv, "sl"),
    (Lang::Spa, "es"),
    (Lang::Swe, "sv"),
    (Lang::Tam, "ta"),
    (Lang::Tur, "tr"),
    (Lang::Uzb, "uz"),
];

/// Each stop word, with a bit for each of [`STOP_LISTS`] that has it. English ones have [`ENGLISH`].
static STOP_WORDS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let mut words = HashMap::default();
    let codes = STOP_LISTS.iter().map(|&(_, code)| code).chain(["en"]);
    for (place, code) in codes.enumerate() {
        for word in stop_words::get(code) {
            *words.entry(shown(word)).or_default() |= 1 << place;
        }
    }
    words
});
const ENGLISH: u32 = 1 << STOP_LISTS.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(Lang);

impl Language {
    pub const ENGLISH: Self = Self(Lang::Eng);
    pub const CHINESE: Self = Self(Lang::Cmn);
    pub(crate) const JAPANESE: Self = Self(Lang::Jpn);

    /// That of its abstract or text, or else of its title. In doubt it is English.
    pub fn of(record: &Record) -> Self {
        let texts = [&record.r#abstract, &record.text, &record.title];
        if texts.iter().any(|text| is_japanese(text)) {
            return Self::JAPANESE;
        }
        let text = (texts.into_iter().chain(&record.keywords)).find(|text| !text.is_empty());
        text.map_or(Self::ENGLISH, |text| {
            let end = text.char_indices().nth(SAMPLE_CHARACTERS);
            Self(detect(&text[..end.map_or(text.len(), |(end, _)| end)]))
        })
    }

    /// By ISO 639-3.
    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn from_code(code: &str) -> Option<Self> {
        Lang::from_code(code).map(Self)
    }

    /// In English.
    pub fn name(self) -> &'static str {
        match self {
            Self::CHINESE => "Chinese",
            _ => self.0.eng_name(),
        }
    }

    pub fn is_english_or_chinese(self) -> bool {
        matches!(self, Self::ENGLISH | Self::CHINESE)
    }

    pub fn has_stop_words(self) -> bool {
        self.is_english_or_chinese() || self.bit() != 0
    }

    /// Korean has spaces, but its particles are joined to the words.
    pub fn can_be_segmented(self) -> bool {
        !matches!(
            self.0,
            Lang::Jpn | Lang::Kor | Lang::Tha | Lang::Khm | Lang::Mya
        )
    }

    /// Never true of English or Chinese, whose lists apply to the whole vocabulary.
    pub(crate) fn stop_word_test(self) -> impl Fn(&str) -> bool {
        let bit = self.bit();
        move |word| STOP_WORDS.get(word).is_some_and(|lists| lists & bit != 0)
    }

    fn bit(self) -> u32 {
        let place = STOP_LISTS.iter().position(|&(lang, _)| lang == self.0);
        place.map_or(0, |place| 1 << place)
    }
}

pub(crate) fn is_foreign_stop_word(word: &str) -> bool {
    STOP_WORDS
        .get(word)
        .is_some_and(|lists| lists & !ENGLISH != 0)
}

pub(crate) fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゟ')
}

pub(crate) fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー'..='ヿ')
}

/// Whether an eighth of it is kana. Chinese may quote a few.
fn is_japanese(text: &str) -> bool {
    let starts = memchr::memchr_iter(0xe3, text.as_bytes());
    let kana = starts.filter(|&at| text[at..].starts_with(|c| is_hiragana(c) || is_katakana(c)));
    let kana = kana.count();
    kana >= 2 && 8 * kana >= text.chars().count()
}

/// The library takes far longer than segmenting, so plain English and Chinese never reach it.
fn detect(sample: &str) -> Lang {
    let (mut han, mut ascii, mut other) = (0, 0, 0);
    for c in sample.chars() {
        match c {
            'a'..='z' | 'A'..='Z' => ascii += 1,
            _ if is_han(c) => han += 1,
            _ => other += usize::from(!c.is_ascii() && c.is_alphabetic()),
        }
    }
    if 5 * han > ascii && han > other {
        return Lang::Cmn;
    }
    let words = || {
        sample
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
    };
    let is_english = |word: &&str| {
        matches!(
            *word,
            "the"
                | "of"
                | "and"
                | "to"
                | "for"
                | "with"
                | "that"
                | "this"
                | "are"
                | "on"
                | "by"
                | "from"
        )
    };
    let (count, english) = words().fold((0, 0), |(count, english), word| {
        (count + 1, english + usize::from(is_english(&word)))
    });
    if ascii > other && 10 * english > count {
        return Lang::Eng;
    }
    let mut hits = [0; STOP_LISTS.len()];
    for word in words().filter(|word| word.len() > 1) {
        let lists = STOP_WORDS
            .get(&word.to_lowercase())
            .filter(|&lists| lists & ENGLISH == 0);
        for (place, hits) in hits.iter_mut().enumerate() {
            *hits += lists.map_or(0, |lists| lists >> place & 1);
        }
    }
    if other < 3 && hits.iter().all(|&hits| hits == 0) {
        return Lang::Eng;
    }
    let Some(guess) = whatlang::detect(sample) else {
        return Lang::Eng;
    };
    let is_latin = guess.script() == Script::Latin;
    let with_hits = |fewest: u32| {
        let lists = STOP_LISTS.iter().zip(hits);
        Vec::from_iter(
            lists
                .filter(|(_, hits)| *hits >= fewest)
                .map(|(list, _)| list.0),
        )
    };
    let is_proven = match Language(guess.lang()).bit() {
        _ if !is_latin => true,
        0 => count >= FEWEST_WORDS && other > 0,
        _ => with_hits(1).contains(&guess.lang()),
    };
    if guess.is_reliable() && is_proven {
        return guess.lang();
    }
    // On a short text the library is unsure, and is left only the languages whose stop words occur.
    let mut likely = with_hits(if is_latin { 2 } else { 1 });
    likely.push(if is_latin { Lang::Eng } else { guess.lang() });
    (Detector::with_allowlist(likely).detect_lang(sample)).unwrap_or(Lang::Eng)
}
