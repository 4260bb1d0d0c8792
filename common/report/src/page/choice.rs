//! Why this number of topics won.

use redian_model::{Candidate, Reason};

use crate::Report;
use crate::language::{plural, say};
use crate::numbers::{fixed, grouped};

pub struct Choice {
    pub explanation: String,
    pub trial: String,
    /// Nothing was tried, so there are no candidates to compare.
    pub is_by_graph: bool,
    /// Whether it won; and K, perplexity, its error, coherence and diversity.
    pub candidates: Vec<(bool, [String; 5])>,
}

pub fn describe(report: &Report) -> Option<Choice> {
    let choice = report.ranking.choice.as_ref()?;
    let row = |candidate: &Candidate| {
        let if_scored = |value: Option<f64>| value.map_or("–".into(), |value| fixed(value, 1));
        let cells = [
            candidate.topics.to_string(),
            if_scored(candidate.perplexity),
            if_scored(candidate.perplexity.and(Some(candidate.error))),
            fixed(candidate.coherence, 3),
            fixed(candidate.diversity, 3),
        ];
        (candidate.topics == report.training.topics, cells)
    };
    Some(Choice {
        explanation: explanation(report, choice),
        trial: trial(report, choice),
        is_by_graph: choice.is_by_graph(),
        candidates: choice.candidates.iter().map(row).collect(),
    })
}

fn explanation(report: &Report, choice: &redian_model::Choice) -> String {
    let (language, chosen) = (report.language, report.training.topics);
    if choice.is_by_graph() {
        return by_graph(report, choice);
    }
    let is_largest = choice.candidates.iter().all(|one| one.topics <= chosen);
    match choice.reason {
        Reason::Lowest if is_largest => say!(
            language,
            "K = {chosen} was chosen because it had the lowest perplexity. It was the largest K tried, so more topics might score better still.",
            "K = {chosen} 时困惑度最低，故取 K = {chosen}。它已是所试的最大值，更多的主题可能得到更低的困惑度。",
        ),
        Reason::Lowest => say!(
            language,
            "K = {chosen} was chosen because it had the lowest perplexity, and no smaller K came within its margin of error (one standard error over the held-out documents, plus two over the seeds).",
            "K = {chosen} 时困惑度最低，且更小的 K 与之相差都超过容许误差（留出文献间的一个标准误，加上随机种子间的两个标准误），故取 K = {chosen}。",
        ),
        Reason::NearLowest(lowest) => say!(
            language,
            "K = {chosen} was chosen as the smallest K within its margin of error (one standard error over the held-out documents, plus two over the seeds) of the lowest perplexity, which K = {lowest} had.",
            "K = {lowest} 时困惑度最低，而 {chosen} 是与之相差不超过容许误差（留出文献间的一个标准误，加上随机种子间的两个标准误）的最小主题数，故取 K = {chosen}。",
        ),
        Reason::Knee => say!(
            language,
            "Perplexity was still falling at the largest K, so K = {chosen} was chosen as the knee of the curve, beyond which more topics gain less.",
            "困惑度到最大的 K 时仍在下降，故取曲线的拐点 K = {chosen}，此后增加主题的收益递减。",
        ),
        Reason::Unscored => say!(
            language,
            "Too little text could be held out to score any K, so K = {chosen} follows from the size of the corpus alone.",
            "可留作检验的文本太少，无法比较不同的 K，故仅按语料规模取 K = {chosen}。",
        ),
    }
}

fn by_graph(report: &Report, choice: &redian_model::Choice) -> String {
    let (topics, papers) = (
        report.training.topics,
        report.language.documents(choice.trained_on),
    );
    let (themes, plural) = (topics - 1, plural(topics as u64 - 1));
    say!(
        report.language,
        "The graph of {papers} fell into {themes} cluster{plural}; with the background, this gave K = {topics}.",
        "由 {papers}构成的相似网络分为 {themes} 个簇，加上背景主题，得 K = {topics}。",
    )
}

/// How the candidates were tried, if they were.
fn trial(report: &Report, choice: &redian_model::Choice) -> String {
    if choice.reason == Reason::Unscored {
        return String::new();
    }
    let tried = choice.candidates.iter().map(|one| one.topics.to_string());
    let (tried, seeds) = (report.language.list(tried), choice.seeds);
    let (trained_on, held_out) = (grouped(choice.trained_on), grouped(choice.held_out));
    let plural = plural(seeds.into());
    say!(
        report.language,
        "Models with K = {tried} were fitted to {trained_on} documents, with {seeds} random seed{plural} each, and scored by document-completion perplexity on {held_out} others.",
        "分别取 K = {tried}，各用 {seeds} 个随机种子在 {trained_on} 篇文献上训练，并在另外 {held_out} 篇文献上以文档补全法计算困惑度。",
    )
}
