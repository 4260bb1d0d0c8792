//! Embase's text, and its CSV with a field a row. Both give a label in capitals, then its values.

use super::Format;
use super::delimited::Rows;
use super::table::Fault;
use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::Step;
use crate::fields::{Field, Slot};
use crate::limits::check_record_size;
use crate::source::Lines;

pub(super) const FORMAT: Format = Format {
    name: "Embase",
    advice: &["Embase: Export > RIS or CSV, with Abstract ticked"],
};

const SECOND_LABELS: [&str; 4] = ["AUTHOR NAMES", "SOURCE", "PUBLICATION YEAR", "ABSTRACT"];

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Text,
    /// With its separator.
    Rows(char),
}

pub(super) fn detect(lines: &[&str]) -> Option<Layout> {
    let has_line = |label: &str| lines.iter().any(|line| line.trim_end() == label);
    if has_line("TITLE") && (lines.iter().any(|line| is_numbering(line))) {
        return Some(Layout::Text);
    }
    [',', ';', '\t'].into_iter().find_map(|separator| {
        let has_row = |label: &str| {
            let mut rows = lines.iter().filter_map(|line| line.split_once(separator));
            rows.any(|(first, _)| first.trim_matches('"') == label)
        };
        (has_row("TITLE") && SECOND_LABELS.into_iter().any(has_row))
            .then_some(Layout::Rows(separator))
    })
}

/// "RECORD 12".
fn is_numbering(line: &str) -> bool {
    let number = line.trim_end().strip_prefix("RECORD ");
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

struct OpenRecord {
    place: Place,
    builder: RecordBuilder,
    bytes: usize,
    fault: Option<Fault>,
}

#[derive(Default)]
struct Records {
    open: Option<OpenRecord>,
    number: u64,
}

impl Records {
    fn begin(&mut self, line: u64, out: &mut Collector) -> Step {
        self.end(out)?;
        self.number += 1;
        let number = self.number;
        self.open = Some(OpenRecord {
            place: Place::Numbered { number, line },
            builder: RecordBuilder::default(),
            bytes: 0,
            fault: None,
        });
        Ok(())
    }

    /// The search's query comes before the first record, and is passed over.
    fn value(&mut self, slot: Option<Slot>, value: &str) -> Step {
        let (Some(record), Some(slot)) = (&mut self.open, slot) else {
            return Ok(());
        };
        record.bytes += value.len() + 1;
        record.builder.set(slot, value.to_owned());
        check_record_size(record.bytes, record.place.line())
    }

    fn end(&mut self, out: &mut Collector) -> Step {
        let Some(OpenRecord {
            place,
            builder,
            fault,
            ..
        }) = self.open.take()
        else {
            return Ok(());
        };
        match fault {
            Some(fault) => fault.report(place, out),
            None => out.record(place, builder),
        }
    }
}

pub(super) fn read(lines: Lines, layout: Layout, out: &mut Collector) -> Step {
    let mut records = Records::default();
    match layout {
        Layout::Text => read_text(lines, &mut records, out),
        Layout::Rows(separator) => read_rows(Rows::ragged(lines, separator), &mut records, out),
    }?;
    records.end(out)
}

fn read_text(mut lines: Lines, records: &mut Records, out: &mut Collector) -> Step {
    let (mut slot, mut value) = (None::<Slot>, String::new());
    while let Some(line) = lines.next()? {
        // Values are indented. Where that is lost, a title in capitals still follows its label.
        let awaits_title = value.is_empty() && slot.is_some_and(|slot| slot.field == Field::Title);
        let is_label = line.text.starts_with(|c: char| c.is_ascii_uppercase())
            && !(line.text.trim_start_matches("AiP")).contains(char::is_lowercase)
            && !awaits_title;
        if is_numbering(line.text) || is_label {
            records.value(slot, &std::mem::take(&mut value))?;
            slot = out.columns.slot(line.text.trim());
            if is_numbering(line.text) {
                records.begin(line.number, out)?;
            }
        } else if slot.is_some() && !line.text.trim().is_empty() {
            value.push_str(line.text.trim());
            value.push('\n');
            check_record_size(value.len(), line.number)?;
        }
    }
    records.value(slot, &value)
}

fn read_rows(mut rows: Rows, records: &mut Records, out: &mut Collector) -> Step {
    let mut after_blank = true;
    while let Some(row) = rows.next()? {
        let label = row.cells.first().map_or("", |label| label.trim());
        let slot = out.columns.slot(label);
        let has_title = (records.open.as_ref()).is_some_and(|open| open.builder.has(Field::Title));
        // A record whose first row is broken must not take the record before it along.
        let may_open = slot.is_some() || row.fault.is_some();
        let opens = match label {
            "TITLE" => after_blank || has_title || records.open.is_none(),
            _ => after_blank && may_open,
        };
        if opens {
            records.begin(row.line, out)?;
        }
        if let Some(open) = &mut records.open {
            open.fault = open.fault.or(row.fault);
        }
        for cell in row.cells.iter().skip(1) {
            records.value(slot, cell)?;
        }
        after_blank = label.is_empty() && row.fault.is_none();
    }
    Ok(())
}
