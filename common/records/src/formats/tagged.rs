//! The one reader of the formats that put a tag before each value.

use std::collections::HashMap;

use super::dialects::{DIALECTS, Dialect, NOTE};
use crate::collector::{Collector, Place};
use crate::draft::Draft;
use crate::error::Step;
use crate::fields::{Field, Slot};
use crate::limits::check_record_size;
use crate::source::{Line, Lines};

/// The dialect of a file that starts with these lines, none of them blank.
pub(super) fn detect(lines: &[&str]) -> Option<&'static Dialect> {
    DIALECTS.into_iter().find(|dialect| {
        let unindented = || {
            lines
                .iter()
                .filter(|line| !line.starts_with(char::is_whitespace))
        };
        let tag = |line: &&'_ str| (dialect.split)(line).is_some();
        let first_lines = unindented().take(60);
        if 3 * first_lines.clone().filter(|line| tag(line)).count() < first_lines.count() {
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
        (names_text && (framed || (distinctive && tags.len() > 1))) || long_first_record
    })
}

struct Entry {
    tag: String,
    slot: Option<Slot>,
    /// Empty if the tag has no slot.
    value: String,
    line: u64,
    after_blank: bool,
}

impl Entry {
    fn is_title(&self) -> bool {
        self.slot == Some(Field::Title.rank(1))
    }
}

struct Reader<'a, 'b> {
    dialect: &'static Dialect,
    out: &'a mut Collector<'b>,
    /// The record being read, the index of its title and its size.
    entries: Vec<Entry>,
    title: Option<usize>,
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
        title: None,
        bytes: 0,
        number: 0,
        after_blank: false,
        ends_records: HashMap::new(),
    };
    let mut ended = true;
    while let Some(line) = lines.next()? {
        ended = line.ended || line.text.trim().is_empty();
        reader.line(&line)?;
    }
    reader.finish(ended)
}

impl Reader<'_, '_> {
    fn line(&mut self, line: &Line) -> Step {
        let is_blank = line.text.chars().all(|c| c.is_whitespace() || c == '-');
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
            None => {
                if let Some(entry) = self.entries.last_mut().filter(|entry| entry.slot.is_some()) {
                    // An indented line was wrapped; any other is a new paragraph or keyword.
                    entry.value.push(if line.text.starts_with(' ') {
                        ' '
                    } else {
                        '\n'
                    });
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
        let repeated = self
            .title
            .filter(|_| entry.is_title())
            .or(first_again.then_some(0));
        if self.dialect.start == Some(&entry.tag) {
            self.end_without_tag(count)?;
        } else if let Some(earlier) = repeated {
            // A record without an opening tag began at the last blank line.
            let blank = if entry.after_blank {
                Some(count)
            } else {
                (earlier + 1..count).rfind(|&index| self.entries[index].after_blank)
            };
            if let Some(start) = blank.or(self.dialect.start.is_none().then_some(count)) {
                self.end_without_tag(start)?;
            } else if earlier + 1 < count {
                self.out.warn_at(
                    entry.line,
                    "a second title in one record is not read; two records may have run together",
                )?;
            }
        }
        if entry.is_title() {
            self.title = Some(self.entries.len());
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

    fn take(&mut self, count: usize) -> Vec<Entry> {
        (self.title, self.bytes) = (None, 0);
        self.entries.drain(..count).collect()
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
        let mut draft = Draft::default();
        draft.keywords_are_listed = self.dialect.lists_keywords;
        for (
            index,
            Entry {
                tag, slot, value, ..
            },
        ) in entries.into_iter().enumerate()
        {
            match slot {
                Some(slot) if slot.rank == NOTE => {
                    draft.set(slot, cited_in_note(&value).to_owned())
                }
                Some(slot) if tag == "MH" => draft.set(slot, major_heading(&value).to_owned()),
                Some(slot) => draft.set(slot, value),
                None => {}
            }
            if self.dialect.end.is_none() {
                *self.ends_records.entry(tag).or_default() |= index + 1 == count;
            }
        }
        self.out.record(place, draft)
    }

    /// Without a closing tag, a cut shows only in a last tag with which no other record ended.
    fn finish(mut self, ended: bool) -> Step {
        let (Some(first), Some(last)) = (self.entries.first(), self.entries.last()) else {
            return Ok(());
        };
        let line = first.line;
        let mid_record = self.ends_records.get(&last.tag) == Some(&false) && !self.after_blank;
        let is_prose = last.slot.is_some_and(|slot| slot.field.is_prose());
        let full_stop = last.value.ends_with(['.', '。', '!', '?', '！', '？']);
        if self.dialect.end.is_some() || (mid_record && !ended && !full_stop) {
            let place = self.place(line);
            return self.out.cut_off(place);
        }
        if mid_record || (!ended && is_prose && !full_stop) {
            self.out
                .warn_at(line, "the last record ends early; the file may be cut off")?;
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

/// A MeSH heading that is starred as a main topic; the others are mostly "Humans" and "Female".
fn major_heading(heading: &str) -> &str {
    let name = heading.split('/').next().unwrap_or_default();
    if heading.contains('*') {
        name.trim_start_matches('*')
    } else {
        ""
    }
}
