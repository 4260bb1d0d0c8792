//! What a reader of a ranking should be warned of.

use std::collections::HashMap;

use redian_hotspots::{Ranking, Year, overweight_years};

pub fn doubts(ranking: &Ranking) -> Vec<String> {
    let list =
        |years: &[Year]| Vec::from_iter(years.iter().map(|of| of.year.to_string())).join(", ");
    let mut doubts = Vec::new();
    if !ranking.stray_years.is_empty() {
        doubts.push(format!(
            "left out of the trends as mistyped, being far from all other years: {}; documents.csv shows the papers",
            list(&ranking.stray_years)
        ));
    }
    let overweight = overweight_years(&ranking.years);
    if ranking.no_trends.is_none() && !overweight.is_empty() {
        doubts.push(format!(
            "growth rests mostly on the few papers of {}; check their years in documents.csv",
            list(&overweight)
        ));
    }
    let mut named = HashMap::new();
    for hotspot in &ranking.hotspots {
        if let Some(other) = named.insert(&hotspot.name, hotspot.topic) {
            doubts.push(format!(
                "topics {other} and {} have the same name, and stay apart in every table and figure",
                hotspot.topic
            ));
        }
    }
    doubts
}
