//! Which records were used, and how their texts became words.

use redian_analysis::Cause;

use super::Writer;
use crate::language::say;
use crate::numbers::{grouped, plain};

impl Writer<'_> {
    pub(super) fn corpus(&self) -> Vec<String> {
        let (overview, language) = (self.report.overview, self.report.language);
        let (documents, version) = (grouped(overview.documents), env!("CARGO_PKG_VERSION"));
        let period = self.report.period().map_or(String::new(), |period| {
            say!(language, " published in {period}", " {period} 年发表的")
        });
        let mut sentences = vec![say!(
            language,
            "We analysed {documents} documents{period} with redian {version}.",
            "本研究使用 redian {version} 对{period} {documents} 篇文献进行分析。",
        )];
        if overview.dropped > 0 {
            let count = |cause| self.report.left_out.count(cause);
            let (duplicates, notices) = (count(Cause::Duplicate), count(Cause::Notice));
            let records = grouped(overview.documents.saturating_add(overview.dropped));
            let unusable = count(Cause::Empty) + count(Cause::NoWordLeft) + count(Cause::Broken);
            let removed = [
                (duplicates, self.report.t("as duplicates", "重复记录")),
                (
                    notices,
                    self.report.t(
                        "as notices (calls for papers, errata and the like)",
                        "征稿启事、会议消息等非研究性文献",
                    ),
                ),
                (
                    unusable,
                    self.report.t("for lack of usable text", "无可用文本的记录"),
                ),
                (
                    count(Cause::Unselected),
                    self.report
                        .t("as outside the criteria", "不符合纳入标准的文献"),
                ),
                (
                    count(Cause::DroppedTopic),
                    self.report
                        .t("with the topics that we dropped", "属于被剔除主题的文献"),
                ),
                (
                    count(Cause::NotShown),
                    self.report
                        .t("as outside the subset reported", "不在所示范围内的文献"),
                ),
            ];
            let removed =
                removed
                    .into_iter()
                    .filter(|(count, _)| *count > 0)
                    .map(|(count, why)| {
                        let count = grouped(count);
                        say!(language, "{count} {why}", "{why} {count} 条")
                    });
            let removed = Vec::from_iter(removed).join(self.report.t(" and ", "、"));
            sentences.push(say!(
                language,
                "Of the {records} records read, we removed {removed}.",
                "原始记录共 {records} 条，剔除{removed}。",
            ));
        }
        sentences
    }

    pub(super) fn words(&self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let settings = &report.vocabulary.settings;
        let has_chinese = report.vocabulary.has_chinese;
        let jieba = if has_chinese {
            report.t(" (Chinese with jieba)", "（中文使用 jieba）")
        } else {
            ""
        };
        let mut sentences = vec![if settings.pretokenized {
            say!(
                language,
                "The texts had been split into words beforehand.",
                "文本已预先分词。"
            )
        } else {
            say!(
                language,
                "The available titles, abstracts and keywords were split into words{jieba}, keeping author keywords and frequent phrases whole, and general and academic stop words were removed.",
                "对题名、摘要和关键词进行分词{jieba}，作者关键词和高频短语保持完整，并去除通用停用词和学术停用词。",
            )
        }];
        sentences.extend(self.other_languages());
        sentences.extend(self.recurring_sentences());
        // A model with a random start may be older than the merging of acronyms.
        if !settings.pretokenized && report.training.clustering.is_some() {
            sentences.push(say!(
                language,
                "An acronym that the texts defined was counted with its long form.",
                "文中定义的缩写与其全称合并计数。",
            ));
        }
        if settings.nouns && has_chinese {
            sentences.push(say!(
                language,
                "Of the Chinese words, only nouns, by jieba's parts of speech, and keywords were kept.",
                "中文词仅保留名词（依据 jieba 的词性标注）和关键词。",
            ));
        }
        let lists = [
            (&settings.dictionary, report.t("terms", "术语表")),
            (&settings.stop_words, report.t("stop words", "停用词表")),
            (&settings.synonyms, report.t("synonyms", "同义词表")),
        ];
        let used = lists.into_iter().filter(|(lines, _)| !lines.is_empty());
        let lists = language.list(used.map(|(_, name)| name));
        if !lists.is_empty() {
            sentences.push(say!(
                language,
                "We added our own {lists}.",
                "另使用了自建的{lists}。"
            ));
        }
        let rare = settings.min_df.filter(|&least| least > 1).map(|least| {
            say!(
                language,
                "in fewer than {least} documents",
                "文献频次低于 {least} 篇"
            )
        });
        let common = settings
            .max_df
            .filter(|&most| most < 1.0)
            .map(|most| plain(100.0 * most) + "%")
            .map(|most| {
                say!(
                    language,
                    "in more than {most} of the documents",
                    "见于 {most} 以上文献"
                )
            });
        let cuts = Vec::from_iter(rare.into_iter().chain(common)).join(report.t(" or ", "或"));
        if !cuts.is_empty() {
            sentences.push(say!(
                language,
                "Words found {cuts} were left out.",
                "剔除{cuts}的词。"
            ));
        }
        let (tokens, words) = (
            grouped(report.overview.tokens),
            grouped(report.overview.vocabulary),
        );
        sentences.push(say!(
            language,
            "This gave {tokens} tokens of {words} distinct words.",
            "最终得到 {words} 个词，共 {tokens} 词次。",
        ));
        sentences
    }

    /// The sentence on stop words holds for English and Chinese. These say what holds for the rest.
    fn other_languages(&self) -> Vec<String> {
        let language = self.report.language;
        let others = self.report.vocabulary.findings.other_languages();
        let list = |can_be_segmented: bool, has_stop_words: Option<bool>| {
            let alike = others.iter().filter(|(it, _)| {
                it.can_be_segmented() == can_be_segmented
                    && has_stop_words.is_none_or(|has| it.has_stop_words() == has)
            });
            let named = alike.map(|(it, count)| format!("{} ({})", it.name(), grouped(*count)));
            Some(language.list(named)).filter(|list| !list.is_empty())
        };
        let listed = list(true, Some(true)).map(|list| {
            say!(
                language,
                "For the records in {list}, the stop words were those of NLTK's lists.",
                "语种为 {list} 的记录使用 NLTK 的停用词表。",
            )
        });
        let unlisted = list(true, Some(false)).map(|list| {
            say!(
                language,
                "The records in {list} kept their function words.",
                "语种为 {list} 的记录未去除虚词。",
            )
        });
        let unsplit = list(false, None).map(|list| {
            say!(
                language,
                "The records in {list} could not be split into words, and kept their function words.",
                "语种为 {list} 的记录无法分词，也未去除虚词。",
            )
        });
        [listed, unlisted, unsplit].into_iter().flatten().collect()
    }

    fn recurring_sentences(&self) -> Option<String> {
        let count = self.report.vocabulary.findings.sentences.len();
        (count > 0).then(|| {
            say!(
                self.report.language,
                "Sentences that recurred almost unchanged in many abstracts, such as publishers' notices, were removed ({count} in all).",
                "剔除了在多篇摘要中几乎原样重复的句子（如出版商声明），共 {count} 种。",
            )
        })
    }
}
