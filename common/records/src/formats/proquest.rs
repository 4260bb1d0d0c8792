//! ProQuest's text export: a paragraph for each field, and a rule of underscores between records.

use super::Format;
use crate::builder::RecordBuilder;
use crate::clean::{ends_sentence, is_placeholder};
use crate::collector::{Collector, Place};
use crate::error::Step;
use crate::fields::Field::{
    Abstract, Addresses, Authors, Doi, Id, Keywords, Text, Title, Type, Venue, Year,
};
use crate::fields::{MAX_NAME_BYTES, Slot};
use crate::limits::check_record_size;
use crate::source::Lines;

pub(super) const FORMAT: Format = Format {
    name: "ProQuest text",
    advice: &["ProQuest: Save > Text only or RIS, with \"Citation, abstract & indexing\""],
};

const LABELS: [(&str, Slot); 17] = [
    ("ProQuest document ID", Id.rank(3)),
    ("Title", Title.rank(1)),
    ("Abstract", Abstract.rank(1)),
    ("Abstract (summary)", Abstract.rank(2)),
    ("Abstract (English)", Abstract.rank(2)),
    ("Full text", Text.rank(1)),
    ("Identifier / keyword", Keywords.rank(1)),
    ("Subject", Keywords.rank(3)),
    ("Publication year", Year.rank(1)),
    ("Publication date", Year.rank(2)),
    ("Degree date", Year.rank(3)),
    ("DOI", Doi.rank(1)),
    ("Author", Authors.rank(1)),
    ("Author affiliation", Addresses.rank(1)),
    ("University/institution", Addresses.rank(2)),
    ("Publication title", Venue.rank(1)),
    ("Document type", Type.rank(1)),
];

pub(super) fn detect(lines: &[&str]) -> bool {
    let names_itself = |line: &&str| {
        line.starts_with("ProQuest document ID:")
            || line.trim() == "Report Information from ProQuest"
    };
    lines.iter().any(|line| is_rule(line)) && lines.iter().any(names_itself)
}

fn is_rule(line: &str) -> bool {
    line.starts_with("____________________") && line.trim_matches(['_', ' ']).is_empty()
}

/// What stands between two rules.
#[derive(Default)]
struct Section {
    line: u64,
    bytes: usize,
    /// The first paragraph, which is the title.
    heading: Option<String>,
    fields: Vec<(Slot, String)>,
    /// Whether further lines belong to the last of the fields.
    in_field: bool,
}

impl Section {
    fn line(&mut self, text: &str, opens_paragraph: bool, out: &Collector) {
        let labelled = text.split_once(':').filter(|(label, _)| is_label(label));
        let known = labelled.and_then(|(label, value)| {
            let listed = || Some(LABELS.iter().find(|(known, _)| *known == label)?.1);
            Some((out.columns.chosen(label).or_else(listed)?, value.trim()))
        });
        // Within a paragraph, "Results:" is part of the abstract.
        if let Some((slot, value)) = known.filter(|_| opens_paragraph || !self.in_field) {
            self.fields.push((slot, value.to_owned()));
            self.in_field = true;
        } else if self.fields.is_empty() && !is_numbering(text) {
            self.heading.get_or_insert_with(|| text.to_owned());
        } else if opens_paragraph && labelled.is_some() {
            self.in_field = false;
        } else if let Some((_, value)) = self.fields.last_mut().filter(|_| self.in_field) {
            value.push('\n');
            value.push_str(text);
        }
    }

    /// The cover, the contents and the contact page have no field, and are no records.
    fn end(self, number: &mut u64, out: &mut Collector) -> Step {
        if self.fields.is_empty() {
            return Ok(());
        }
        let mut builder = RecordBuilder::default();
        builder.set(Title.rank(2), self.heading.unwrap_or_default());
        for (slot, value) in self.fields {
            if slot.field != Text || !is_placeholder(&value) {
                builder.set(slot, value);
            }
        }
        *number += 1;
        let (number, line) = (*number, self.line);
        out.record(Place::Numbered { number, line }, builder)
    }
}

fn is_label(text: &str) -> bool {
    text.len() <= MAX_NAME_BYTES && text.split(' ').count() <= 5
}

/// "Document 2 of 30".
fn is_numbering(line: &str) -> bool {
    let numbers = line
        .strip_prefix("Document ")
        .and_then(|rest| rest.split_once(" of "));
    numbers.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

pub(super) fn read(mut lines: Lines, out: &mut Collector) -> Step {
    let (mut section, mut number) = (Section::default(), 0);
    let (mut opens_paragraph, mut ends_abruptly) = (true, false);
    while let Some(line) = lines.next()? {
        let text = line.text.trim();
        if is_rule(text) {
            std::mem::take(&mut section).end(&mut number, out)?;
        } else if !text.is_empty() {
            if section.bytes == 0 {
                section.line = line.number;
            }
            section.bytes += text.len();
            check_record_size(section.bytes, section.line)?;
            section.line(text, opens_paragraph, out);
        }
        opens_paragraph = text.is_empty();
        ends_abruptly = !line.ended && !text.ends_with(ends_sentence);
    }
    if ends_abruptly
        && section
            .fields
            .last()
            .is_some_and(|(slot, _)| slot.field.is_prose())
    {
        out.may_be_cut_off(section.line)?;
    }
    section.end(&mut number, out)
}
