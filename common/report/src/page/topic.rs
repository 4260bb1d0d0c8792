//! All that the page says of one topic.

use redian_bibliometrics::{Kind, Leader};
use redian_hotspots::{Burst, Flag, Hotspot, Paper, ScoredWord};

use super::measures::bar;
use super::{Fact, areas, explain};
use crate::Report;
use crate::figures::{curve, sparkline};
use crate::language::say;
use crate::numbers::{fixed, grouped, p_value, percent, percentile, points, span};
use crate::report::recent_slope;

/// The words that stand under a name in the ranking.
const PREVIEW_WORDS: usize = 8;
const PREVIEW_PHRASES: usize = 4;
const NAMED_AUTHORS: usize = 3;
const BURSTS: usize = 8;

pub struct Topic<'a> {
    pub hotspot: &'a Hotspot,
    pub preview: String,
    /// A sentence model's.
    pub preview_phrases: &'a [String],
    pub share: String,
    pub area: Option<String>,
    pub counterpart: Option<&'a Hotspot>,
    /// Each term, and the papers that have it.
    pub terms: Vec<(&'a str, String)>,
    pub has_papers: bool,
    /// To sort by.
    pub slope: String,
    /// Its class and its name.
    pub stage: Option<(String, &'static str)>,
    pub sparkline: String,
    pub curve: String,
    pub curve_note: String,
    pub facts: Vec<Fact>,
    pub cautions: Vec<Caution<'a>>,
    pub words: Vec<Word<'a>>,
    pub probable: Vec<Word<'a>>,
    pub typical: Vec<Reference<'a>>,
    pub most_cited: Vec<Reference<'a>>,
    /// Each term and its years.
    pub bursts: Vec<(&'a str, String)>,
    /// Its leading names of each kind, under a title.
    pub leaders: Vec<(&'static str, &'a [Leader])>,
    pub previous: Option<usize>,
    pub next: Option<usize>,
}

pub struct Caution<'a> {
    pub name: &'static str,
    pub meaning: String,
    pub duplicate: Option<&'a Hotspot>,
}

pub struct Word<'a> {
    pub text: &'a str,
    pub figure: String,
    pub bar: String,
}

pub struct Reference<'a> {
    pub paper: &'a Paper,
    /// Its authors, year and venue.
    pub source: String,
    /// The address of its DOI.
    pub link: Option<String>,
    pub figure: String,
}

/// In the report's order.
pub fn all<'a>(report: &Report<'a>) -> Vec<Topic<'a>> {
    let hotspots = &report.shown;
    let mut bursts: Vec<Vec<&Burst>> = vec![Vec::new(); hotspots.len()];
    for burst in (report.bursts().iter()).filter(|burst| !report.ranking.is_weak(burst)) {
        bursts[report.place(burst.topic)].push(burst);
    }

    let describe = |(place, hotspot): (usize, &'a Hotspot)| {
        let (sparkline, (curve, curve_note)) = match report.has_curves() {
            true => (sparkline(report, hotspot), curve(report, hotspot)),
            false => Default::default(),
        };
        let topic_at = |place: usize| Some(hotspots.get(place)?.topic);

        Topic {
            hotspot,
            preview: Vec::from_iter(hotspot.terms_beyond_name().into_iter().take(PREVIEW_WORDS))
                .join(" · "),
            preview_phrases: &hotspot.phrases[..hotspot.pairs.len().min(PREVIEW_PHRASES)],
            share: percent(hotspot.own_share()),
            area: hotspot.area.map(|area| areas::title(report, area)),
            counterpart: (report.mapping.counterparts.as_ref())
                .and_then(|all| Some(report.hotspot(all.of_topic(hotspot.topic)?))),
            terms: Vec::from_iter(
                hotspot
                    .terms
                    .iter()
                    .map(|term| (term.word.as_str(), grouped(term.documents))),
            ),
            has_papers: hotspot.documents > 0,
            slope: format!("{:.5e}", recent_slope(hotspot)),
            stage: (hotspot.stage).map(|stage| (stage.to_string(), report.language.stage(stage))),
            sparkline,
            curve,
            curve_note,
            facts: facts(report, hotspot),
            cautions: (hotspot
                .flags()
                .into_iter()
                .map(|flag| caution(report, flag)))
            .collect(),
            words: words(&hotspot.words, |score| fixed(score, 3)),
            probable: words(&hotspot.probable, percent),
            typical: references(report, &hotspot.typical, |paper| percent(paper.weight)),
            most_cited: references(report, &hotspot.most_cited, |paper| {
                grouped(paper.citations.unwrap_or(0).into())
            }),
            bursts: (bursts[report.place(hotspot.topic)].iter().take(BURSTS))
                .map(|&burst| (report.ranking.spelling(burst), span(burst.start, burst.end)))
                .collect(),
            leaders: leaders(report, hotspot),
            previous: place.checked_sub(1).and_then(topic_at),
            next: topic_at(place + 1),
        }
    };
    hotspots.iter().copied().enumerate().map(describe).collect()
}

fn words(scored: &[ScoredWord], figure: fn(f64) -> String) -> Vec<Word<'_>> {
    let words = scored.iter().map(|word| Word {
        text: &word.word,
        figure: figure(word.score),
        bar: bar(word.score, scored[0].score),
    });
    words.collect()
}

fn references<'a>(
    report: &Report,
    papers: &'a [Paper],
    figure: fn(&Paper) -> String,
) -> Vec<Reference<'a>> {
    let reference = |paper: &'a Paper| {
        let citation = report
            .mapping
            .citations
            .get(&paper.id)
            .cloned()
            .unwrap_or_default();
        let mut authors = citation.authors[..citation.authors.len().min(NAMED_AUTHORS)].join("; ");
        if citation.authors.len() > NAMED_AUTHORS {
            authors.push_str(report.t(" et al.", " 等"));
        }
        let parts = [
            Some(authors),
            paper.year.map(|year| year.to_string()),
            citation.venue,
            Some(paper.id.clone()),
        ];
        Reference {
            paper,
            source: Vec::from_iter(parts.into_iter().flatten().filter(|it| !it.is_empty()))
                .join(" · "),
            link: citation.doi.as_deref().map(doi_address),
            figure: figure(paper),
        }
    };
    papers.iter().map(reference).collect()
}

fn doi_address(doi: &str) -> String {
    let encoded = |byte: u8| match byte.is_ascii_alphanumeric() || b"./-_()".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!(
        "https://doi.org/{}",
        String::from_iter(doi.bytes().map(encoded))
    )
}

fn leaders<'a>(report: &Report<'a>, hotspot: &Hotspot) -> Vec<(&'static str, &'a [Leader])> {
    let kinds = [
        (
            Kind::Author,
            report.t(
                "Leading authors, with their papers in it",
                "主要作者（本主题文献数）",
            ),
        ),
        (
            Kind::Institution,
            report.t("Leading institutions", "主要机构"),
        ),
        (Kind::Venue, report.t("Leading venues", "主要来源出版物")),
        (
            Kind::Reference,
            report.t(
                "Works that it cites far more than the rest do",
                "本主题引用明显多于其他主题的文献",
            ),
        ),
    ];
    let found = &report.mapping.bibliometrics;
    kinds
        .into_iter()
        .filter_map(|(kind, title)| {
            Some((
                title,
                found.table(kind)?.leaders.get(&hotspot.topic)?.as_slice(),
            ))
        })
        .collect()
}

fn caution<'a>(report: &Report<'a>, flag: Flag) -> Caution<'a> {
    let (name, meaning) = explain::flag(report, flag);
    let duplicate = match flag {
        Flag::NearDuplicate(topic) => Some(report.hotspot(topic)),
        _ => None,
    };
    Caution {
        name,
        meaning,
        duplicate,
    }
}

fn facts(report: &Report, hotspot: &Hotspot) -> Vec<Fact> {
    let language = report.language;
    let fact = |name, value, note: &str| Fact {
        name,
        value,
        note: note.to_owned(),
    };
    let heat = (!hotspot.background).then(|| {
        let note = match report.has_two_languages() {
            true => report.t(
                "the hottest in its language has 1",
                "同语种中最热的主题为 1",
            ),
            false => report.t("the hottest has 1", "最热的主题为 1"),
        };
        fact(report.t("Heat", "热度"), fixed(hotspot.heat, 2), note)
    });
    let papers = (!(hotspot.background && report.ranking.reserved_background)).then(|| {
        let note = report.t("with it as their main topic", "以它为主要主题");
        fact(
            report.t("Papers", "文献数"),
            grouped(hotspot.documents),
            note,
        )
    });
    let recent = percent(hotspot.recent_share);
    let whole = match &hotspot.in_language {
        Some(own) => {
            let name = report.language_name(own.is_chinese);
            say!(language, "of the {name} papers", "占{name}文献")
        }
        None => say!(language, "of the text", "占全部文本"),
    };
    let share = fact(
        report.t("Share", "占比"),
        percent(hotspot.own_share()),
        &match hotspot.growth.is_some() {
            true => say!(
                language,
                "{whole}; {recent} lately",
                "{whole}；近期为 {recent}"
            ),
            false => whole,
        },
    );
    let distinctness = fact(
        report.t("Distinctness", "区分度"),
        fixed(hotspot.jsd, 3),
        report.t("from the background, 0 to 1", "相对背景主题，0 到 1"),
    );
    let growth = hotspot.growth.as_ref().map(|growth| {
        let largest = growth.low.abs().max(growth.high.abs());
        let [slope, low, high] =
            [growth.slope, growth.low, growth.high].map(|change| points(change, largest));
        let p = p_value(growth.p);
        let note = say!(
            language,
            "points a year, over all years; 95% interval {low} to {high}; adjusted {p}",
            "百分点/年（整个时期）；95% 置信区间 {low} 至 {high}；校正后 {p}",
        );
        fact(report.t("Growth", "增长率"), slope, &note)
    });
    let average = report.t("percentile; 50 is average", "百分位，50 为平均水平");
    let impact = |name, impact: Option<f64>| Some(fact(name, percentile(impact?), average));
    let coherence = fact(
        report.t("Coherence", "一致性"),
        fixed(hotspot.coherence, 3),
        match hotspot.coherence < 0.0 {
            true => report.t("under 0: likely a mixture", "小于 0：可能是混杂的主题"),
            false => report.t("of its words, −1 to 1", "主题词的共现程度，−1 到 1"),
        },
    );
    let stability = match (hotspot.resample_stability, hotspot.stability) {
        (Some(resampled), Some(seeded)) => {
            let seeded = fixed(seeded, 2);
            let note = say!(
                language,
                "over resampled papers; {seeded} over seeds",
                "文献重抽样之间；随机种子之间为 {seeded}"
            );
            Some((resampled, note))
        }
        (Some(resampled), None) => Some((
            resampled,
            say!(
                language,
                "over resampled papers, 0 to 1",
                "文献重抽样之间，0 到 1"
            ),
        )),
        (None, seeded) => seeded.map(|seeded| {
            (
                seeded,
                say!(
                    language,
                    "over random seeds, 0 to 1",
                    "不同随机种子之间，0 到 1"
                ),
            )
        }),
    };
    let stability = stability
        .map(|(value, note)| fact(report.t("Stability", "稳定性"), fixed(value, 2), &note));
    let all = [
        heat,
        papers,
        Some(share),
        Some(distinctness),
        growth,
        impact(report.t("Citations", "被引"), hotspot.impact),
        impact(report.t("Downloads", "下载"), hotspot.download_impact),
        Some(coherence),
        stability,
    ];
    all.into_iter().flatten().collect()
}
