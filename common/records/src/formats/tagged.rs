//! The one reader of the formats that put a tag before each value.

use std::borrow::Cow;
use std::collections::HashMap;

use super::dialects::{DIALECTS, Dialect, NOTE, ris_type};
use super::mesh;
use crate::builder::RecordBuilder;
use crate::clean::ends_sentence;
use crate::collector::{Collector, Place};
use crate::error::Step;
use crate::fields::{self, Field, Slot};
use crate::keywords;
use crate::limits::check_record_size;
use crate::source::{Line, Lines};

/// A line as it was before a web page gave it no-break spaces, or Word lengthened its tag's dash.
fn undo_pasting(line: &str) -> Cow<'_, str> {
    let start = &line.as_bytes()[..line.len().min(6)];
    if start.is_ascii() || !line.contains(['\u{a0}', '–']) {
        return line.into();
    }
    let line = line.replace('\u{a0}', " ");
    match line.split_once('–') {
        Some((tag, value)) if tag.len() == 4 && tag.is_ascii() => format!("{tag}-{value}").into(),
        _ => line.into(),
    }
}

/// The dialect of a file that starts with these lines, none of them blank.
pub(super) fn detect(lines: &[&str]) -> Option<&'static Dialect> {
    let lines: Vec<_> = lines.iter().map(|line| undo_pasting(line)).collect();
    let lines: Vec<&str> = lines.iter().map(Cow::as_ref).collect();
    DIALECTS.into_iter().find(|dialect| {
        let unindented = || {
            lines
                .iter()
                .filter(|line| !line.starts_with(char::is_whitespace))
        };
        let tag = |line: &&'_ str| (dialect.split)(line).is_some();
        // A preamble may come before the tags, and a long list of references or keywords after them.
        let is_tagged = |length: usize| {
            let first_lines = unindented().take(length);
            3 * first_lines.clone().filter(|line| tag(line)).count() >= first_lines.count()
        };
        if !is_tagged(15) && !is_tagged(60) {
            return false;
        }
        let tags: Vec<&str> = unindented()
            .filter_map(|line| Some((dialect.split)(line)?.0))
            .collect();
        let names_text = tags
            .iter()
            .any(|tag| dialect.slot(tag).is_some_and(|slot| slot.field.is_prose()));
        let framed = tags
            .iter()
            .any(|tag| dialect.start == Some(tag) || dialect.end == Some(tag));
        // A paper may list a thousand authors before its title.
        let long_first_record = framed && tags.len() > 500 && tags.contains(&"AU");
        // Only the tags of two capitals could be chance, or each other's.
        let distinctive = tags
            .first()
            .is_some_and(|tag| !tag.starts_with(|c: char| c.is_ascii_uppercase()) || tag.len() > 4);
        let varied = tags.iter().any(|tag| *tag != tags[0]);
        (names_text && (framed || (distinctive && varied))) || long_first_record
    })
}

struct Entry {
    /// Empty for text after a blank line: a further paragraph, or a record's damaged first line.
    tag: String,
    slot: Option<Slot>,
    /// Empty if the tag has no slot.
    value: String,
    line: u64,
    after_blank: bool,
}

/// Where one of these comes again after a blank line, the next record has begun.
const SINGLE: [Field; 3] = [Field::Title, Field::Year, Field::Abstract];

impl Entry {
    /// Web of Science indents each further author, address and reference.
    fn lists_by_line(&self, dialect: &Dialect) -> bool {
        match self
            .slot
            .filter(|_| dialect.start == Some("PT"))
            .map(|slot| slot.field)
        {
            Some(Field::Authors) => true,
            Some(Field::Addresses) => self.value.ends_with('.'),
            Some(Field::References) => !self.value.ends_with(" DOI") && !self.value.ends_with(','),
            _ => false,
        }
    }

    fn single(&self) -> Option<usize> {
        SINGLE
            .iter()
            .position(|field| self.slot == Some(field.rank(1)))
    }
}

struct Reader<'a, 'b> {
    dialect: &'static Dialect,
    out: &'a mut Collector<'b>,
    /// The record being read, where its [`SINGLE`] fields are, and its size.
    entries: Vec<Entry>,
    singles: [Option<usize>; SINGLE.len()],
    bytes: usize,
    number: u64,
    after_blank: bool,
    /// The tags of earlier records, and whether one of those ended with it.
    ends_records: HashMap<String, bool>,
}

pub(super) fn read(mut lines: Lines, dialect: &'static Dialect, out: &mut Collector) -> Step {
    let mut reader = Reader {
        dialect,
        out,
        entries: Vec::new(),
        singles: [None; SINGLE.len()],
        bytes: 0,
        number: 0,
        after_blank: false,
        ends_records: HashMap::new(),
    };
    let mut ended = true;
    while let Some(line) = lines.next()? {
        ended = line.ended || line.text.is_empty();
        // A cut in the indent of a wrapped line must not pass for the blank line after a record.
        if ended || !line.text.trim().is_empty() {
            let text = &undo_pasting(line.text);
            reader.line(&Line { text, ..line })?;
        }
    }
    reader.finish(ended)
}

impl Reader<'_, '_> {
    fn line(&mut self, line: &Line) -> Step {
        let is_rule = line.text.starts_with("---") && line.text.trim_matches(['-', ' ']).is_empty();
        let is_blank = is_rule || line.text.trim().is_empty();
        let after_blank = std::mem::replace(&mut self.after_blank, is_blank);
        if is_blank {
            return Ok(());
        }
        match (self.dialect.split)(line.text) {
            Some((tag, _)) if self.dialect.outside.contains(&tag) => {}
            Some((tag, _)) if self.dialect.end == Some(tag) => self.emit(self.entries.len())?,
            Some((tag, value)) => {
                let slot = self
                    .out
                    .columns
                    .chosen(tag)
                    .or_else(|| self.dialect.slot(tag));
                let value = if slot.is_some() { value.trim() } else { "" }.to_owned();
                self.add(Entry {
                    tag: tag.to_owned(),
                    slot,
                    value,
                    line: line.number,
                    after_blank,
                })?;
            }
            // What is left of the next record's first tag.
            None if !line.ended
                && line.text.len() < 24
                && (after_blank || self.entries.is_empty()) =>
            {
                self.end_without_tag(self.entries.len())?;
                let place = self.place(line.number);
                self.out.cut_off(place)?;
            }
            None if after_blank && !self.entries.is_empty() => self.entries.push(Entry {
                tag: String::new(),
                slot: None,
                value: line.text.trim().to_owned(),
                line: line.number,
                after_blank,
            }),
            None => {
                let is_kept = |entry: &&mut Entry| entry.slot.is_some() || entry.tag.is_empty();
                if let Some(entry) = self.entries.last_mut().filter(is_kept) {
                    // An indented line was wrapped; any other is a new paragraph or keyword.
                    let is_wrapped =
                        line.text.starts_with(' ') && !entry.lists_by_line(self.dialect);
                    entry.value.push(if is_wrapped { ' ' } else { '\n' });
                    entry.value.push_str(line.text.trim());
                }
            }
        }
        let Some(first) = self.entries.first() else {
            return Ok(());
        };
        self.bytes += line.text.len();
        check_record_size(self.bytes, first.line)
    }

    fn add(&mut self, entry: Entry) -> Step {
        let count = self.entries.len();
        let first_again = self.dialect.start.is_none()
            && self
                .entries
                .first()
                .is_some_and(|first| first.tag == entry.tag);
        let single = entry.single();
        let repeated = single
            .and_then(|kind| self.singles[kind])
            .or(first_again.then_some(0));
        let is = |field| single.is_some_and(|kind| SINGLE[kind] == field);
        if self.dialect.start == Some(&entry.tag) {
            self.end_without_tag(count)?;
        } else if let Some(earlier) = repeated {
            // A record without an opening tag began at the last blank line.
            let blank = if is(Field::Abstract) && !first_again {
                // The paragraphs of one abstract may each have the tag.
                (earlier + 2..count).rfind(|&index| self.entries[index].tag.is_empty())
            } else if entry.after_blank {
                Some(count)
            } else {
                (earlier + 1..count).rfind(|&index| self.entries[index].after_blank)
            };
            let begins_here = self.dialect.start.is_none() && (is(Field::Title) || first_again);
            if let Some(start) = blank.or(begins_here.then_some(count)) {
                self.end_without_tag(start)?;
            } else if is(Field::Title) && earlier + 1 < count {
                self.out.warn_at(
                    entry.line,
                    "a second title in one record is not read; two records may have run together",
                )?;
            }
        }
        if let Some(kind) = single {
            self.singles[kind] = Some(self.entries.len());
        }
        self.entries.push(entry);
        Ok(())
    }

    /// The first `count` entries are a record, as the next one shows.
    fn end_without_tag(&mut self, count: usize) -> Step {
        match (self.dialect.end, self.entries.first()) {
            (Some(end), Some(first)) => {
                let place = self.place(first.line);
                self.take(count);
                self.out.broken(
                    place,
                    &format!("the record does not end with {end}, so part of it may be missing"),
                )
            }
            _ => self.emit(count),
        }
    }

    /// The first `count` entries, each with its further paragraphs.
    fn take(&mut self, count: usize) -> Vec<Entry> {
        self.bytes = 0;
        self.singles = self.singles.map(|index| index?.checked_sub(count));
        let mut entries: Vec<Entry> = self.entries.drain(..count).collect();
        entries.dedup_by(|next, entry| {
            if next.tag.is_empty() {
                entry.value.push('\n');
                entry.value.push_str(&next.value);
            }
            next.tag.is_empty()
        });
        entries
    }

    fn place(&mut self, line: u64) -> Place {
        self.number += 1;
        Place::Numbered {
            number: self.number,
            line,
        }
    }

    fn emit(&mut self, count: usize) -> Step {
        let entries = self.take(count);
        let Some(first) = entries.first() else {
            return Ok(());
        };
        let place = self.place(first.line);
        if first.tag.is_empty() {
            let warning = "the record's first line has no tag, so a field may be missing";
            self.out.warn_at(first.line, warning)?;
        }
        let mut builder = RecordBuilder::default();
        builder.keywords_are_listed = self.dialect.lists_keywords;
        let is_cssci = entries.iter().any(|entry| entry.tag == "来源篇名");
        if is_cssci {
            builder.set(Field::Database.rank(1), "CSSCI".into());
        }
        let count = entries.len();
        for (index, entry) in entries.into_iter().enumerate() {
            let Entry {
                tag, slot, value, ..
            } = entry;
            // VIP and Wanfang give the journal and the year under one tag.
            if !tag.is_ascii() && matches!(&*fields::fold(&tag), "刊名" | "出处") {
                builder.set(Field::Venue.rank(3), value.clone());
            }
            match slot {
                Some(_) if tag == "N1" && value.starts_with("References:") => builder.set(
                    Field::References.rank(2),
                    value["References:".len()..].replace('\n', " "),
                ),
                Some(slot) if tag == "M3" && slot.field == Field::Doi && !value.contains("10.") => {
                    builder.set(Field::Type.rank(1), value)
                }
                Some(slot) if tag == "TY" => builder.set(slot, ris_type(&value).into()),
                Some(slot) if slot.field == Field::Authors => builder.set(slot, value + "\n"),
                Some(slot) if slot.rank == NOTE => {
                    builder.set(slot, cited_in_note(&value).to_owned())
                }
                Some(slot) if tag == "MH" => builder.set(slot, mesh::major(&value)),
                Some(slot) if tag == "KY" && value.contains('*') => {
                    builder.set(slot, mesh::major(&value))
                }
                Some(slot) if is_cssci && slot.field == Field::Keywords => {
                    builder.set(slot, keywords::slashes_to_semicolons(&value))
                }
                Some(slot) => builder.set(slot, value),
                None => {}
            }
            if self.dialect.end.is_none() {
                *self.ends_records.entry(tag).or_default() |= index + 1 == count;
            }
        }
        self.out.record(place, builder)
    }

    /// Without a closing tag, a cut shows only in a last tag with which no other record ended.
    fn finish(mut self, ended: bool) -> Step {
        self.entries = self.take(self.entries.len());
        let (Some(first), Some(last)) = (self.entries.first(), self.entries.last()) else {
            return Ok(());
        };
        let line = first.line;
        let mid_record = self.ends_records.get(&last.tag) == Some(&false) && !self.after_blank;
        let is_prose = last.slot.is_some_and(|slot| slot.field.is_prose());
        let full_stop = last.value.ends_with(ends_sentence);
        if self.dialect.end.is_some() || (mid_record && !ended && !full_stop) {
            let place = self.place(line);
            return self.out.cut_off(place);
        }
        if mid_record || (!ended && is_prose && !full_stop) {
            self.out.may_be_cut_off(line)?;
        }
        self.emit(self.entries.len())
    }
}

/// The count in Scopus's "Cited By: 12" or Web of Science's "Times Cited in …: 12".
pub(super) fn cited_in_note(note: &str) -> &str {
    let lower = note.to_ascii_lowercase();
    let Some(at) = lower.find("cited by").or_else(|| lower.find("times cited")) else {
        return "";
    };
    let clause = note[at..].split([';', '\n']).next().unwrap_or_default();
    // Older exports say "Cited By (since 1996): 12".
    let count = clause.split_once(':').map_or(clause, |(_, count)| count);
    count
        .split(|c: char| !c.is_ascii_digit())
        .find(|digits| !digits.is_empty())
        .unwrap_or_default()
}
