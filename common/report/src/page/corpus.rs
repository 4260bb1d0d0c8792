//! What was read, and what was dropped and why.

use redian_analysis::Cause;
use redian_text::Cut;
use redian_types::Dropped;

use super::Fact;
use crate::Report;
use crate::language::{plural, say};
use crate::numbers::{grouped, plain};

const MOST_SENTENCES: usize = 200;

pub struct Corpus {
    pub read: Vec<Fact>,
    pub dropped: Vec<Fact>,
    pub cut_words: Vec<Fact>,
    /// Each recurring sentence that was removed, after the number of its uses.
    pub sentences: Vec<(String, String)>,
    /// Which documents the trends leave out.
    pub undated: String,
}

pub fn describe(report: &Report) -> Corpus {
    let dropped = report
        .left_out
        .by_cause
        .iter()
        .map(|(&cause, (count, examples))| Fact {
            name: name_of_cause(report, cause),
            value: grouped(*count),
            note: examples_of(report, cause, examples),
        });
    Corpus {
        read: read(report),
        dropped: dropped.collect(),
        cut_words: cut_words(report),
        sentences: (report.vocabulary.findings.sentences.iter())
            .take(MOST_SENTENCES)
            .map(|(sentence, count)| (grouped(*count), sentence.clone()))
            .collect(),
        undated: undated(report),
    }
}

fn read(report: &Report) -> Vec<Fact> {
    let (overview, ranking, language) = (report.overview, report.ranking, report.language);
    let count = |name, count: u64| Fact {
        name,
        value: grouped(count),
        note: String::new(),
    };
    let if_any = |name, number: u64| (number > 0).then(|| count(name, number));
    let formats = overview.read.kinds.iter().map(|(kind, &(files, _))| {
        let plural = plural(files);
        say!(
            language,
            "{kind}: {files} file{plural}",
            "{kind}：{files} 个文件"
        )
    });
    let records = overview.documents.saturating_add(overview.dropped);
    let all = [
        Some(Fact {
            note: Vec::from_iter(formats).join(report.t("; ", "；")),
            ..count(report.t("Records read", "读入记录"), records)
        }),
        if_any(
            report.t("Files passed over", "跳过的文件"),
            overview.read.passed_over,
        ),
        if_any(
            report.t("Records without an abstract", "没有摘要的记录"),
            overview.read.without_abstract,
        ),
        Some(count(
            report.t("Records dropped", "剔除记录"),
            overview.dropped,
        )),
        Some(Fact {
            note: report.period().unwrap_or_default(),
            ..count(
                report.t("Documents modelled", "建模文献"),
                overview.documents,
            )
        }),
        languages(report),
        if_any(report.t("Without a year", "没有年份"), ranking.undated),
        if_any(
            report.t("With a count of citations", "有被引次数"),
            ranking.with_citations,
        ),
        if_any(
            report.t("With a count of downloads", "有下载次数"),
            ranking.with_downloads,
        ),
        Some(count(report.t("Running words", "总词次"), overview.tokens)),
        Some(count(
            report.t("Distinct words", "词表大小"),
            overview.vocabulary,
        )),
    ];
    all.into_iter().flatten().collect()
}

fn languages(report: &Report) -> Option<Fact> {
    let others = report.vocabulary.findings.other_languages();
    let named = (others.iter()).map(|(it, count)| format!("{} ({})", it.name(), grouped(*count)));
    (!others.is_empty()).then(|| Fact {
        name: report.t("In neither English nor Chinese", "中英文以外的语种"),
        value: grouped(others.iter().map(|(_, count)| count).sum()),
        note: report.language.list(named),
    })
}

fn name_of_cause(report: &Report, cause: Cause) -> &'static str {
    match cause {
        Cause::Duplicate => report.t("A duplicate of another record", "与其他记录重复"),
        Cause::Notice => report.t(
            "A call for papers, meeting notice, erratum or the like",
            "征稿启事、会议消息、更正等非研究性文献",
        ),
        Cause::Empty => report.t(
            "No title, abstract, text or keywords",
            "没有题名、摘要、正文和关键词",
        ),
        Cause::NoWordLeft => report.t("No word left after filtering", "过滤后没有剩下任何词"),
        Cause::Unselected => report.t("Not selected for training", "未选入建模"),
        Cause::DroppedTopic => report.t("In a topic that was dropped", "属于被剔除的主题"),
        Cause::NotShown => report.t("Modelled, but not shown", "已建模但未显示"),
        Cause::Broken => report.t("Could not be read", "无法解析"),
    }
}

fn examples_of(report: &Report, cause: Cause, examples: &[Dropped]) -> String {
    let example = |record: &Dropped| match cause {
        Cause::Broken => format!("{} ({})", record.id, record.reason),
        _ => record.id.clone(),
    };
    report.language.list(examples.iter().map(example))
}

fn cut_words(report: &Report) -> Vec<Fact> {
    let (settings, language) = (&report.vocabulary.settings, report.language);
    let least = settings.min_df.unwrap_or(1);
    let most = plain(100.0 * settings.max_df.unwrap_or(1.0)) + "%";
    let rules: [(&[Cut], &str, String); 5] = [
        (
            &[Cut::GeneralStopWord, Cut::AcademicStopWord],
            report.t("Built-in stop words", "内置停用词"),
            String::new(),
        ),
        (
            &[Cut::UserStopWord],
            report.t("Your stop words", "自定义停用词"),
            String::new(),
        ),
        (
            &[Cut::Number, Cut::SingleCharacter, Cut::TooLong],
            report.t(
                "Numbers, single characters, overlong words",
                "数字、单字和过长的词",
            ),
            String::new(),
        ),
        (
            &[Cut::Rare, Cut::RareTerm],
            report.t("Too rare", "过于罕见"),
            say!(
                language,
                "In fewer than {least} documents: ",
                "见于不足 {least} 篇文献："
            ),
        ),
        (
            &[Cut::Common],
            report.t("Too common", "过于常见"),
            say!(
                language,
                "In over {most} of the documents: ",
                "见于 {most} 以上的文献："
            ),
        ),
    ];
    let fact = |(cuts, name, rule): (&[Cut], &'static str, String)| {
        let (count, examples) = report.vocabulary.cut_by(cuts);
        (count > 0).then(|| Fact {
            name,
            value: grouped(count),
            note: rule + &language.list(examples),
        })
    };
    rules.into_iter().filter_map(fact).collect()
}

fn undated(report: &Report) -> String {
    let (ranking, language) = (report.ranking, report.language);
    let undated = (ranking.undated > 0 && !ranking.years.is_empty()).then(|| {
        let documents = language.documents(ranking.undated);
        say!(
            language,
            "Left out of the trends for want of a year that could be read: {documents}.",
            "有 {documents}没有可识别的年份，未计入趋势。",
        )
    });
    let stray = (!ranking.stray_years.is_empty()).then(|| {
        let years = language.list(ranking.stray_years.iter().map(|year| {
            let (documents, year) = (language.documents(year.documents), year.year);
            say!(language, "{year} ({documents})", "{year} 年（{documents}）")
        }));
        say!(
            language,
            "Taken as mistyped, being far from all other years, and left out of the trends: {years}.",
            "{years}与其他年份相距过远，疑为笔误，未计入趋势。",
        )
    });
    language.paragraph(undated.into_iter().chain(stray))
}
