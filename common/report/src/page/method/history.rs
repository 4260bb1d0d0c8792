//! What the user decided: the search, the selection, given themes, updates, edits and checks.

use redian_analysis::Update;
use redian_edits::Edit;
use redian_types::Selection;

use super::Writer;
use crate::Report;
use crate::language::say;
use crate::numbers::{grouped, percent};

impl Writer<'_> {
    pub(super) fn search(&self) -> Vec<String> {
        let (given, language) = (&self.report.presentation, self.report.language);
        let place = given
            .databases
            .as_ref()
            .map(|it| say!(language, " {it}", "在 {it} 中"));
        let date = given
            .date
            .as_ref()
            .map(|it| say!(language, " on {it}", "于 {it} "));
        let query = given
            .query
            .as_ref()
            .map(|it| say!(language, " with the query {it}", "，检索式为 {it}"));
        if place.is_none() && date.is_none() && query.is_none() {
            return Vec::new();
        }
        let [place, date, query] = [place, date, query].map(Option::unwrap_or_default);
        vec![say!(
            language,
            "We searched{place}{date}{query}.",
            "{date}{place}检索文献{query}。"
        )]
    }

    pub(super) fn selection(&self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let trained = criteria(report, &report.presentation.selection).map(|it| {
            say!(
                language,
                "Papers were included if they met these criteria: {it}.",
                "纳入标准为：{it}。"
            )
        });
        let shown = criteria(report, &report.history.shown).map(|it| {
            say!(language, "The topics were learned from all included papers, and the results are of this subset: {it}.", "主题由全部纳入文献学得，结果仅报告其中符合下列条件者：{it}。")
        });
        trained.into_iter().chain(shown).collect()
    }

    pub(super) fn given_themes(&self) -> Vec<String> {
        let (given, language) = (&self.report.history.given, self.report.language);
        if given.is_empty() {
            return Vec::new();
        }
        let themes = given
            .iter()
            .map(|it| format!("{} ({})", it.name, language.list(&it.words)));
        let themes = Vec::from_iter(themes).join(self.report.t("; ", "；"));
        let mut sentences = vec![say!(
            language,
            "We named these themes beforehand by their words: {themes}. Papers with those words, and their neighbours in the graph, formed their clusters; the other themes were found freely.",
            "预先以若干词指定了下列主题：{themes}。含这些词的文献及其在网络中的近邻构成相应的簇，其余主题由数据自动发现。",
        )];
        let unsupported = language.list(
            given
                .iter()
                .filter(|it| it.topic.is_none())
                .map(|it| &it.name),
        );
        sentences.extend((!unsupported.is_empty()).then(|| {
            say!(
                language,
                "The papers did not support {unsupported}.",
                "其中{unsupported}未得到文献的支持。"
            )
        }));
        sentences
    }

    pub(super) fn updates(&self) -> Vec<String> {
        let (report, updates) = (self.report, &self.report.history.updates);
        let how = say!(
            report.language,
            "In an update, the vocabulary was learned again, and sampling started with each earlier paper in its topic and each new one in the nearest; new papers that resembled each other and no earlier theme founded a new one.",
            "更新时重新学习词表，原有文献从其所属主题、新增文献从最相近的主题开始重新采样；彼此相似而与原有主题均不相似的新增文献构成新主题。",
        );
        updates
            .iter()
            .map(|it| update(report, it))
            .chain((!updates.is_empty()).then_some(how))
            .collect()
    }

    pub(super) fn edits(&self) -> Vec<String> {
        let (history, language) = (self.report.history, self.report.language);
        let numbers = |topics: &mut dyn Iterator<Item = usize>| {
            language.list(topics.map(|topic| format!("#{topic}")))
        };
        let (mut steps, mut hidden, mut moved) = (Vec::new(), Vec::new(), 0);
        for edit in &history.edits {
            match edit {
                Edit::Merge { topics, .. } => {
                    let topics = numbers(&mut topics.iter().copied());
                    steps.push(say!(
                        language,
                        "merged topics {topics}",
                        "合并主题 {topics}"
                    ));
                }
                Edit::Split { topic, parts } => {
                    let parts = numbers(&mut parts.iter().map(|part| part.topic));
                    steps.push(say!(
                        language,
                        "split topic #{topic} into {parts} by clustering its papers",
                        "对主题 #{topic} 的文献再聚类，将其拆分为 {parts}"
                    ));
                }
                Edit::Drop { topic } => steps.push(say!(
                    language,
                    "dropped topic #{topic} with its papers",
                    "剔除主题 #{topic} 及其文献"
                )),
                Edit::HideWord { words } => {
                    hidden.extend(words.iter().map(|word| format!("“{word}”")))
                }
                Edit::Pair {
                    topics: [one, other],
                } => steps.push(say!(
                    language,
                    "made #{one} and #{other} counterparts",
                    "将 #{one} 与 #{other} 设为对应主题"
                )),
                Edit::Unpair { topic } => steps.push(say!(
                    language,
                    "parted #{topic} from its counterpart",
                    "取消 #{topic} 的对应关系"
                )),
                Edit::Move { .. } => moved += 1,
                _ => {}
            }
        }
        let (words, papers, renamed) = (
            language.list(&hidden),
            language.documents(moved),
            history.renamed,
        );
        steps.extend((!hidden.is_empty()).then(|| {
            say!(
                language,
                "hid {words} from the lists of words",
                "在词表中隐去{words}"
            )
        }));
        steps.extend((moved > 0).then(|| {
            say!(
                language,
                "moved {papers} to another topic",
                "将 {papers}改归其他主题"
            )
        }));
        steps.extend((renamed > 0).then(|| {
            say!(
                language,
                "named {renamed} of the topics ourselves",
                "人工命名 {renamed} 个主题"
            )
        }));
        let all = steps.join(self.report.t("; ", "；"));
        Vec::from_iter((!steps.is_empty()).then(|| {
            say!(
                language,
                "After reading the topics, and without training again, we {all}.",
                "在审读各主题后作了如下修订（未重新训练）：{all}。"
            )
        }))
    }

    pub(super) fn check(&self) -> Vec<String> {
        let sentence = |all: redian_analysis::Agreement| {
            let (checked, fitting, topics) = (
                grouped(all.checked),
                grouped(all.fitting),
                self.report.history.checked.len(),
            );
            let (part, [low, high]) = (
                percent(all.fitting as f64 / all.checked as f64),
                all.interval().map(percent),
            );
            say!(
                self.report.language,
                "We read a sample of {checked} papers from {topics} topics, and judged that {fitting} of them ({part}; 95% Wilson interval {low} to {high}) fitted their topic.",
                "从 {topics} 个主题中抽取 {checked} 篇文献人工核查，其中 {fitting} 篇与所属主题相符（{part}，95% Wilson 置信区间 {low} 至 {high}）。",
            )
        };
        Vec::from_iter(self.report.history.agreement().map(sentence))
    }
}

pub fn update(report: &Report, update: &Update) -> String {
    let (before, after, words) = (
        grouped(update.before),
        grouped(update.after),
        grouped(update.new_words),
    );
    let (stayed, topics) = (
        percent(update.stayed as f64 / update.before.max(1) as f64),
        update.new_topics.len(),
    );
    say!(
        report.language,
        "An update took the corpus from {before} to {after} documents; {stayed} of the earlier ones kept their main topic (new words: {words}; new topics: {topics}).",
        "一次更新使文献由 {before} 篇增至 {after} 篇，原有文献中 {stayed} 的主要主题未变（新增词 {words} 个，新增主题 {topics} 个）。",
    )
}

fn criteria(report: &Report, selection: &Selection) -> Option<String> {
    let (filter, language) = (selection.filter().ok()?, report.language);
    let years = filter
        .years()
        .map(|years| match (*years.start(), *years.end()) {
            (i32::MIN, last) => say!(language, "published up to {last}", "发表于 {last} 年及以前"),
            (first, i32::MAX) => say!(
                language,
                "published from {first} on",
                "发表于 {first} 年及以后"
            ),
            (first, last) => {
                let years = crate::numbers::span(first, last);
                say!(language, "published in {years}", "发表于 {years} 年")
            }
        });
    let mut included = filter.included().to_vec();
    included.sort_by_key(|(field, _)| *field);
    let included = included.chunk_by(|a, b| a.0 == b.0).map(|same| {
        let (field, texts) = (
            same[0].0,
            Vec::from_iter(same.iter().map(|(_, text)| format!("“{text}”")))
                .join(report.t(" or ", "或")),
        );
        say!(
            language,
            "with {texts} in the field {field}",
            "{field} 字段含{texts}"
        )
    });
    let excluded = filter.excluded().iter().map(|(field, text)| {
        say!(
            language,
            "without “{text}” in the field {field}",
            "{field} 字段不含“{text}”"
        )
    });
    Some(
        Vec::from_iter(years.into_iter().chain(included).chain(excluded))
            .join(report.t("; ", "；")),
    )
    .filter(|it| !it.is_empty())
}
