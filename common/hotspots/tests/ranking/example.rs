//! A model of four topics and five words, and documents made up for it.

use std::sync::Arc;

use redian_hotspots::{Hotspot, Ranking};
use redian_lda::{Chain, Documents, Settings, Table, TopicCounts, TopicModel};
use redian_model::{BLOCK_ROWS, Block, DocumentRow, Error, Fitted};
use redian_text::{TextSettings, Tokenizer};
use redian_types::Record;

/// Tokens by topic and word.
pub type Counts = [[usize; 5]; 4];

pub const COUNTS: Counts = [
    [9, 6, 0, 0, 0],
    [9, 0, 6, 1, 0],
    [9, 0, 0, 6, 0],
    [0, 0, 0, 0, 1],
];
pub const WORDS: [&str; 5] = ["study", "coral", "solar", "cell", "rare"];
const ALPHA: [f64; 4] = [0.5, 0.25, 0.125, 0.125];
const BETA: f64 = 0.5;

pub fn model(counts: Counts) -> TopicModel {
    let mut tokens = Vec::new();
    for word in 0..WORDS.len() {
        for (topic, counts) in (0..).zip(counts) {
            tokens.extend(vec![(word as u32, topic); counts[word]]);
        }
    }
    let (words, assignments): (Vec<u32>, Vec<u16>) = tokens.into_iter().unzip();
    let mut documents = Documents::new(0);
    documents.push(&words);
    let chain = Chain::resume(Arc::new(documents), &Settings::new(4), assignments).unwrap();
    TopicModel::new(
        Table::count(&[&chain], WORDS.len(), 4),
        ALPHA.to_vec(),
        BETA,
    )
    .unwrap()
}

pub fn fitted(counts: Counts) -> Fitted {
    let text_settings = TextSettings {
        pretokenized: true,
        ..TextSettings::default()
    };
    // Words are numbered from the commonest.
    let texts = (1..=WORDS.len()).map(|words| Record {
        text: WORDS[..words].join(" "),
        ..Record::default()
    });
    let mut tokenizer = Tokenizer::new(&text_settings).unwrap();
    tokenizer.push(&texts.collect::<Vec<_>>());
    Fitted {
        kind: Default::default(),
        phrases: Vec::new(),
        embedded: None,
        pipeline: tokenizer.learn().unwrap().pipeline,
        vocabulary: Vec::new(),
        model: model(counts),
        text_settings,
        settings: Settings::new(4),
        sweeps: 1,
        coherence: vec![0.0; 4],
        choice: None,
        stability: None,
        terms_by_year: Vec::new(),
    }
}

/// `documents` are expected counts by topic.
pub fn rows(documents: &[[f32; 4]]) -> Vec<DocumentRow> {
    let row = |(number, counts): (usize, &[f32; 4])| {
        let record = Record {
            id: number.to_string(),
            ..Record::default()
        };
        let counts = (0..).zip(*counts).filter(|&(_, count)| count > 0.0);
        DocumentRow::new(&record, TopicCounts(counts.collect()))
    };
    documents.iter().enumerate().map(row).collect()
}

pub fn rank_rows(fitted: &Fitted, rows: &[DocumentRow]) -> Ranking {
    let block = |rows: &[DocumentRow]| {
        let rows = rows.to_vec();
        Ok::<Block<_>, Error>(Box::new(|| Ok(rows)))
    };
    Ranking::new(fitted, || Ok(rows.chunks(BLOCK_ROWS as usize).map(block))).unwrap()
}

pub fn rank(documents: &[[f32; 4]]) -> Ranking {
    rank_rows(&fitted(COUNTS), &rows(documents))
}

pub fn topic(ranking: &Ranking, topic: usize) -> &Hotspot {
    ranking
        .hotspots
        .iter()
        .find(|hotspot| hotspot.topic == topic)
        .unwrap()
}

pub fn order(ranking: &Ranking) -> Vec<usize> {
    ranking
        .hotspots
        .iter()
        .map(|hotspot| hotspot.topic)
        .collect()
}

/// A column of θ.
pub fn weights(documents: &[[f32; 4]], topic: usize) -> Vec<f64> {
    let total = |counts: &[f32; 4]| {
        counts
            .iter()
            .copied()
            .map(f64::from)
            .chain(ALPHA)
            .sum::<f64>()
    };
    documents
        .iter()
        .map(|counts| (f64::from(counts[topic]) + ALPHA[topic]) / total(counts))
        .collect()
}
