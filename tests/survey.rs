//! Invented papers whose themes, authors, venues and references are known.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use crate::harness::Scratch;
use crate::planted::Random;

pub const THEMES: u64 = 5;
pub const SURNAMES: [&str; 6] = ["Adler", "Brook", "Cole", "Dunn", "Eng", "Frost"];
const COUNTRIES: [&str; 3] = ["China", "France", "Brazil"];

/// Three fifths of its words are of these themes. Its id starts with the first, as in `t3-17`.
pub fn paper(number: u64, themes: &[u64], year: u64) -> Value {
    let (mut random, theme) = (Random(number << 20), themes[0]);
    let words = Vec::from_iter((0..50).map(|_| match random.below(5) {
        0 | 1 => format!("common{}", random.word(60)),
        _ => {
            let theme = themes[random.below(themes.len() as u64) as usize];
            format!("theme{theme}word{}", random.word(30))
        }
    }));
    let surname = SURNAMES[theme as usize % SURNAMES.len()];
    let mut several = |count, name: &dyn Fn(u64) -> String| {
        Vec::from_iter((0..count).map(|_| name(random.word(6))))
    };
    json!({
        "id": format!("t{theme}-{number}"),
        "title": words[..8].join(" "),
        "abstract": words[8..].join(" "),
        "year": year,
        "keywords": several(3, &|n| format!("theme{theme}word{n}")),
        "authors": several(3, &|n| format!("{surname}, {}", ["Ann", "Ben", "Cy", "Di", "Ed", "Flo"][n as usize])),
        "institutions": several(2, &|n| format!("{surname} University {}", n / 2)),
        "countries": several(2, &|n| COUNTRIES[n as usize / 2].into()),
        "references": several(4, &|n| format!("{surname} A, {}, J INVENT, V{theme}, P{n}", 1990 + n)),
        "venue": format!("Journal of Theme {theme}"),
        "citations": number % 7,
    })
}

/// Of each theme in turn, over 2011 to 2022.
pub fn papers(numbers: Range<u64>) -> Vec<Value> {
    Vec::from_iter(numbers.map(|number| paper(number, &[number % THEMES], 2011 + number % 12)))
}

pub fn lines(papers: &[Value]) -> String {
    String::from_iter(papers.iter().map(|paper| format!("{paper}\n")))
}

impl Scratch {
    /// With 200 such papers as `survey.jsonl`, and a RUN of them in `run`.
    pub fn with_survey() -> Self {
        let scratch = Self::new();
        scratch.write("survey.jsonl", lines(&papers(0..200)));
        scratch.ok("mine survey.jsonl --topics 6 --resamples 0 --out run");
        scratch
    }

    /// Each shown paper's topic, by its id.
    pub fn topics(&self, run: &str) -> BTreeMap<String, String> {
        let rows = self.table(&format!("{run}/documents.csv")).into_iter();
        rows.map(|row| (row["id"].clone(), row["topic"].clone()))
            .collect()
    }

    /// The topic that has most papers of a planted theme.
    pub fn topic_of(&self, run: &str, theme: u64) -> String {
        let mut counts = BTreeMap::<_, u32>::new();
        for (id, topic) in self.topics(run) {
            *counts.entry(topic).or_default() += u32::from(id.starts_with(&format!("t{theme}-")));
        }
        counts.into_iter().max_by_key(|it| it.1).unwrap().0
    }

    /// By topic.
    pub fn names(&self, run: &str) -> BTreeMap<String, String> {
        let rows = self.table(&format!("{run}/hotspots.csv")).into_iter();
        rows.map(|row| (row["topic"].clone(), row["name"].clone()))
            .collect()
    }
}
