//! The comparison of two languages' themes, for the page and the draft.

use redian_analysis::{Basis, Pair};
use redian_hotspots::{FIRST_PAPERS, Hotspot, Literature};
use redian_model::layout;

use crate::Report;
use crate::excerpts::Excerpt;
use crate::language::{plural, say};
use crate::numbers::{fixed, grouped, percent, span};

/// A pair, with its Chinese theme first.
pub type Paired<'a> = (&'a Pair, [&'a Hotspot; 2]);

pub fn pairs<'a>(report: &Report<'a>) -> Vec<Paired<'a>> {
    let all = report.mapping.counterparts.iter().flat_map(|it| &it.pairs);
    Vec::from_iter(all.map(|pair| {
        (
            pair,
            [pair.chinese, pair.other].map(|it| report.hotspot(it)),
        )
    }))
}

/// The themes of one language that have no counterpart, in the report's order.
fn unpaired<'a>(report: &Report<'a>, is_chinese: bool) -> Vec<&'a Hotspot> {
    let mut themes = report.themes();
    themes.retain(|it| {
        it.in_language
            .as_ref()
            .is_some_and(|own| own.is_chinese == is_chinese)
            && (report.mapping.counterparts.iter()).all(|all| all.of_topic(it.topic).is_none())
    });
    themes
}

/// The size of each literature, and what was paired. Empty in one language.
pub fn summary(report: &Report) -> Vec<String> {
    let language = report.language;
    let size = |literature: &Literature| {
        let (name, papers) = (
            report.language_name(literature.is_chinese),
            grouped(literature.documents),
        );
        let themes = pairs(report).len() + unpaired(report, literature.is_chinese).len();
        let plural = plural(themes as u64);
        let mut years = literature
            .years
            .iter()
            .filter(|it| it.documents > 0)
            .map(|it| it.year);
        let years = years.next().map_or(String::new(), |first| {
            let span = span(first, years.next_back().unwrap_or(first));
            say!(language, " ({span})", "（{span} 年）")
        });
        say!(
            language,
            "The {papers} {name} papers{years} form {themes} theme{plural}.",
            "{name}文献 {papers} 篇{years}，形成 {themes} 个主题。"
        )
    };
    let mut sentences = Vec::from_iter(report.ranking.literatures.iter().rev().map(size));
    let count = pairs(report).len();
    sentences.extend(report.has_two_languages().then(|| match count {
        0 => say!(
            language,
            "No pair of counterparts was found.",
            "未发现相互对应的主题。"
        ),
        1 => say!(
            language,
            "There is one pair of counterparts: much the same theme in both languages.",
            "其中 1 对为对应主题，即两种语言中大致相同的主题。"
        ),
        _ => say!(
            language,
            "There are {count} pairs of counterparts: much the same theme in both languages.",
            "其中 {count} 对为对应主题，即两种语言中大致相同的主题。"
        ),
    }));
    let basis = report.mapping.counterparts.as_ref().and_then(|it| it.basis);
    sentences.extend((basis == Some(Basis::Words)).then(|| say!(
        language,
        "Without an encoder, themes were paired only by the Latin terms that they share, and by the English titles and keywords of Chinese papers. This is weaker, and misses most pairs.",
        "因未使用句向量模型，仅依据双方共有的西文术语及中文文献的英文题名和关键词配对，效果较弱，会漏掉多数对应主题。"
    )));
    sentences
}

/// How to get better pairs.
pub fn advice(report: &Report) -> &'static str {
    match report.mapping.counterparts.as_ref().and_then(|it| it.basis) {
        Some(Basis::Embeddings) => report.t(
            "Themes were paired by the meaning of their papers and terms. Read each pair before you report it.",
            "对应关系依据文献和特征词的语义，引用前请逐对核对。",
        ),
        Some(_) => report.t(
            "For better pairs, mine again with the encoder for Chinese and English, paraphrase-multilingual-MiniLM-L12-v2 (a download of 480 MB).",
            "如需更好的配对，请使用中英文句向量模型 paraphrase-multilingual-MiniLM-L12-v2（需下载 480 MB）重新运行。",
        ),
        None => report.t(
            "This run has no sound copy of its papers, so themes are paired only by hand.",
            "本次结果未保存完好的文献，只能手动配对。",
        ),
    }
}

/// The sentences of the method.
pub fn method(report: &Report) -> Vec<String> {
    let Some(counterparts) = &report.mapping.counterparts else {
        return Vec::new();
    };
    let measured = report.t(
        "A theme's share, distinctness, heat, growth, stage and impact, and the bursts, were worked out among the documents of its own language, with each document's weights on that language's themes scaled to sum to 1; the hottest theme of each language has heat 1.",
        "各主题的占比、区分度、热度、增长率、阶段、影响力及突现词均在其所属语种的文献内计算，每篇文献在本语种各主题上的权重归一化为 1；两个语种各以最热的主题为 1。",
    );
    let paired = counterparts.basis.map(|basis| {
        let least = fixed(basis.least_similarity(), 2);
        let how = match basis {
            Basis::Embeddings => report.t(
                "a weighted mean of the cosine of their mean embeddings, centred within each language, and of the cosines of their first ten terms, where these were encoded, with the nearest term of the other",
                "两者平均向量（在各语种内去均值）的余弦，与各自前十个特征词（如已编码）同对方最相近特征词的余弦的加权平均",
            ),
            _ => report.t(
                "the cosine of the terms in Latin letters that set each apart, including those of English titles and keywords, of which they had to share three",
                "两者西文特征词（含英文题名和关键词，至少须共有三个）的余弦",
            ),
        };
        say!(
            report.language,
            "Two themes of different languages were counterparts if each was the other's most similar, with a similarity of at least {least}; this was {how}.",
            "不同语种的两个主题若互为最相似且相似度不低于 {least}，即为对应主题；相似度为{how}。"
        )
    });
    [measured.to_owned()].into_iter().chain(paired).collect()
}

fn first_year(hotspot: &Hotspot) -> Option<String> {
    Some(hotspot.in_language.as_ref()?.first_year?.to_string())
}

fn stage(report: &Report, hotspot: &Hotspot) -> Option<String> {
    Some(report.language.stage(hotspot.stage?).to_owned())
}

/// Those of a theme's share, stage and first year.
fn headers(report: &Report) -> [&'static str; 3] {
    [
        report.t("Share", "占比"),
        report.t("Stage", "阶段"),
        report.t("First year", "起始年"),
    ]
}

pub fn side_by_side(report: &Report) -> Option<Excerpt> {
    let [of_share, of_stage, of_year] = headers(report);
    let note = say!(
        report.language,
        "A share is the theme's mean weight in the papers of its language. The first year is that by which it had {FIRST_PAPERS} papers, among those that were downloaded and are shown. † marks a theme to read with care.",
        "占比为主题在本语种文献中的平均权重。起始年为累计达到 {FIRST_PAPERS} 篇的年份，受下载和显示的年份范围影响。† 表示该主题应谨慎解读。"
    );
    Excerpt::new::<Paired>(
        report.t("The same theme in both languages", "两种语言的对应主题"),
        layout::COUNTERPARTS,
        note,
        &pairs(report),
        &[
            (report.language_name(true), false, &|it| {
                Some(report.label(it.1[0]))
            }),
            (of_share, true, &|it| Some(percent(it.1[0].own_share()))),
            (of_stage, true, &|it| stage(report, it.1[0])),
            (of_year, true, &|it| first_year(it.1[0])),
            (report.language_name(false), false, &|it| {
                Some(report.label(it.1[1]))
            }),
            (of_share, true, &|it| Some(percent(it.1[1].own_share()))),
            (of_stage, true, &|it| stage(report, it.1[1])),
            (of_year, true, &|it| first_year(it.1[1])),
            (
                report.t("Similarity", "相似度"),
                true,
                &|(pair, _)| match pair.is_chosen {
                    true => Some(report.t("By hand", "人工指定").into()),
                    false => pair.similarity.map(|it| fixed(it, 2)),
                },
            ),
        ],
    )
}

/// Each language's themes that have no counterpart.
pub fn alone(report: &Report) -> [Option<Excerpt>; 2] {
    let (language, [of_share, of_stage, of_year]) = (report.language, headers(report));
    [true, false].map(|is_chinese| {
        let (name, nearest) = (report.language_name(is_chinese), &report.mapping.counterparts.as_ref()?.nearest);
        Excerpt::new::<&Hotspot>(
            say!(language, "{name} themes without a counterpart", "没有对应主题的{name}主题"),
            layout::HOTSPOTS,
            say!(language, "These may be particular to their language, or lie within a broader theme of the other.", "它们可能为本语种所特有，也可能包含在另一语种更宽泛的主题中。"),
            &unpaired(report, is_chinese),
            &[
                (report.t("Topic", "主题"), false, &|it| Some(report.label(it))),
                (of_share, true, &|it| Some(percent(it.own_share()))),
                (of_stage, true, &|it| stage(report, it)),
                (of_year, true, &|it| first_year(it)),
                (report.t("Perhaps related", "可能相关的主题"), false, &|it| {
                    Some(report.label(report.hotspot(*nearest.get(&it.topic)?)))
                }),
            ],
        )
    })
}
