//! A JSON object, or a Parquet row, as a record: our own keys, OpenAlex's, Crossref's and CSL's.

use serde_json::{Map, Value};

use super::dialects::is_title_tag;
use super::table;
use crate::builder::RecordBuilder;
use crate::clean;
use crate::fields::{self, Columns, Field, Slot};

pub(super) const INVERTED_ABSTRACT: &str = "abstract_inverted_index";

/// Where an object that stands for a value keeps it.
const VALUE_KEYS: [&str; 9] = [
    "display_name",
    "keyword",
    "name",
    "text",
    "value",
    "term",
    "date-parts",
    "literal",
    "raw",
];

pub(super) fn build(object: Map<String, Value>, columns: &Columns) -> RecordBuilder {
    let mut builder = RecordBuilder::default();
    for path in columns.dotted() {
        let mut keys = path.split('.');
        let first = keys.next().and_then(|key| object.get(key));
        if let Some(value) = keys.fold(first, |value, key| value?.get(key))
            && let Some(slot) = columns.chosen(path)
        {
            set(&mut builder, slot, value.clone());
        }
    }
    let is_prose = |key: &String| fields::known(key).is_some_and(|slot| slot.field.is_prose());
    let tagged = object.keys().any(|key| is_title_tag(key)) && !object.keys().any(is_prose);
    for (key, value) in object {
        let Some(slot) = table::slot(&key, tagged, columns) else {
            continue;
        };
        set(
            &mut builder,
            slot,
            if key == INVERTED_ABSTRACT {
                uninverted(value).into()
            } else {
                value
            },
        );
    }
    builder
}

fn set(builder: &mut RecordBuilder, slot: Slot, value: Value) {
    match value {
        Value::Array(items) if slot.field == Field::Keywords => {
            builder.keywords_are_listed = true;
            items
                .into_iter()
                .for_each(|item| builder.set(slot, text(item)));
        }
        Value::Array(items) if slot.field.is_list() => {
            items
                .into_iter()
                .for_each(|item| set_item(builder, slot, item));
        }
        // OpenAlex keeps the venue within a location.
        Value::Object(mut location)
            if location.contains_key("source") && slot.field == Field::Venue =>
        {
            builder.set(
                slot,
                location.remove("source").map(text).unwrap_or_default(),
            )
        }
        Value::Array(items) if slot.field.is_detail() => {
            items
                .into_iter()
                .for_each(|item| builder.set(slot, text(item)));
        }
        // A list under "citations" holds the citations themselves.
        Value::Array(_) if slot.field == Field::Citations => {}
        // The point of a number never groups thousands, as that of the text "1.234" may.
        Value::Number(number)
            if matches!(slot.field, Field::Citations | Field::Downloads) && number.is_f64() =>
        {
            builder.set(slot, format!("{:.4}", number.as_f64().unwrap_or_default()))
        }
        value => builder.set(slot, text(value)),
    }
}

/// One author, address or reference. OpenAlex, Crossref and CSL give each as an object.
fn set_item(builder: &mut RecordBuilder, slot: Slot, mut item: Value) {
    let mut take = |key: &str| item.get_mut(key).map(Value::take).unwrap_or_default();
    let parts = match slot.field {
        Field::Authors => {
            let places = [
                ("institutions", Field::Institutions),
                ("affiliation", Field::Addresses),
                ("affiliations", Field::Addresses),
                ("countries", Field::Countries),
            ];
            for (key, field) in places {
                set(builder, field.rank(3), take(key));
            }
            Vec::from(["family", "given", "author"].map(|key| text(take(key))))
        }
        Field::References => {
            let marked = [
                ("", "author"),
                ("", "year"),
                ("", "journal-title"),
                ("V", "volume"),
                ("P", "first-page"),
                ("", "unstructured"),
                ("DOI ", "DOI"),
            ];
            let parts = marked.map(|(mark, key)| (mark, text(take(key))));
            parts
                .iter()
                .filter(|(_, part)| !part.is_empty())
                .map(|(mark, part)| format!("{mark}{part}"))
                .collect()
        }
        _ => Vec::new(),
    };
    let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
    let item = if parts.is_empty() {
        text(item)
    } else {
        parts.join(", ")
    };
    builder.set(slot, clean::one_line(item) + "\n");
}

pub(super) fn text(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Bool(value) => value.to_string(),
        // A column with gaps comes out of pandas as 7.0.
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        Value::Array(items) => items.into_iter().map(text).collect::<Vec<_>>().join(" "),
        Value::Object(mut object) => VALUE_KEYS
            .iter()
            .filter_map(|key| object.remove(*key))
            .map(text)
            .find(|text| !text.trim().is_empty())
            .unwrap_or_default(),
    }
}

/// OpenAlex gives an abstract as each word's positions; tables hold that object as a string.
pub(super) fn uninverted(index: Value) -> String {
    let index = match index {
        Value::String(json) => serde_json::from_str(&json).unwrap_or_default(),
        index => index,
    };
    let mut words = Vec::new();
    for (word, positions) in index.as_object().into_iter().flatten() {
        // No real word is this long, and each position would repeat it.
        if word.len() <= 1000 {
            let positions = positions
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|position| {
                    position
                        .as_u64()
                        .or_else(|| text(position.clone()).parse().ok())
                });
            words.extend(positions.map(|position| (position, word.as_str())));
        }
    }
    words.sort_unstable();
    words
        .into_iter()
        .map(|(_, word)| word)
        .collect::<Vec<_>>()
        .join(" ")
}
