//! Files that users may take for an export, but that hold no fields to read: what to do instead.

use std::collections::HashMap;

use crate::error::quoted;
use crate::fields::{self, Field};

/// For a well-known binary format.
pub(super) fn foreign_format(head: &[u8], extension: &str) -> Option<&'static str> {
    const ARCHIVES: [&[u8]; 6] = [
        b"Rar!\x1a",
        b"7z\xbc\xaf",
        b"\xfd7zXZ",
        b"\x28\xb5\x2f\xfd",
        b"BZh91AY",
        b"\x1f\x8b",
    ];
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| head.starts_with(mark));
    if starts(&[b"%PDF-"]) {
        Some(
            "a PDF is a paper's full text, which is not read; export the records with their abstracts \
             from the database instead (Refworks from CNKI, plain text from Web of Science, CSV from Scopus, or RIS)",
        )
    } else if starts(&[b"CAJ\0", b"HN\0", b"KDH 2."]) || matches!(extension, "caj" | "kdh" | "nh") {
        Some(
            "a CAJ file is a paper's full text, which is not read; export the records with their abstracts \
             from CNKI instead (导出与分析 > 导出文献 > Refworks)",
        )
    } else if starts(&ARCHIVES) || head.get(257..263) == Some(b"ustar\0") || extension == "tar" {
        Some("of archives only .zip and a single .gz file are read; unpack it and give the folder")
    } else if starts(&[b"{\\rtf"]) {
        Some("an RTF document is not read; save it as plain text")
    } else {
        None
    }
}

/// For an export that is laid out for reading, whose lines would otherwise pass for documents.
pub(super) fn printed_listing(lines: &[&str]) -> Option<&'static str> {
    let first = lines.first()?;
    if first.trim() == "Scopus" && lines.get(1)?.starts_with("EXPORT DATE") {
        Some("Scopus's plain text is not read; export CSV or RIS instead")
    } else if first.starts_with("1. ") && lines.iter().any(|line| line.starts_with("PMID: "))
        || first.starts_with("1: ") && lines.iter().any(|line| line.contains("PMID: "))
    {
        Some(
            "PubMed's Summary and Abstract formats are not read; choose Save > Format: PubMed instead",
        )
    } else if 3 * lines.iter().filter(|line| is_reference(line)).count() >= lines.len()
        && is_reference(first)
    {
        Some(
            "a list of references (GB/T 7714, 查新) is not read; export Refworks or NoteExpress instead",
        )
    } else {
        None
    }
}

/// For records with tags that no reader knows, whose lines would otherwise pass for documents.
pub(super) fn unknown_tags(lines: &[&str]) -> Option<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let unindented = lines.iter().filter(|line| !line.starts_with([' ', '\t']));
    for tag in unindented.clone().filter_map(|line| tag(line)) {
        *counts.entry(tag).or_default() += 1;
    }
    counts.retain(|_, count| *count > 1);
    let is_title = |tag: &str| {
        matches!(tag, "TI" | "T1")
            || fields::known(tag).is_some_and(|slot| slot.field == Field::Title)
    };
    let titles = counts.iter().filter(|(tag, _)| is_title(tag));
    let (records, title) = titles.map(|(&tag, &count)| (count, tag)).max()?;
    // Downloads that were joined repeat their header.
    let is_header = |line: &&&str| {
        let mut others = line.split([',', '\t']).skip(1);
        tag(line) == Some(title) && others.any(|name| name == "AB" || fields::known(name).is_some())
    };
    if 2 * unindented.clone().filter(is_header).count() > records {
        return None;
    }
    // Wrapped abstracts may be most of the lines, but several tags then come once a record.
    let in_step = counts
        .values()
        .filter(|count| count.abs_diff(records) <= records / 4)
        .count();
    let (tagged, all) = (counts.values().sum::<usize>(), unindented.count());
    let is_tagged =
        (counts.len() > 1 && 2 * tagged > all) || (in_step > 3 && 8 * in_step * records > all);
    is_tagged.then(|| {
        format!(
            "its records have tags, such as {}, in a format that is not read; export RIS, CSV or Excel instead",
            quoted(title)
        )
    })
}

/// What a line would be tagged with: a code such as "TI", a label, or all of a short line.
fn tag(line: &str) -> Option<&str> {
    const MAX_TAG_BYTES: usize = 40;
    let is_code = |word: &&str| {
        (2..=4).contains(&word.len())
            && word
                .bytes()
                .all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
    };
    let label = line.split([':', '：', '\t', ',', '=', '-', ']']).next()?;
    let label = label.trim_matches([' ', '"', '[', '*', '#']);
    let code = label.split(' ').next().filter(is_code);
    code.or(Some(label))
        .filter(|tag| tag.len() <= MAX_TAG_BYTES && tag.contains(char::is_alphabetic))
}

/// For text in no known format under an export's name, whose lines are hardly documents.
pub(super) fn mismatched_extension(extension: &str) -> Option<String> {
    let start = match extension {
        "json" | "jsonl" => "a record such as {\"text\": \"…\"}, or a list of such",
        "ris" | "bib" | "nbib" | "enw" | "ciw" | "es5" | "xml" | "xls" | "xlsx" | "parquet" => {
            "records, as it was exported"
        }
        _ => return None,
    };
    Some(format!(
        "no records were found; a .{extension} file must start with {start}. \
         If it is plain text, give it the ending .txt"
    ))
}

/// `[1]作者.题名[J].刊名,2021`.
fn is_reference(line: &str) -> bool {
    let numbered = line
        .strip_prefix('[')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    numbered
        && ["[J]", "[J/OL]", "[D]", "[C]", "[M]", "[N]", "[A]", "[P]"]
            .iter()
            .any(|kind| line.contains(kind))
}
