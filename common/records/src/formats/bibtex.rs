//! BibTeX, an entry at a time, so that a broken entry costs no other.

use std::collections::HashMap;

use super::dialects::NOTE;
use super::tagged::cited_in_note;
use super::tex;
use crate::builder::RecordBuilder;
use crate::collector::{Collector, Place};
use crate::error::Step;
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

pub(super) fn detect(lines: &[&str]) -> bool {
    let uncommented = lines.iter().filter(|line| !line.starts_with('%'));
    let sets_title = |line: &&str| {
        line.split('=')
            .rev()
            .skip(1)
            .any(|before| before.trim_end().to_ascii_lowercase().ends_with("title"))
    };
    uncommented.take(20).any(|line| opening(line).is_some()) && lines.iter().any(sets_title)
}

#[derive(Default)]
struct Reader {
    abbreviations: HashMap<String, String>,
    number: u64,
}

pub(super) fn read(mut lines: Lines, out: &mut Collector) -> Step {
    let mut reader = Reader::default();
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
        if !line.text.starts_with('%') {
            chunk.push_str(line.text);
        }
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
            let (key, body) = body
                .split_once(',')
                .filter(|(key, _)| !key.contains('='))
                .unwrap_or(("", body));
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
                out.record(place, build(key, fields, out))?;
            }
            let rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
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
            text = text.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if let Some(rest) = text.strip_prefix(close) {
                return Some((fields, rest));
            }
            let (name, rest) = text
                .split_once('=')
                .filter(|(name, _)| !name.contains(['{', '}', ',']))?;
            let mut value = String::new();
            text = rest;
            loop {
                let (part, rest) = self.part(text.trim_start(), close)?;
                value.push_str(part);
                bytes += part.len();
                if bytes > MAX_RECORD_BYTES {
                    return None;
                }
                text = rest.trim_start();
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
                let (word, rest) = text.split_at(text.find([',', '#', '\n', close])?);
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
        "label" | "category" | "pmid" => None,
        _ => fields::known(name),
    }
}

fn build(key: &str, fields: Vec<(String, String)>, out: &Collector) -> RecordBuilder {
    let mut builder = RecordBuilder::default();
    builder.set(Field::Id.rank(4), key.to_owned());
    for (name, value) in fields {
        match out.columns.chosen(&name).or_else(|| slot(&name)) {
            Some(slot) if slot.rank == NOTE => builder.set(slot, cited_in_note(&value).to_owned()),
            Some(slot) => builder.set(slot, tex::plain(&value)),
            None => {}
        }
    }
    builder
}
