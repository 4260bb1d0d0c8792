//! What a reader of a ranking should be warned of.

use std::collections::HashMap;

use redian_analysis::{Analysis, Field, Settings};
use redian_hotspots::{NoTrends, Periods, RankBy, Ranking, Year, overweight_years};

pub fn of(ranking: &Ranking, settings: &Settings) -> Vec<String> {
    let list =
        |years: &[Year]| Vec::from_iter(years.iter().map(|of| of.year.to_string())).join(", ");
    let mut warnings = Vec::new();
    if let Some(order) = settings.order.filter(|&order| order != ranking.order) {
        let why = match (order, ranking.no_trends) {
            (RankBy::Impact, _) => {
                "impact, since there are no counts of citations or downloads to compare"
            }
            (_, Some(NoTrends::NoYears)) => "growth, since no record has a year",
            (_, Some(NoTrends::OneYear)) => "growth, since the records are all of one year",
            _ => "growth, since under 20 records have a year",
        };
        warnings.push(format!("cannot rank by {why}; the order is `distinct`"));
    }
    if settings.periods != Periods::None && ranking.periods.is_empty() {
        warnings.push(match ranking.years.last() {
            None => "--periods has no effect, since no record has a year".to_owned(),
            Some(last) => format!(
                "--periods has no effect, since the papers end in {}",
                last.year
            ),
        });
    }
    if !ranking.stray_years.is_empty() {
        warnings.push(format!(
            "left out of the trends as mistyped, being far from all other years: {}; documents.csv shows the papers",
            list(&ranking.stray_years)
        ));
    }
    let overweight = overweight_years(&ranking.years);
    if ranking.no_trends.is_none() && !overweight.is_empty() {
        warnings.push(format!(
            "growth rests mostly on the few papers of {}; check their years in documents.csv",
            list(&overweight)
        ));
    }
    for hotspot in &ranking.hotspots {
        if hotspot
            .in_language
            .as_ref()
            .is_some_and(|it| it.is_bilingual)
        {
            warnings.push(format!(
                "topic {} was merged from themes of two languages, and is measured in only one; to compare such themes, pair them instead",
                hotspot.topic
            ));
        }
    }
    let mut named = HashMap::new();
    for hotspot in &ranking.hotspots {
        if let Some(other) = named.insert(&hotspot.name, hotspot.topic) {
            warnings.push(format!(
                "topics {other} and {} have the same name, and stay apart in every table and figure",
                hotspot.topic
            ));
        }
    }
    warnings
}

pub fn of_mapping(analysis: &Analysis, settings: &Settings) -> Vec<String> {
    let mapping = &analysis.mapping;
    let mut warnings = Vec::from_iter(
        mapping
            .damage
            .iter()
            .map(|cause| format!("the report lacks all that needs the stored papers: {cause}")),
    );
    for field in settings
        .compare
        .iter()
        .filter(|&&field| mapping.comparisons.iter().all(|it| it.field != field))
    {
        let why = match mapping.has_corpus || matches!(field, Field::Period | Field::Label) {
            true => "the papers do not fall into two groups of five by it",
            false => "it needs the stored papers; run `redian mine` on the original files",
        };
        warnings.push(format!("--compare {field} has no effect, since {why}"));
    }
    for theme in analysis
        .history
        .given
        .iter()
        .filter(|theme| theme.topic.is_none())
    {
        warnings.push(format!(
            "the papers do not support your theme \"{}\": too few have its words, or those that do are not alike; vocabulary.csv lists the words",
            theme.name
        ));
    }
    warnings
}
