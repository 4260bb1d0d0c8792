//! Words that say nothing of a theme: the built-in lists, and what is cut for its shape.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::Cut;

const MAX_WORD_CHARS: usize = 45;

static SUBJECT_CHARACTERS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("../data/zh-single.txt")).collect());

/// What a built-in list holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StopList {
    /// Function words.
    General,
    /// Function words that may begin a collocation.
    Openers,
    /// The set phrases of abstracts.
    Academic,
    /// Words that mean little alone but form terms, as in "sentiment analysis" and 旅行商问题.
    TermParts,
}

impl StopList {
    pub(crate) fn cut(self) -> Cut {
        match self {
            Self::General | Self::Openers => Cut::GeneralStopWord,
            Self::Academic | Self::TermParts => Cut::AcademicStopWord,
        }
    }

    pub(crate) fn joins(self) -> Joins {
        match self {
            Self::General | Self::Academic => Joins::Never,
            Self::Openers => Joins::First,
            Self::TermParts => Joins::Anywhere,
        }
    }
}

/// Where a unit may stand in a collocation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Joins {
    Never,
    First,
    Anywhere,
}

pub(crate) fn built_in(chinese: bool) -> impl Iterator<Item = (&'static str, StopList)> {
    let lists = [
        (
            StopList::Openers,
            "",
            include_str!("../data/zh-openers.txt"),
        ),
        (
            StopList::TermParts,
            include_str!("../data/en-term-parts.txt"),
            include_str!("../data/zh-term-parts.txt"),
        ),
        (
            StopList::Academic,
            include_str!("../data/en-academic.txt"),
            include_str!("../data/zh-academic.txt"),
        ),
        (
            StopList::General,
            include_str!("../data/en-general.txt"),
            include_str!("../data/zh-general.txt"),
        ),
    ];
    lists.into_iter().flat_map(move |(list, english, han)| {
        entries(english)
            .chain(entries(if chinese { han } else { "" }))
            .map(move |entry| (entry, list))
    })
}

/// The entries of a data file, which are parted by white space. A phrase is written with hyphens.
pub(crate) fn entries(file: &str) -> impl Iterator<Item = &str> {
    file.lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
}

pub(crate) fn cut_for_shape(piece: &str) -> Option<Cut> {
    match piece.chars().count() {
        _ if is_quantity(piece) || is_chinese_quantity(piece) => Some(Cut::Number),
        1 if !SUBJECT_CHARACTERS.contains(piece) => Some(Cut::SingleCharacter),
        length if length > MAX_WORD_CHARS => Some(Cut::TooLong),
        _ => None,
    }
}

/// 42, 3.5, 2nd, 100k and 20ms, but not 3d, 5g or 802.11n.
fn is_quantity(piece: &str) -> bool {
    const UNITS: &str = "st nd rd th s x k m b h e w v ms ns min nm μm mm cm km mg μg kg ml hz khz mhz ghz kb mb gb tb db \
                         kv kw mw pp bit";
    let unit = piece.trim_start_matches(|c: char| c.is_numeric() || c == '.');
    let number = &piece[..piece.len() - unit.len()];
    let is_name = piece == "2d"
        || piece == "3d"
        || number.len() == 1 && unit == "g"
        || number.starts_with("802.");
    !number.is_empty()
        && (unit.is_empty()
            || !is_name
                && (number.len() > 1 && unit.len() < 3
                    || UNITS.split(' ').any(|known| known == unit))
            || unit
                .strip_prefix(['x', 'e'])
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())))
}

/// 三十, 两种 and 第一个, but not 三维 or 二阶. A numeral alone may begin such a word, so it is none.
fn is_chinese_quantity(piece: &str) -> bool {
    let number = piece
        .strip_prefix(['第', '这', '每', '某'])
        .unwrap_or(piece);
    let measure = number.trim_start_matches(|c| "零一二三四五六七八九十百千万亿两几".contains(c));
    let counts = measure.chars().count() <= 1
        && "个种类项条次些年月天周组例篇位名套份倍批部点步者大是".contains(measure);
    piece.chars().count() > 1 && measure.len() < number.len() && (measure.is_empty() || counts)
}
