//! The report's two languages. Each text stands beside its translation, where it is used.

use redian_hotspots::{Ranking, Stage, is_chinese};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    English,
    Chinese,
}

/// `format!`, in English or in Chinese.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal $(,)?) => {
        match $language {
            $crate::Language::English => format!($english),
            $crate::Language::Chinese => format!($chinese),
        }
    };
}
pub(crate) use say;

impl Language {
    /// The language of most of the topics' words.
    pub fn of(ranking: &Ranking) -> Self {
        let words = || ranking.hotspots.iter().flat_map(|hotspot| &hotspot.words);
        let chinese = words().filter(|scored| is_chinese(&scored.word)).count();
        if 2 * chinese > words().count() {
            Self::Chinese
        } else {
            Self::English
        }
    }

    pub(crate) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    pub(crate) fn tag(self) -> &'static str {
        self.pick("en", "zh-Hans")
    }

    pub(crate) fn paragraph(self, sentences: impl IntoIterator<Item = String>) -> String {
        Vec::from_iter(sentences).join(self.pick(" ", ""))
    }

    pub(crate) fn list(self, items: impl IntoIterator<Item = impl Into<String>>) -> String {
        let items: Vec<String> = items.into_iter().map(Into::into).collect();
        items.join(self.pick(", ", "、"))
    }

    /// "1 document", "1,200 documents".
    pub(crate) fn documents(self, count: u64) -> String {
        let (number, plural) = (crate::numbers::grouped(count), plural(count));
        say!(self, "{number} document{plural}", "{number} 篇文献")
    }

    pub(crate) fn stage(self, stage: Stage) -> &'static str {
        match stage {
            Stage::Emerging => self.pick("Emerging", "新兴"),
            Stage::Rising => self.pick("Rising", "上升"),
            Stage::Peaked => self.pick("Peaked", "见顶回落"),
            Stage::Falling => self.pick("Falling", "下降"),
            _ => self.pick("Steady", "平稳"),
        }
    }
}

/// The ending of an English noun.
pub(crate) fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}
