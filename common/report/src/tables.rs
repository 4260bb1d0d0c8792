//! The columns of each CSV table. Long tables are a header and then any number of blocks of rows.

use redian_hotspots::{Ranking, strongest};
use redian_lda::TopicModel;
use redian_model::DocumentRow;
use redian_records::Dropped;
use redian_text::VocabularyEntry;

use crate::sheet::Sheet;

pub const DOCUMENTS_HEADER: &[u8] =
    b"id,title,year,topic,weight,topic_2,weight_2,topic_3,weight_3\n";
pub const DROPPED_HEADER: &[u8] = b"id,source,reason\n";

fn decimal(value: f64) -> String {
    format!("{value:.6}")
}

pub fn hotspots(ranking: &Ranking) -> Vec<u8> {
    let mut sheet = Sheet::new();
    sheet.row([
        "rank",
        "topic",
        "name",
        "background",
        "jsd",
        "share",
        "words",
        "documents",
        "coherence",
        "flags",
    ]);
    for hotspot in &ranking.hotspots {
        let words: Vec<&str> = hotspot
            .words
            .iter()
            .map(|scored| scored.word.as_str())
            .collect();
        let flags = [
            (hotspot.tiny, "tiny"),
            (hotspot.concentrated, "concentrated"),
        ];
        let flags = flags
            .into_iter()
            .filter_map(|(is_set, flag)| is_set.then_some(flag));
        sheet.row([
            hotspot.rank.to_string(),
            hotspot.topic.to_string(),
            hotspot.name.clone(),
            hotspot.background.to_string(),
            decimal(hotspot.jsd),
            decimal(hotspot.share),
            words.join("; "),
            hotspot.documents.to_string(),
            decimal(hotspot.coherence),
            flags.collect::<Vec<_>>().join("; "),
        ]);
    }
    sheet.into_bytes()
}

/// Each document comes with whether the model knows a word of it. If not, its topics stay empty.
pub fn documents<'a>(
    model: &TopicModel,
    rows: impl Iterator<Item = (&'a DocumentRow, bool)>,
) -> Vec<u8> {
    let mut sheet = Sheet::new();
    for (row, is_known) in rows {
        let topics = if is_known {
            strongest(&model.topic_weights(&row.topics))
        } else {
            [None; 3]
        };
        let topics = topics.map(|topic| {
            topic.map_or_else(Default::default, |(topic, weight)| {
                [topic.to_string(), decimal(weight)]
            })
        });
        let year = row.year.map(|year| year.to_string()).unwrap_or_default();
        sheet.row(
            [&row.id, &row.title, &year]
                .into_iter()
                .chain(topics.as_flattened()),
        );
    }
    sheet.into_bytes()
}

pub fn dropped(records: &[Dropped]) -> Vec<u8> {
    let mut sheet = Sheet::new();
    for record in records {
        sheet.row([&record.id, &record.source, &record.reason]);
    }
    sheet.into_bytes()
}

pub fn vocabulary(entries: &[VocabularyEntry]) -> Vec<u8> {
    let mut sheet = Sheet::new();
    sheet.row(["word", "count", "documents", "origin", "cut", "forms"]);
    for entry in entries {
        sheet.row([
            entry.word.clone(),
            entry.count.to_string(),
            entry.documents.to_string(),
            entry.origin.to_string(),
            entry.cut.map(|cut| cut.to_string()).unwrap_or_default(),
            entry.forms.join("; "),
        ]);
    }
    sheet.into_bytes()
}
