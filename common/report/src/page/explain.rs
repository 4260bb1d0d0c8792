//! What the figures mean, and why some are missing, in plain words.

use redian_bibliometrics::Kind;
use redian_hotspots::{Flag, NoTrends, RankBy, TINY_DOCUMENTS};

use crate::Report;
use crate::language::say;
use crate::report::Direction;

pub fn order(report: &Report) -> &'static str {
    match report.order {
        RankBy::Heat if report.has_growth() => report.t(
            "The hottest come first: distinct themes that are large now and have been growing. Heat and stage describe the past, and are no forecast.",
            "热度越高，排名越靠前：热点是区分度高、近期规模大且有所增长的主题。热度和阶段只描述已有的文献，不是预测。",
        ),
        RankBy::Heat => report.t(
            "The hottest come first: themes that are both large and distinct.",
            "热度越高，排名越靠前：热点是规模大且区分度高的主题。",
        ),
        RankBy::Share => report.t(
            "Topics with the largest share of the text come first.",
            "在全部文本中占比越大，排名越靠前。",
        ),
        RankBy::Growth => report.t(
            "Topics whose share grows fastest come first.",
            "占比增长越快，排名越靠前。",
        ),
        RankBy::Impact => report.t(
            "Topics whose papers stand highest among those of their year come first.",
            "文献在同年文献中的影响力越高，排名越靠前。",
        ),
        _ => report.t(
            "Topics that stand out most from the background come first. A distinct topic is often a small one, so read its number of papers too.",
            "与背景主题差异越大，排名越靠前。区分度高的主题往往规模较小，请结合文献数阅读。",
        ),
    }
}

pub fn background(report: &Report) -> &'static str {
    if report.ranking.reserved_background {
        report.t(
            "Set aside for the words that the whole field uses. It is no theme and no paper's main topic, and the others are measured against it.",
            "专门容纳整个领域的通用词。它不是研究主题，也不作为任何文献的主要主题；其他主题的区分度都以它为参照。",
        )
    } else if report.ranking.lacks_background() {
        report.t(
            "No topic is spread over all the papers, so this is probably one more theme. Read it as a hotspot too, and trust share more than distinctness.",
            "没有主题均匀分布于全部文献，因此它很可能也是一个研究主题。请把它也当作热点来读；此时占比比区分度更可靠。",
        )
    } else {
        report.t(
            "The topic spread most evenly over the papers: usually the words that the whole field uses. The others are measured against it.",
            "在各篇文献中分布最均匀的主题，通常是整个领域的通用词。其他主题的区分度都以它为参照。",
        )
    }
}

/// A flag's name, and its meaning.
pub fn flag(report: &Report, flag: Flag) -> (&'static str, String) {
    let language = report.language;
    match flag {
        Flag::Tiny => (
            report.t("Tiny", "过小"),
            say!(
                language,
                "It is the strongest topic in fewer than {TINY_DOCUMENTS} documents, too few to call a hotspot, so it follows the others.",
                "以它为最强主题的文献不足 {TINY_DOCUMENTS} 篇，不足以称为热点，因此排在其他主题之后。",
            ),
        ),
        Flag::NearDuplicate(_) => (
            report.t("Near-duplicate", "近似重复"),
            say!(
                language,
                "Another topic has nearly the same words. Read the two as one, or try fewer topics:",
                "另一个主题的用词与它几乎相同。可将两者合并解读，或减少主题数：",
            ),
        ),
        Flag::Generic => (
            report.t("Generic", "宽泛"),
            say!(
                language,
                "Like the background, it is a lesser part of many papers and the main topic of few. It may be a way of writing rather than a subject.",
                "它与背景主题相似：出现在许多文献中，却很少是文献的主要主题。它可能只是惯用的表述，而非研究方向。",
            ),
        ),
        Flag::Unstable => (
            report.t("Unstable", "不稳定"),
            say!(
                language,
                "With other random seeds, or without some of the papers, it has no close match. Read its typical papers before you report it.",
                "换用其他随机种子或去掉部分文献后，没有与它十分相近的主题。引用前请先核对其代表性文献。",
            ),
        ),
        Flag::Concentrated => (
            report.t("May be a theme", "或为研究主题"),
            background(report).into(),
        ),
    }
}

/// The parts that the data do not allow, and why.
pub fn missing_parts(report: &Report) -> Vec<&'static str> {
    let trends = report.ranking.no_trends.as_ref().map(|cause| match cause {
        NoTrends::NoYears => report.t(
            "No trends or bursts: the records have no years. Export them with the year of publication.",
            "没有趋势和突现词：题录中没有年份。导出时请包含发表年份。",
        ),
        NoTrends::OneYear => report.t(
            "No trends or bursts: the papers that have a year are all of one year.",
            "没有趋势和突现词：有年份的文献都出自同一年。",
        ),
        NoTrends::TooFewDocuments => report.t(
            "No growth: too few papers have a year to test a trend.",
            "没有增长率：有年份的文献太少，无法检验趋势。",
        ),
    });
    let is_level = |direction| report.steepest(direction).is_empty();
    let steady = report.has_growth() && is_level(Direction::Up) && is_level(Direction::Down);
    let steady = steady.then(|| {
        report.t(
            "No rising or falling hotspots: in the last years, no share has changed by more than chance would explain.",
            "没有上升或下降的热点：各热点近年占比的变化均不显著。",
        )
    });
    let bursts = (report.has_curves() && !report.has_bursts()).then(|| {
        report.t(
            "No bursts: no term is suddenly much commoner than usual.",
            "没有突现词：未发现使用率明显骤增的词。",
        )
    });
    let impact = (!report.has_impact()).then(|| {
        report.t(
            "No impact: the records have no counts of citations or downloads to compare.",
            "没有影响力分析：题录中没有可比较的被引次数或下载次数。",
        )
    });
    let choice = report.ranking.choice.is_none().then(|| {
        report.t(
            "No curve of K: the number of topics was given. With --topics auto it is chosen from the data.",
            "没有主题数曲线：主题数是指定的。使用 --topics auto 可由数据选定。",
        )
    });
    let all = [trends, steady, bursts, impact, choice];
    all.into_iter()
        .flatten()
        .chain(missing_fields(report))
        .collect()
}

fn missing_fields(report: &Report) -> Vec<&'static str> {
    if !report.mapping.has_corpus {
        return vec![report.t(
            "No authors, networks, evolution or map of the papers: this run has no sound copy of its papers. Run redian mine on the original files, without --no-corpus.",
            "没有作者、网络、演化和文献地图：本次结果未保存完好的文献。请对原始文件重新运行 redian mine，且不要使用 --no-corpus。",
        )];
    }
    let lacks = |kind| report.mapping.bibliometrics.table(kind).is_none();
    let all = [
        (lacks(Kind::Keyword), report.t("No keyword network: export the records with their keywords.", "没有关键词网络：导出时请包含关键词。")),
        (
            lacks(Kind::Author) || lacks(Kind::Institution) || lacks(Kind::Venue),
            report.t(
                "Authors, institutions or venues are missing: export the Full Record from Web of Science, Bibliographical information from Scopus, or RefWorks from CNKI.",
                "缺少作者、机构或来源出版物：请从 Web of Science 导出“完整记录”，从 Scopus 导出“题录信息”，或从知网导出 Refworks 格式。",
            ),
        ),
        (
            lacks(Kind::Country),
            report.t("No countries or regions: they come from the addresses in Web of Science, Scopus and PubMed.", "没有国家/地区：该信息来自 Web of Science、Scopus 和 PubMed 的作者地址。"),
        ),
        (
            lacks(Kind::Reference),
            report.t(
                "No co-citation: export Full Record and Cited References from Web of Science, Include references from Scopus, or CSSCI. CNKI exports no references.",
                "没有共被引分析：请从 Web of Science 导出“全记录与引用的参考文献”，在 Scopus 勾选“包括参考文献”，或使用 CSSCI。知网不导出参考文献。",
            ),
        ),
        (
            report.mapping.evolution.is_none(),
            report.t("No evolution: it needs 120 papers with a year, over two years at least.", "没有主题演化：至少需要 120 篇有年份的文献，且跨两个年份。"),
        ),
    ];
    all.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

pub fn glossary(report: &Report) -> [(&'static str, &'static str); 13] {
    [
        (
            report.t("Topic", "主题"),
            report.t(
                "Words that tend to occur in the same papers. Each paper is a mixture of topics. A topic keeps its number in every file, whatever its rank.",
                "经常出现在同一批文献中的一组词；每篇文献是若干主题的混合。主题编号在所有文件中一致，与排名无关。",
            ),
        ),
        (
            report.t("Heat", "热度"),
            report.t(
                "Recent share × (recent share ÷ share) × distinctness, scaled so that the hottest has 1. In the recent share, a paper counts half for every two years of age. Without years, heat is share × distinctness.",
                "近期占比 ×（近期占比 ÷ 占比）× 区分度，并以最热的主题为 1。计算近期占比时，文献每早两年，权重减半。没有年份时，热度为占比 × 区分度。",
            ),
        ),
        (
            report.t("Stage", "阶段"),
            report.t(
                "What the share has done in the last five years or so. Emerging: it rose to three times what it was before. Peaked: it rose, and has fallen since. Steady: no change is both significant and plain in the curve. A stage is no forecast.",
                "占比在近五年左右的变化。“新兴”指升至此前的三倍以上；“见顶回落”指先升后降；“平稳”指没有既显著、又与曲线一致的变化。阶段不是预测。",
            ),
        ),
        (
            report.t("Papers", "文献数"),
            report.t(
                "The papers that have the topic as their main one. Each paper counts once.",
                "以该主题为主要主题的文献篇数，每篇文献只计一次。",
            ),
        ),
        (
            report.t("Share", "占比"),
            report.t(
                "The topic's mean weight in a document. Beside a paper stands its weight in that paper.",
                "该主题在各篇文献中的平均权重。文献旁的百分数是它在该文献中的权重。",
            ),
        ),
        (
            report.t("Distinctness", "区分度"),
            report.t(
                "The Jensen-Shannon divergence between a topic's spread over the documents and the background's, from 0 to 1 bit.",
                "该主题与背景主题在文献上的分布之间的 JS 散度，取值 0 到 1 比特。",
            ),
        ),
        (
            report.t("Growth", "增长率"),
            report.t(
                "The change of share in percentage points a year, by one straight line through all the years. It can be positive for a topic that has been falling lately.",
                "对全部年份按一条直线拟合的占比年均变化，单位为百分点。近年下降的主题，增长率也可能为正。",
            ),
        ),
        (
            report.t("Impact", "影响力"),
            report.t(
                "The mean percentile of the topic's papers among those of their year, by citations or by downloads. 50 is average.",
                "该主题文献的被引或下载次数在同年文献中的平均百分位，50 为平均水平。",
            ),
        ),
        (
            report.t("Word score", "词得分"),
            report.t(
                "A word's probability in the topic, weighted by how rare it is in the other topics.",
                "词在该主题中的概率，按它在其他主题中的罕见程度加权。",
            ),
        ),
        (
            report.t("Coherence", "一致性"),
            report.t(
                "How much the 10 most probable words occur together (NPMI, from −1 to 1). Under 0, the topic is likely a mixture.",
                "概率最高的 10 个词共同出现的程度（NPMI，取值 −1 到 1）。小于 0 时，该主题可能是混杂的。",
            ),
        ),
        (
            report.t("Stability", "稳定性"),
            report.t(
                "How like the topic is to its best match, from 0 to 1: over resampled papers, by the papers that they share (Jaccard index); over random seeds, by their words (cosine).",
                "该主题与最相近主题的相似度，取值 0 到 1：文献重抽样之间按共有的文献计算（Jaccard 系数），不同随机种子之间按用词计算（余弦）。",
            ),
        ),
        (
            report.t("Diversity", "多样性"),
            report.t(
                "The part of all topics' 25 most probable words that are distinct. Low means that topics repeat each other.",
                "各主题概率最高的 25 个词中，不重复的词所占的比例。越低说明主题之间重复越多。",
            ),
        ),
        (
            report.t("Perplexity", "困惑度"),
            report.t(
                "How badly the model predicts half of the words of unseen papers from the other half. Lower is better.",
                "对未参与训练的文献，模型由其一半的词预测另一半的困难程度，越低越好。",
            ),
        ),
    ]
}
