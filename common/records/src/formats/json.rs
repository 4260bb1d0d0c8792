//! JSON Lines, and JSON documents: an array of records, or an API's page that holds one.

use std::io::BufRead;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::object;
use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::{Step, Stop};
use crate::fields::{self, Columns, Field};
use crate::limits::{MAX_NESTING, check_nesting, check_record_size};
use crate::source::Lines;

/// The keys under which a page keeps its records.
const LISTS: [&str; 9] = [
    "results",
    "records",
    "data",
    "items",
    "papers",
    "works",
    "articles",
    "documents",
    "rows",
];
/// A file whose first records all lack a text key is taken to have none.
const RECORDS_WITHOUT_TEXT: usize = 1000;

enum Entry {
    Record(Box<RecordBuilder>),
    Broken(String),
    CutOff,
}

/// Holds entries back until one shows that the file has text at all.
#[derive(Default)]
struct Entries {
    has_text: bool,
    first_keys: Option<Vec<String>>,
    /// Whether the only entry so far looks like a whole table, saved column by column.
    is_by_column: bool,
    waiting: Vec<(Place, Entry)>,
    /// Records so far that had no line to themselves.
    number: u64,
}

impl Entries {
    fn numbered(&mut self, line: u64) -> Place {
        self.number += 1;
        Place::Numbered {
            number: self.number,
            line,
        }
    }

    fn push_value(&mut self, place: Place, value: Value, out: &mut Collector) -> Step {
        let entry = match value {
            Value::Object(object) => {
                if self.first_keys.is_none() {
                    self.is_by_column = self.waiting.is_empty() && is_by_column(&object);
                    out.columns
                        .note_header(self.first_keys.insert(object.keys().cloned().collect()));
                }
                self.has_text =
                    self.has_text || object.keys().any(|key| is_text_key(key, out.columns));
                let builder = object::build(object, out.columns);
                self.has_text |= builder.has(Field::Text)
                    || builder.has(Field::Abstract)
                    || builder.has(Field::Title);
                Entry::Record(Box::new(builder))
            }
            _ => Entry::Broken("not a JSON object; write each record as {\"text\": \"…\"}".into()),
        };
        self.push(place, entry, out)
    }

    fn push(&mut self, place: Place, entry: Entry, out: &mut Collector) -> Step {
        self.waiting.push((place, entry));
        self.is_by_column &= self.waiting.len() == 1;
        if (self.has_text && !self.is_by_column) || self.waiting.len() == RECORDS_WITHOUT_TEXT {
            self.flush(out)
        } else {
            Ok(())
        }
    }

    fn flush(&mut self, out: &mut Collector) -> Step {
        if self.is_by_column {
            let reason = "JSON that holds a table by its columns or row numbers is not read; \
                          write a list of records (in pandas, with orient=\"records\")";
            return Err(Stop::Unusable(reason.into()));
        }
        if let (false, Some(keys)) = (self.has_text, &self.first_keys) {
            return Err(Stop::Unusable(fields::no_text_column(keys)));
        }
        self.waiting
            .drain(..)
            .try_for_each(|(place, entry)| match entry {
                Entry::Record(builder) => out.record(place, *builder),
                Entry::Broken(reason) => out.broken(place, &reason),
                Entry::CutOff => out.cut_off(place),
            })
    }
}

/// Lists of one length, or what pandas writes unless told otherwise: objects keyed by row number.
fn is_by_column(object: &Map<String, Value>) -> bool {
    let is_numbered = |object: &Map<String, Value>| {
        !object.is_empty() && object.keys().all(|key| key.parse::<u64>().is_ok())
    };
    let rows = |value: &Value| match value {
        Value::Array(items) if items.len() > 1 && object.len() > 1 => Some(items.len()),
        Value::Object(cells) if is_numbered(cells) => Some(cells.len()),
        _ => None,
    };
    let first = object.values().next().and_then(rows);
    is_numbered(object) || (first.is_some() && object.values().all(|value| rows(value) == first))
}

fn is_text_key(key: &str, columns: &Columns) -> bool {
    columns
        .slot(key)
        .is_some_and(|slot| slot.field.is_prose() || slot.field == Field::Keywords)
}

fn parse(json: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(json).or_else(|error| {
        let mended = without_nan(json);
        (serde_json::from_slice(&mended).ok())
            .or_else(|| by_member(&mended))
            .ok_or(error)
    })
}

/// serde_json stops one level short of our limit, so the outermost level is taken apart here.
fn by_member(json: &[u8]) -> Option<Value> {
    fn value<T: DeserializeOwned>(json: &[u8]) -> Option<(T, &[u8])> {
        let mut values = serde_json::Deserializer::from_slice(json).into_iter();
        let value = values.next()?.ok()?;
        Some((value, json[values.byte_offset()..].trim_ascii()))
    }
    let (mut object, mut rest) = (Map::new(), json.trim_ascii().strip_prefix(b"{")?);
    loop {
        let (key, after) = value(rest)?;
        let (member, after) = value(after.strip_prefix(b":")?)?;
        object.insert(key, member);
        if after == b"}" {
            return Some(object.into());
        }
        rest = after.strip_prefix(b",")?;
    }
}

/// Python writes a missing number as NaN, which is not JSON.
fn without_nan(mut json: &[u8]) -> Vec<u8> {
    let (mut mended, mut strings) = (Vec::with_capacity(json.len()), Strings::default());
    while let Some((&byte, mut rest)) = json.split_first() {
        let word = || {
            [&b"NaN"[..], b"Infinity", b"-Infinity"]
                .into_iter()
                .find_map(|word| json.strip_prefix(word))
        };
        if !strings.holds(byte)
            && let Some(after) = word()
        {
            mended.extend(b"null");
            rest = after;
        } else {
            mended.push(byte);
        }
        json = rest;
    }
    mended
}

fn broken(error: &serde_json::Error) -> Entry {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Entry::Broken(match cause {
        "recursion limit exceeded" => {
            format!("nested deeper than the limit of {MAX_NESTING} levels")
        }
        _ => format!("not valid JSON: {cause}"),
    })
}

pub(super) fn read_lines(mut lines: Lines, out: &mut Collector) -> Step {
    let mut entries = Entries::default();
    while let Some(line) = lines.next()? {
        let (place, json) = (
            Place::Line(line.number),
            line.text.trim().trim_end_matches(','),
        );
        if json.is_empty() {
            continue;
        }
        match parse(json.as_bytes()) {
            Ok(mut value) => match take_list(&mut value, out.columns) {
                Some(records) => records.into_iter().try_for_each(|record| {
                    let place = entries.numbered(line.number);
                    entries.push_value(place, record, out)
                })?,
                None => entries.push_value(place, value, out)?,
            },
            Err(error) if error.is_eof() && !line.ended => {
                entries.push(place, Entry::CutOff, out)?
            }
            Err(error) => entries.push(place, broken(&error), out)?,
        }
    }
    entries.flush(out)
}

/// The records of a page.
fn take_list(page: &mut Value, columns: &Columns) -> Option<Vec<Value>> {
    let page = page.as_object_mut()?;
    let is_list = |value: &Value| {
        value
            .as_array()
            .is_some_and(|items| items.iter().all(Value::is_object))
    };
    let may_be_page =
        page.contains_key("message") || LISTS.iter().any(|key| page.contains_key(*key));
    if !may_be_page || page.keys().any(|key| is_text_key(key, columns)) {
        return None;
    }
    match LISTS
        .iter()
        .find(|key| page.get(**key).is_some_and(is_list))
    {
        Some(key) => page.get_mut(*key)?.as_array_mut().map(std::mem::take),
        // Crossref wraps its page in a message.
        None => take_list(page.get_mut("message")?, columns),
    }
}

/// Follows which bytes are inside strings.
#[derive(Default)]
struct Strings {
    inside: bool,
    escaped: bool,
}

impl Strings {
    /// Whether this next byte belongs to a string. No string outlasts its line.
    fn holds(&mut self, byte: u8) -> bool {
        let was_inside = self.inside;
        self.inside = byte != b'\n' && was_inside != (byte == b'"' && !self.escaped);
        self.escaped = was_inside && byte == b'\\' && !self.escaped;
        was_inside || self.inside
    }
}

/// Cuts a document into its records, so that each is parsed alone and a broken one costs no other.
#[derive(Default)]
struct Scanner {
    entries: Entries,
    strings: Strings,
    /// The brackets that are open.
    open: Vec<u8>,
    /// How many of them enclose the list of records, while inside it.
    list_depth: Option<usize>,
    /// The text of the record being read, and its first line.
    record: Vec<u8>,
    first_line: u64,
    line: u64,
    /// The last byte that was not white space, and the last string.
    previous: u8,
    string: Vec<u8>,
    /// Whether the outermost object has a text key, which makes it a record and not a page.
    is_record: bool,
    /// Whether it was a page, whose remainder is of no interest.
    after_list: bool,
}

impl Scanner {
    fn feed(&mut self, byte: u8, out: &mut Collector) -> Step {
        let starts_string = !self.strings.inside;
        if self.strings.holds(byte) {
            if self.list_depth.is_none() {
                if starts_string {
                    self.string.clear();
                }
                if byte != b'"' && self.string.len() <= fields::MAX_NAME_BYTES {
                    self.string.push(byte);
                }
            }
            self.keep(byte)?;
        } else {
            self.structure(byte, out)?;
        }
        if !byte.is_ascii_whitespace() {
            self.previous = byte;
        }
        self.line += u64::from(byte == b'\n');
        Ok(())
    }

    fn structure(&mut self, byte: u8, out: &mut Collector) -> Step {
        let base = self.list_depth.unwrap_or(0);
        let depth = self.open.len();
        match byte {
            b'[' if self.list_depth.is_none() && self.opens_list() => {
                self.record.clear();
                self.open.push(byte);
                self.list_depth = Some(depth + 1);
            }
            // A list where a key belongs is damage, and must not take in the records after it.
            b'[' if self.open.last() == Some(&b'{') && self.previous != b':' => self.keep(byte)?,
            b'{' | b'[' => {
                // An object where a key belongs: the record before it was not closed.
                if byte == b'{'
                    && depth == base + 1
                    && self.open.last() == Some(&b'{')
                    && self.previous != b':'
                {
                    self.end_record(out)?;
                    self.open.pop();
                }
                if byte == b'{' && depth == base {
                    self.end_record(out)?;
                }
                self.open.push(byte);
                check_nesting(self.open.len(), self.line)?;
                self.keep(byte)?;
            }
            b']' if depth == base && self.list_depth.is_some() => {
                self.end_record(out)?;
                self.open.pop();
                self.list_depth = None;
                self.after_list = !self.open.is_empty();
            }
            b'}' | b']' if depth > base => {
                self.keep(byte)?;
                // A brace also closes the lists that were left open inside its object.
                let opener = if byte == b'}' { b'{' } else { b'[' };
                let inner = self.open[base..].iter().rposition(|&open| open == opener);
                self.open
                    .truncate(inner.map_or(depth, |inner| base + inner));
                if self.open.len() == base {
                    self.end_record(out)?;
                    (self.is_record, self.after_list) = (false, false);
                }
            }
            b',' if depth == base && self.previous != b'"' => self.end_record(out)?,
            b':' if depth == 1 && self.list_depth.is_none() => {
                self.is_record |= is_text_key(&String::from_utf8_lossy(&self.string), out.columns);
                self.keep(byte)?;
            }
            _ => self.keep(byte)?,
        }
        Ok(())
    }

    fn opens_list(&self) -> bool {
        let is_page_key =
            self.previous == b':' && LISTS.iter().any(|key| key.as_bytes() == self.string);
        self.open.is_empty() || (is_page_key && !self.is_record && !self.open.contains(&b'['))
    }

    fn keep(&mut self, byte: u8) -> Step {
        if self.after_list || (self.record.is_empty() && byte.is_ascii_whitespace()) {
            return Ok(());
        }
        if self.record.is_empty() {
            self.first_line = self.line;
        }
        self.record.push(byte);
        check_record_size(self.record.len(), self.first_line)
    }

    fn end_record(&mut self, out: &mut Collector) -> Step {
        if self.record.is_empty() {
            return Ok(());
        }
        let (place, parsed) = (self.entries.numbered(self.first_line), parse(&self.record));
        self.record.clear();
        match parsed {
            Ok(value) => self.entries.push_value(place, value, out),
            Err(error) => self.entries.push(place, broken(&error), out),
        }
    }
}

pub(super) fn read_document(mut text: Box<dyn BufRead>, out: &mut Collector) -> Step {
    let mut scanner = Scanner {
        line: 1,
        ..Scanner::default()
    };
    loop {
        let bytes = text.fill_buf()?;
        if bytes.is_empty() {
            break;
        }
        bytes.iter().try_for_each(|&byte| scanner.feed(byte, out))?;
        let length = bytes.len();
        text.consume(length);
    }
    if scanner.open.is_empty() {
        scanner.end_record(out)?;
    } else if scanner.record.is_empty() {
        out.damaged("the file is cut off after its last whole record; download it again")?;
    } else {
        let place = scanner.entries.numbered(scanner.first_line);
        scanner.entries.push(place, Entry::CutOff, out)?;
    }
    scanner.entries.flush(out)
}
