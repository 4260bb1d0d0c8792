//! BibTeX, an entry at a time, so that a broken entry costs no other.

use std::collections::{HashMap, HashSet};

use super::crossref::Crossrefs;
use super::dialects::NOTE;
use super::tagged::cited_in_note;
use super::{SAMPLE_LINES, tex};
use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::{Step, Stop};
use crate::fields::{self, Field, Slot};
use crate::limits::{MAX_RECORD_BYTES, check_record_size};
use crate::source::Lines;

/// An abbreviation is a journal's name or the like; chains of longer ones could fill the memory.
const MAX_ABBREVIATION_BYTES: usize = 1000;

/// The type of the entry that `text` starts with, its closing bracket and what follows the opening one.
fn opening(text: &str) -> Option<(&str, char, &str)> {
    let text = text.trim_start().strip_prefix('@')?;
    let (kind, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let rest = rest.trim_start_matches(' ');
    let close = if rest.starts_with('{') { '}' } else { ')' };
    Some((kind, close, rest.strip_prefix(['{', '('])?)).filter(|_| !kind.is_empty())
}

pub(super) fn detect(lines: &[&str], extension: &str) -> bool {
    let uncommented = lines.iter().filter(|line| !line.starts_with('%'));
    let sets_title = |line: &&str| {
        line.split('=')
            .rev()
            .skip(1)
            .any(|before| before.trim_end().to_ascii_lowercase().ends_with("title"))
    };
    // Abbreviations or comments may fill the whole sample.
    let abbreviates =
        |line: &&str| opening(line).is_some_and(|(kind, ..)| kind.eq_ignore_ascii_case("string"));
    let is_all_comments = lines.len() == SAMPLE_LINES && uncommented.clone().next().is_none();
    (is_all_comments && extension == "bib")
        || (uncommented.take(20).any(|line| opening(line).is_some())
            && lines
                .iter()
                .any(|line| sets_title(line) || abbreviates(line)))
}

#[derive(Default)]
struct Reader {
    abbreviations: HashMap<String, String>,
    number: u64,
    entries: Crossrefs,
}

pub(super) fn read(lines: Lines, out: &mut Collector) -> Step {
    let mut reader = Reader::default();
    match read_entries(lines, &mut reader, out) {
        // The entries before the damage stand.
        outcome @ (Ok(()) | Err(Stop::Io(_))) => reader.entries.finish(out).and(outcome),
        Err(stop) => Err(stop),
    }
}

fn read_entries(mut lines: Lines, reader: &mut Reader, out: &mut Collector) -> Step {
    // From one line that opens an entry up to the next.
    let (mut chunk, mut first_line) = (String::new(), 1);
    while let Some(line) = lines.next()? {
        // A wrapped abstract may go on with "@name (see".
        let opens = opening(line.text)
            .is_some_and(|(_, close, _)| close == '}' || line.text.starts_with('@'));
        if opens || (line.text.starts_with('@') && !line.ended) {
            reader.read_chunk(&chunk, first_line, false, out)?;
            chunk.clear();
            first_line = line.number;
        }
        chunk.push_str(line.text);
        chunk.push('\n');
        check_record_size(chunk.len(), first_line)?;
    }
    reader.read_chunk(&chunk, first_line, true, out)
}

impl Reader {
    fn read_chunk(
        &mut self,
        mut chunk: &str,
        mut line: u64,
        is_last: bool,
        out: &mut Collector,
    ) -> Step {
        loop {
            let Some((kind, close, body)) = opening(chunk) else {
                let place = |reader: &mut Self| reader.place(line);
                return if is_last && chunk.starts_with('@') {
                    out.cut_off(place(self))
                } else if chunk.lines().any(|line| {
                    line.split_once('=')
                        .is_some_and(|(name, _)| is_text_field(name))
                }) {
                    out.broken(
                        place(self),
                        "fields outside any entry; check the @ line and the braces above them",
                    )
                } else {
                    Ok(())
                };
            };
            let kind = kind.to_ascii_lowercase();
            if kind == "comment" || kind == "preamble" {
                return Ok(());
            }
            let (key, body) = split_key(body);
            let Some((fields, rest)) = self.fields(body, close) else {
                let place = self.place(line);
                let closed = chunk.trim_end().ends_with(&format!("\n{close}"));
                return if is_last && !closed {
                    out.cut_off(place)
                } else {
                    out.broken(
                        place,
                        "the entry's braces or quotation marks do not pair up",
                    )
                };
            };
            if kind == "string" {
                self.abbreviations.extend(
                    fields
                        .into_iter()
                        .filter(|(_, value)| value.len() <= MAX_ABBREVIATION_BYTES),
                );
            } else {
                let place = self.place(line);
                let builder = build(key, &fields, out);
                self.entries.push(place, key, &fields, builder, out)?;
            }
            let rest = skip_gap(rest, true);
            line += chunk[..chunk.len() - rest.len()].matches('\n').count() as u64;
            chunk = rest;
        }
    }

    fn place(&mut self, line: u64) -> Place {
        self.number += 1;
        Place::Numbered {
            number: self.number,
            line,
        }
    }

    /// The entry's names and values, and the text after it.
    fn fields<'a>(
        &self,
        mut text: &'a str,
        close: char,
    ) -> Option<(Vec<(String, String)>, &'a str)> {
        let (mut fields, mut bytes) = (Vec::new(), 0);
        loop {
            text = skip_gap(text, true);
            if let Some(rest) = text.strip_prefix(close) {
                return Some((fields, rest));
            }
            let (name, rest) = text
                .split_once('=')
                .filter(|(name, _)| !name.contains(['{', '}', ',']))?;
            let mut value = String::new();
            text = rest;
            loop {
                let (part, rest) = self.part(skip_gap(text, false), close)?;
                value.push_str(part);
                bytes += part.len();
                if bytes > MAX_RECORD_BYTES {
                    return None;
                }
                text = skip_gap(rest, false);
                let Some(rest) = text.strip_prefix('#') else {
                    break;
                };
                text = rest;
            }
            fields.push((name.trim().to_ascii_lowercase(), value));
        }
    }

    /// A value in braces or quotes, a number or an abbreviation, and the text after it.
    fn part<'s, 'a: 's>(&'s self, text: &'a str, close: char) -> Option<(&'s str, &'a str)> {
        let end = match text.bytes().next()? {
            b'{' => b'}',
            b'"' => b'"',
            _ => {
                let (word, rest) = text.split_at(text.find([',', '#', '%', '\n', close])?);
                let word = word.trim_end();
                return Some((
                    self.abbreviations
                        .get(&word.to_ascii_lowercase())
                        .map_or(word, String::as_str),
                    rest,
                ));
            }
        };
        let (mut depth, mut escaped) = (0usize, false);
        for (at, byte) in text.bytes().enumerate().skip(1) {
            match byte {
                _ if escaped => {}
                _ if byte == end && depth == 0 => return Some((&text[1..at], &text[at + 1..])),
                b'{' => depth += 1,
                b'}' => depth = depth.checked_sub(1)?,
                _ => {}
            }
            escaped = byte == b'\\' && !escaped;
        }
        None
    }
}

/// The text after white space, comments and perhaps commas. Inside a value, % is a per cent sign.
fn skip_gap(mut text: &str, with_commas: bool) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || (with_commas && c == ','));
        match text.strip_prefix('%') {
            Some(comment) => text = comment.split_once('\n').map_or("", |(_, after)| after),
            None => return text,
        }
    }
}

/// An entry's key and its fields. Some exports leave the commas of names or titles in the key.
fn split_key(body: &str) -> (&str, &str) {
    let body = skip_gap(body, false);
    let Some(first) = body
        .find([',', '='])
        .filter(|&at| body[at..].starts_with(','))
    else {
        return ("", body);
    };
    let line = body[first..]
        .split(['=', '\n', '%', '}'])
        .next()
        .unwrap_or_default();
    let end = first + line.rfind(',').unwrap_or(0);
    (&body[..end], &body[end + 1..])
}

fn is_text_field(name: &str) -> bool {
    ["title", "abstract"]
        .iter()
        .any(|field| name.trim().eq_ignore_ascii_case(field))
}

fn slot(name: &str) -> Option<Slot> {
    match name {
        // Scopus keeps its index terms under "keywords".
        "keywords" => Some(Field::Keywords.rank(2)),
        "note" => Some(Field::Citations.rank(NOTE)),
        "usage-count-since-2013" => Some(Field::Downloads.rank(2)),
        // The address is the publisher's.
        "label" | "category" | "pmid" | "address" | "organization" => None,
        _ => fields::known(name),
    }
}

/// Braces keep the "and" of a body's name from parting two authors.
fn names(list: &str) -> Vec<String> {
    let (mut names, mut depth) = (vec![String::new()], 0);
    for word in list.split_whitespace() {
        depth += word.matches('{').count() as i64 - word.matches('}').count() as i64;
        match names.last_mut() {
            Some(name) if word != "and" || depth > 0 => name.extend([word, " "]),
            _ => names.push(String::new()),
        }
    }
    names.iter().map(|name| tex::plain(name)).collect()
}

/// The address in "Doe, Jane; Roe, Kim, Univ Malaga, Spain".
fn after_names<'a>(line: &'a str, authors: &HashSet<String>) -> &'a str {
    let last = line.rsplit("; ").next().unwrap_or(line);
    let mut ends = last.match_indices(", ").take(3);
    ends.find(|&(end, _)| authors.contains(&last[..end]))
        .map_or(line, |(end, _)| &last[end + 2..])
}

fn build(key: &str, fields: &[(String, String)], out: &Collector) -> RecordBuilder {
    let mut builder = RecordBuilder::default();
    builder.set(Field::Id.rank(4), key.to_owned());
    let authors = fields.iter().find(|(name, _)| name == "author");
    let authors = HashSet::from_iter(authors.into_iter().flat_map(|(_, list)| names(list)));
    let subtitle = fields
        .iter()
        .find(|(name, value)| name == "subtitle" && !value.trim().is_empty());
    for (name, value) in fields {
        match out.columns.chosen(name).or_else(|| slot(name)) {
            Some(slot) if slot.rank == NOTE => builder.set(slot, cited_in_note(value).to_owned()),
            Some(slot) if slot.field == Field::Authors => {
                builder.set(slot, names(value).join("\n") + "\n")
            }
            // Web of Science gives one a line, each closed by a full stop.
            Some(slot)
                if slot.field.is_list()
                    && matches!(&**name, "affiliation" | "cited-references") =>
            {
                for line in value.split(".\n").map(tex::plain) {
                    let line = if slot.field == Field::Addresses {
                        after_names(&line, &authors)
                    } else {
                        &line
                    };
                    builder.set(slot, format!("{}\n", line.trim_end_matches('.')));
                }
            }
            Some(_) if name == "source" && value == "Scopus" => {
                builder.set(Field::Database.rank(1), value.clone())
            }
            Some(slot) => builder.set(
                slot,
                match subtitle.filter(|_| name == "title") {
                    Some((_, subtitle)) => tex::plain(&format!("{value}: {subtitle}")),
                    None => tex::plain(value),
                },
            ),
            None => {}
        }
    }
    builder
}
