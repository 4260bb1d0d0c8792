//! The names under which tables, JSON and databases keep each field of a record.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::ReadError;
use crate::error::quoted;
use crate::values::narrow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Id,
    Title,
    Abstract,
    Text,
    Keywords,
    Year,
    Label,
    Citations,
    Downloads,
    Doi,
    Authors,
    Institutions,
    Addresses,
    Countries,
    References,
    Venue,
    Type,
    Database,
    KeywordSource,
    Translations,
}

impl Field {
    pub const COUNT: usize = NAMES.len();

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1[0]
            .split(' ')
            .next()
            .unwrap_or_default()
    }

    /// Whether it holds prose, without which a table is of no use.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Title | Self::Abstract | Self::Text)
    }

    /// Whether it is one of a paper's [`Details`](crate::Details).
    pub fn is_detail(self) -> bool {
        self as usize >= Self::Authors as usize
    }

    /// Whether it may be given several times.
    pub fn is_list(self) -> bool {
        matches!(
            self,
            Self::Authors
                | Self::Institutions
                | Self::Addresses
                | Self::Countries
                | Self::References
                | Self::Translations
        )
    }

    pub const fn rank(self, rank: u8) -> Slot {
        Slot { field: self, rank }
    }
}

/// Where a value goes. Of several values for one field, the lowest rank wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub field: Field,
    pub rank: u8,
}

/// The rank of a column named by `--column`.
pub(crate) const CHOSEN: u8 = 0;

/// For each field, in the order of the enum: folded names of rank 1, then of rank 2, and so on.
const NAMES: [(Field, &[&str]); 20] = [
    (
        Field::Id,
        &[
            "id",
            "paperid docid documentid articleid recordid 编号 編號 文献编号",
            "utuniquewosid utuniqueid eid uniqueid accessionnumber 入藏号 lensid publicationid \
         workid openalexid idsopenalex refid embaseaccessionid storeid",
            // In Scopus's Chinese header, 论文编号 is the number within the journal.
            "pmid medlinepmid 论文编号",
        ],
    ),
    (
        Field::Title,
        &[
            "title titles articletitle documenttitle papertitle itemtitle 标题 標題 题名 題名 篇名 \
         题目 題目 论文标题 論文標題 论文题目 論文題目 论文名称 論文名稱 文章标题 文献标题 \
         文献题名 文献名称 中文标题 中文题名 中文篇名 中文题目 来源篇名",
            "titleprimary primarytitle displayname headline 书名 書名 专利名称 项目名称",
            "英文标题 英文题名 英文篇名 英文题目 englishtitle",
        ],
    ),
    (
        Field::Abstract,
        &[
            "abstract abstracts abstractnote abstracttext paperabstract 摘要 文摘 中文摘要 论文摘要 \
         論文摘要 内容摘要 文章摘要 文献摘要",
            "summary abst abstractinvertedindex 简介 簡介 内容简介 内容提要 提要",
            "description 英文摘要 englishabstract",
        ],
    ),
    (
        Field::Text,
        &["text texts content contents body fulltext 正文 文本 内容 內容 全文 文本内容"],
    ),
    (
        Field::Keywords,
        &[
            "keywords keyword authorkeywords authorkeyword authkeywords keyterms 关键词 關鍵詞 关键字 關鍵字 \
         中文关键词 中文關鍵詞 作者关键词 作者关键字 作者關鍵字",
            "keywordsdisplayname identifierkeywords manualtags 主题词 主題詞",
            "indexkeywords keywordsplus ieeeterms meshterms automatictags 英文关键词 索引关键字 索引關鍵字 \
         subjectterms conceptsdisplayname meshdescriptorname emtreemedicalindextermsmajorfocus \
         emtreedrugindextermsmajorfocus",
        ],
    ),
    (
        Field::Year,
        &[
            "year publicationyear pubyear pubyr yearpublished publishedyear yearofpublication 年 年份 年度 \
         年代 发表年份 發表年份 发表年度 发表年 出版年 出版年份 学位年度 学位授予年度 年代卷期 年卷期",
            "date publicationdate pubdate pubtime published publisheddate publishdate datepublished \
         dateofpublication publishedat publishtime coverdate issued 日期 时间 時間 发表时间 發表時間 发表日期 \
         發表日期 出版日期 出版时间 发布时间 发布日期",
            "earlyaccessdate onlinedate pubdatefreeform pubdatefreefrom 出处 公开日 申请日",
        ],
    ),
    (
        Field::Label,
        &["label", "class category 类别 類別 分类 分類 标签 標籤"],
    ),
    (
        Field::Citations,
        &[
            "citations citedby citedbycount citationcount timescited timescitedwoscore cites \
         articlecitationcount citingworkscount isreferencedbycount 被引 被引量 被引数 被引次数 \
         被引次數 被引频次 被引用次数 引用次数 引用量 施引文献",
            "timescitedalldatabases 被引频次合计",
        ],
    ),
    (
        Field::Downloads,
        &[
            "downloads download downloadcount 下载 下載 下载量 下載量 下载数 下载次数 下載次數 下载频次",
            "since2013usagecount",
        ],
    ),
    (
        Field::Doi,
        &[
            "doi doi号",
            "doilink doiurl itemdoi digitalobjectidentifier",
        ],
    ),
    (
        Field::Authors,
        &[
            "authors author authornames authorname authorships authorshipsauthordisplayname \
         authorsdisplayname creator creators 作者 著者 作者姓名 来源作者 论文作者 中文作者",
            "authorsprimary authorshipsrawauthorname 英文作者 firstauthor 第一作者",
        ],
    ),
    (
        Field::Institutions,
        &[
            "institutions institution affiliations authoraffiliations authoraffiliation organ organization \
         organizations organisation organisations authorshipsinstitutionsdisplayname \
         researchorganizationsstandardized 机构 機構 单位 單位 作者单位 作者机构 机构名称 所属机构 归属机构",
            "school 学位授予单位 授予单位 第一机构",
        ],
    ),
    (
        Field::Addresses,
        &[
            "addresses address affiliation authoraddress authoraddresses 地址 作者地址",
            "reprintaddresses reprintaddress 通讯作者地址",
        ],
    ),
    (
        Field::Countries,
        &[
            "countries country countryregion countriesregions authorshipscountries \
         countryofstandardizedresearchorganization 国家 國家 国家地区 国别",
        ],
    ),
    (
        Field::References,
        &["references reference citedreferences referencedworks 参考文献 參考文獻 引用的参考文献"],
    ),
    (
        Field::Venue,
        &[
            "venue journal journalname journaltitle sourcetitle publicationtitle publicationname \
         containertitle journalbook periodical periodicalfull primarylocation hostvenue \
         primarylocationsourcedisplayname 期刊 期刊名 期刊名称 文献来源 来源出版物 来源出版物名称 出版物名称",
            "booktitle publication conference conferencename conferencetitle 会议名称 母体文献",
            "source 来源 來源",
        ],
    ),
    (
        Field::Type,
        &[
            "type documenttype doctype itemtype 文献类型 文獻類型",
            "publicationtype publicationtypes referencetype",
        ],
    ),
    (
        Field::Database,
        &["database databaseprovider 数据库 来源数据库"],
    ),
    (Field::KeywordSource, &["keywordsource"]),
    (Field::Translations, &["translations"]),
];

static SLOTS: LazyLock<HashMap<&str, Slot>> = LazyLock::new(|| {
    let mut slots = HashMap::new();
    for (field, ranks) in NAMES {
        for (names, rank) in ranks.iter().zip(1..) {
            slots.extend(
                names
                    .split_whitespace()
                    .map(|name| (name, field.rank(rank))),
            );
        }
    }
    // Full names are worth more than the initials that Scopus and Web of Science give beside them.
    for slot in slots
        .values_mut()
        .filter(|slot| slot.field == Field::Authors)
    {
        slot.rank += 1;
    }
    slots.extend(FULL_NAMES.map(|name| (name, Field::Authors.rank(1))));
    slots
});

const FULL_NAMES: [&str; 3] = ["authorfullnames", "作者全名", "作者全称"];

/// Longer cells are data, never headers.
pub(crate) const MAX_NAME_BYTES: usize = 120;

/// Letters and digits alone, in lower case and half width.
pub(crate) fn fold(name: &str) -> String {
    name.chars()
        .map(narrow)
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The English half of a CNKI name, such as `Title-题名` or `DOI-DOI`.
pub(crate) fn cnki_name(name: &str) -> Option<&str> {
    let (english, chinese) = name.split_once('-')?;
    let is_word = !english.is_empty() && english.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_word && (!chinese.is_ascii() || chinese == english || english == "URL")).then_some(english)
}

/// The slot that a header or key has without `--column`.
pub(crate) fn known(name: &str) -> Option<Slot> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let look_up = |name: &str| SLOTS.get(fold(name).as_str()).copied();
    let with_remark = || {
        let (name, remark) = name.split_once(['(', '（', '['])?;
        // "Author(s) ID" goes on after its bracket.
        let is_closed = remark.trim_end().ends_with([')', '）', ']']);
        let slot = look_up(name).filter(|slot| is_closed || !slot.field.is_detail())?;
        Some(slot.field.rank(slot.rank + 1))
    };
    let exact = SLOTS.get(name).copied();
    exact
        .or_else(|| look_up(name))
        .or_else(|| look_up(cnki_name(name.trim())?))
        .or_else(with_remark)
}

struct Choice {
    field: Field,
    header: String,
    folded: String,
    found: Cell<bool>,
}

/// The user's `--column` choices.
pub(crate) struct Columns {
    choices: Vec<Choice>,
    /// The first header that was read, to show when a choice matches nothing.
    first_header: RefCell<Option<String>>,
}

impl Columns {
    pub fn new(pairs: &[String]) -> Result<Self, ReadError> {
        let choice = |pair: &String| {
            let (name, header) = pair.split_once('=')?;
            let (field, _) = NAMES.iter().find(|(field, _)| field.name() == fold(name))?;
            let (header, folded) = (header.trim().to_owned(), fold(header));
            (!header.is_empty()).then_some(Choice {
                field: *field,
                header,
                folded,
                found: false.into(),
            })
        };
        let wrong = |pair: &String| {
            let fields = NAMES.map(|(field, _)| field.name()).join(", ");
            ReadError::Option(format!(
                "--column {}: write FIELD=HEADER, where FIELD is one of {fields}",
                quoted(pair)
            ))
        };
        let choices = pairs
            .iter()
            .map(|pair| choice(pair).ok_or_else(|| wrong(pair)));
        Ok(Self {
            choices: choices.collect::<Result<_, _>>()?,
            first_header: None.into(),
        })
    }

    pub fn chosen(&self, name: &str) -> Option<Slot> {
        if self.choices.is_empty() {
            return None;
        }
        let folded = fold(name);
        let choice = self.choices.iter().find(|choice| {
            choice.header == name.trim() || (!folded.is_empty() && choice.folded == folded)
        })?;
        choice.found.set(true);
        Some(choice.field.rank(CHOSEN))
    }

    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.chosen(name).or_else(|| known(name))
    }

    /// The choices that may be paths into nested JSON.
    pub fn dotted(&self) -> impl Iterator<Item = &str> {
        self.choices
            .iter()
            .map(|choice| choice.header.as_str())
            .filter(|header| header.contains('.'))
    }

    pub fn note_header(&self, names: &[String]) {
        self.first_header
            .borrow_mut()
            .get_or_insert_with(|| listed(names));
    }

    pub fn check_all_were_found(&self) -> Result<(), ReadError> {
        let Some(choice) = self.choices.iter().find(|choice| !choice.found.get()) else {
            return Ok(());
        };
        let columns = self
            .first_header
            .take()
            .map(|names| format!("; the columns are {names}"));
        Err(ReadError::Option(format!(
            "--column {}={}: no input has such a column{}",
            choice.field.name(),
            choice.header,
            columns.unwrap_or_default()
        )))
    }
}

pub(crate) fn listed(names: &[String]) -> String {
    const SHOWN: usize = 100;
    let mut names = names
        .iter()
        .map(|name| name.trim())
        .filter(|name| !name.is_empty());
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(quoted).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

pub(crate) fn no_text_column(names: &[String]) -> String {
    if names
        .iter()
        .any(|name| name.contains(char::REPLACEMENT_CHARACTER))
    {
        return "the header cannot be read in this encoding; \
                give the right --encoding, or leave it out"
            .into();
    }
    format!(
        "no text column (title, abstract or text) among {}; \
         name one with --column text=HEADER, or add a header",
        listed(names)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_enum_order_and_holds_each_folded_name_once() {
        let mut count = 0;
        for (index, (field, ranks)) in NAMES.iter().enumerate() {
            assert_eq!(*field as usize, index);
            for name in ranks.iter().flat_map(|names| names.split_whitespace()) {
                assert_eq!(fold(name), name);
                count += 1;
            }
        }
        assert_eq!(SLOTS.len(), count + FULL_NAMES.len());
    }

    #[test]
    fn names_are_known_in_any_spelling_but_not_by_their_parts() {
        for name in [
            "TITLE",
            " Article_Title ",
            "Title-篇名",
            "标　题",
            "Ｔｉｔｌｅ",
            "标题（Title）",
        ] {
            assert_eq!(
                known(name).map(|slot| slot.field),
                Some(Field::Title),
                "{name}"
            );
        }
        for name in [
            "Abbreviated Source Title",
            "作者ID",
            "Author(s) ID",
            "Title-case",
            "Conference date",
        ] {
            assert_eq!(known(name), None, "{name}");
        }
    }
}
