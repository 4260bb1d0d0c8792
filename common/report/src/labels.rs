//! The words of the page, in each language.

use redian_hotspots::{Ranking, is_chinese};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    English,
    Chinese,
}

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

    pub(crate) fn labels(self) -> &'static Labels {
        match self {
            Self::English => &ENGLISH,
            Self::Chinese => &CHINESE,
        }
    }
}

pub struct Labels {
    pub tag: &'static str,
    pub title: &'static str,
    pub documents: &'static str,
    pub topics: &'static str,
    pub vocabulary: &'static str,
    pub ranking: &'static str,
    pub by_distinct: &'static str,
    pub by_share: &'static str,
    pub no_background: &'static str,
    pub rank: &'static str,
    pub hotspot: &'static str,
    pub distinctness: &'static str,
    pub share: &'static str,
    pub strongest_in: &'static str,
    pub coherence: &'static str,
    pub topic: &'static str,
    pub background: &'static str,
    pub tiny: &'static str,
    pub details: &'static str,
    pub words: &'static str,
    pub typical: &'static str,
    pub none: &'static str,
    pub to_ranking: &'static str,
    pub corpus: &'static str,
    pub inputs: &'static str,
    pub records: &'static str,
    pub dropped: &'static str,
    pub tokens: &'static str,
    pub sweeps: &'static str,
    pub seed: &'static str,
    pub glossary_title: &'static str,
    pub glossary: [(&'static str, &'static str); 7],
}

const ENGLISH: Labels = Labels {
    tag: "en",
    title: "Research hotspots",
    documents: "Documents",
    topics: "Topics",
    vocabulary: "Distinct words",
    ranking: "Ranking",
    by_distinct: "Topics that stand out most from the background come first. A distinct topic is often a small one, so read its share too.",
    by_share: "Topics with the largest share of the text come first.",
    no_background: "No topic is spread over all the papers, so the one marked as the background is probably one more theme. Read it as a hotspot too, and trust share more than distinctness.",
    rank: "Rank",
    hotspot: "Hotspot",
    distinctness: "Distinctness",
    share: "Share",
    strongest_in: "Documents",
    coherence: "Coherence",
    topic: "Topic",
    background: "Background",
    tiny: "Tiny",
    details: "Each topic",
    words: "Words, by score",
    typical: "Typical papers",
    none: "None",
    to_ranking: "Back to the ranking",
    corpus: "Corpus and model",
    inputs: "Input",
    records: "Records read",
    dropped: "Left out (see dropped.csv)",
    tokens: "Running words",
    sweeps: "LDA Gibbs sweeps",
    seed: "Seed",
    glossary_title: "What the figures mean",
    glossary: [
        (
            "Background",
            "The topic spread most evenly over the documents: usually the words that the whole field uses.",
        ),
        (
            "Distinctness",
            "The Jensen-Shannon divergence between a topic's spread over the documents and the background's, from 0 to 1 bit.",
        ),
        (
            "Share",
            "The topic's mean weight in a document. Beside a paper stands its weight in that paper.",
        ),
        (
            "Documents",
            "The documents in which it is the strongest topic.",
        ),
        (
            "Tiny",
            "The strongest topic in fewer than 5 documents. Tiny topics follow the others.",
        ),
        (
            "Word score",
            "A word's probability in the topic, weighted by how rare it is in the other topics.",
        ),
        (
            "Coherence",
            "How much the 10 most probable words occur together (NPMI, from −1 to 1). Under 0, the topic is likely a mixture.",
        ),
    ],
};

const CHINESE: Labels = Labels {
    tag: "zh-Hans",
    title: "研究热点",
    documents: "文献数",
    topics: "主题数",
    vocabulary: "词表大小",
    ranking: "热点排名",
    by_distinct: "与背景主题差异越大，排名越靠前。区分度高的主题往往规模较小，请结合占比阅读。",
    by_share: "在全部文本中占比越大，排名越靠前。",
    no_background: "没有主题均匀分布于全部文献，标为背景的主题很可能也是一个研究主题。请把它也当作热点来读；此时占比比区分度更可靠。",
    rank: "排名",
    hotspot: "热点",
    distinctness: "区分度",
    share: "占比",
    strongest_in: "文献数",
    coherence: "一致性",
    topic: "主题",
    background: "背景",
    tiny: "过小",
    details: "各主题详情",
    words: "主题词（按得分）",
    typical: "代表性文献",
    none: "无",
    to_ranking: "返回排名",
    corpus: "语料与模型",
    inputs: "输入",
    records: "读入记录",
    dropped: "剔除记录（见 dropped.csv）",
    tokens: "总词次",
    sweeps: "LDA 吉布斯采样轮数",
    seed: "随机种子",
    glossary_title: "指标说明",
    glossary: [
        (
            "背景",
            "在各篇文献中分布最均匀的主题，通常是整个领域的通用词。",
        ),
        (
            "区分度",
            "该主题与背景主题在文献上的分布之间的 JS 散度，取值 0 到 1 比特。",
        ),
        (
            "占比",
            "该主题在各篇文献中的平均权重。文献旁的百分数是它在该文献中的权重。",
        ),
        ("文献数", "以该主题为最强主题的文献篇数。"),
        (
            "过小",
            "以它为最强主题的文献不足 5 篇。这类主题排在其他主题之后。",
        ),
        (
            "词得分",
            "词在该主题中的概率，按它在其他主题中的罕见程度加权。",
        ),
        (
            "一致性",
            "概率最高的 10 个词共同出现的程度（NPMI，取值 −1 到 1）。小于 0 时，该主题可能是混杂的。",
        ),
    ],
};
