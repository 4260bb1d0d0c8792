//! What the user has changed, and what the graph suggests changing.

use redian_analysis::Suggestion;

use super::method;
use crate::Report;
use crate::language::say;
use crate::numbers::percent;

pub struct Changes {
    pub updates: Vec<String>,
    /// As the arguments of `redian edit`.
    pub edits: Vec<String>,
    /// Each one's reason, and the arguments that carry it out.
    pub suggestions: Vec<(String, String)>,
    /// What a reader of the ranking should know first.
    pub notices: Vec<String>,
}

pub fn describe(report: &Report) -> Changes {
    let (history, language) = (report.history, report.language);
    let update = |update: &redian_analysis::Update| {
        let (inputs, words) = (
            language.list(&update.inputs),
            language.list(&update.examples),
        );
        let files =
            (!inputs.is_empty()).then(|| say!(language, "Files: {inputs}.", "文件：{inputs}。"));
        let words = (!words.is_empty()).then(|| {
            say!(
                language,
                "The commonest new words: {words}.",
                "最常见的新词：{words}。"
            )
        });
        language.paragraph(
            [Some(method::update(report, update)), files, words]
                .into_iter()
                .flatten(),
        )
    };
    let (shown, documents) = (
        &history.shown,
        language.documents(report.overview.documents),
    );
    let subset = (!shown.is_empty()).then(|| {
        say!(
            language,
            "Only a subset is shown: {documents} ({shown}).",
            "当前只显示部分文献：{documents}（{shown}）。"
        )
    });
    let unsupported = language.list(
        history
            .given
            .iter()
            .filter(|it| it.topic.is_none())
            .map(|it| &it.name),
    );
    let unsupported = (!unsupported.is_empty()).then(|| {
        say!(
            language,
            "The papers do not support these of your themes: {unsupported}.",
            "文献不支持您指定的下列主题：{unsupported}。"
        )
    });
    Changes {
        updates: history.updates.iter().map(update).collect(),
        edits: history.edits.iter().map(ToString::to_string).collect(),
        suggestions: report
            .mapping
            .suggestions
            .iter()
            .filter_map(|it| suggestion(report, it))
            .collect(),
        notices: [
            subset,
            report.has_two_languages().then(|| say!(
                language,
                "The papers are in two languages. Each theme is measured among those of its own, and the hottest of each has heat 1.",
                "文献包含两个语种。各主题在本语种的文献内衡量，两个语种各以最热的主题为 1。"
            )),
            unsupported,
            history.updates.last().map(|it| method::update(report, it)),
        ]
        .into_iter()
        .flatten()
        .collect(),
    }
}

fn suggestion(report: &Report, suggestion: &Suggestion) -> Option<(String, String)> {
    let (language, label) = (report.language, |topic| {
        format!("“{}”", report.label(report.hotspot(topic)))
    });
    match suggestion {
        &Suggestion::Merge {
            topics: [one, other],
            linkage,
        } => {
            let (first, second, linkage) = (label(one), label(other), percent(linkage));
            let reason = say!(
                language,
                "{first} and {second} may be one theme: their papers have {linkage} of the links between them that one theme's would.",
                "{first}与{second}可能是同一主题：两者文献之间的联系达到同一主题应有水平的 {linkage}。",
            );
            Some((reason, format!("merge {one} {other}")))
        }
        Suggestion::Split { topic, parts, .. } => {
            let (name, [first, second]) = (
                label(*topic),
                parts.each_ref().map(|words| language.list(words)),
            );
            let reason = say!(
                language,
                "{name} may be two themes, with few links between them: ({first}) and ({second}).",
                "{name}可能包含联系很少的两部分：（{first}）和（{second}）。",
            );
            Some((reason, format!("split {topic}")))
        }
        _ => None,
    }
}
