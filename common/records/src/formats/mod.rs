//! Tells a file's format from its content, and calls its reader.

mod bare_quotes;
mod bibtex;
mod crossref;
mod delimited;
mod dialects;
mod embase;
mod html;
mod json;
mod markup;
mod mesh;
mod object;
mod parquet;
mod parquet_depth;
mod proquest;
mod table;
mod tagged;
mod tex;
mod text;
mod unread;
mod workbook;
mod xml;

pub use delimited::find_separator;

use encoding_rs::Encoding;

use crate::archive::ZIP_MARK;
use crate::collector::Collector;
use crate::error::{Step, Stop};
use crate::inputs::InputFile;
use crate::source::{Lines, Source};

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub name: &'static str,
    /// How to export abstracts from the databases that write it.
    pub advice: &'static [&'static str],
}

const CNKI: &str = "CNKI: 导出与分析 > 导出文献 > Refworks, or 自定义 with 摘要 ticked";
const WANFANG_VIP: &str = "Wanfang, VIP: export as NoteExpress or RefWorks, not as 参考文献";
const WOS: &str =
    "Web of Science: Export > Plain text file, with Record Content set to Full Record";
const SCOPUS: &str = "Scopus: Export > CSV, with Abstract & keywords ticked";
const PUBMED: &str = "PubMed: Save > Format: PubMed (its CSV has no abstracts)";
const OTHER: &str = "Other sources: include the abstract; if its column has another name, add --column abstract=HEADER";

impl Format {
    const fn table(name: &'static str) -> Self {
        Self {
            name,
            advice: &[CNKI, WOS, SCOPUS, PUBMED, OTHER],
        }
    }

    const fn general(name: &'static str) -> Self {
        Self {
            name,
            advice: &[OTHER],
        }
    }
}

/// How many lines that are not blank the format is told from.
const SAMPLE_LINES: usize = 1000;

pub(crate) fn read(
    file: &InputFile,
    source: Source,
    encoding: Option<&'static Encoding>,
    out: &mut Collector,
) -> Step {
    if let Some(reason) = unread::foreign_format(&source.head, &file.extension()) {
        return Err(Stop::Unusable(reason.to_owned()));
    }
    if source.head.starts_with(ZIP_MARK) {
        workbook::read_xlsx(&source.into_memory()?, out)?;
    } else if source.head.starts_with(workbook::COMPOUND_FILE_MARK) {
        workbook::read_xls(&source.into_memory()?, out)?;
    } else if source.head.starts_with(parquet::MARK) {
        parquet::read(file, source, out)?;
    } else {
        let encoding = source.encoding(encoding);
        out.watch_decoding(source.malformed.clone());
        read_text(file, source, encoding, out)?;
    }
    if out.is_file_without_records() {
        return Err(Stop::Unusable(
            "it holds no records; export them again".into(),
        ));
    }
    Ok(())
}

fn read_text(
    file: &InputFile,
    source: Source,
    encoding: &'static Encoding,
    out: &mut Collector,
) -> Step {
    let head = encoding.decode(&source.head).0.into_owned();
    let start = head.trim_start();
    if start.is_empty() && source.complete {
        return Err(Stop::Unusable("the file is empty; export it again".into()));
    }
    if is_binary(start) {
        let reason = "it is neither text nor a format that is read; export RIS, CSV or Excel instead \
                      (for UTF-16 without a byte-order mark, add --encoding utf-16le)";
        return Err(Stop::Unusable(reason.into()));
    }
    let line_end = if head.contains('\n') || !head.contains('\r') {
        '\n'
    } else {
        '\r'
    };
    let sample = head
        .split(line_end)
        .map(|line| line.trim_start_matches('\u{feff}').trim_end_matches('\r'));
    let sample: Vec<&str> = sample
        .filter(|line| !line.trim_start().is_empty())
        .take(SAMPLE_LINES)
        .collect();
    let before = out.lines_before();
    let lines = |source: Source| Lines::new(source.into_pieces(encoding, line_end as u8), before);
    let extension = file.extension();
    let named_a_table = matches!(extension.as_str(), "csv" | "tsv");
    // Tokens that are to be taken as they stand may spell anything, a header included.
    let tokens =
        out.is_verbatim() && extension == "txt" && !sample.iter().any(|line| line.contains('\t'));
    let mut format = |format| out.set_format(format, Some(encoding));

    if is_json_lines(&sample, &extension, source.complete) {
        format(Format::general("JSON Lines"));
        json::read_lines(lines(source), out)
    } else if is_json(start) {
        format(Format::general("JSON"));
        json::read_document(source.into_pieces(encoding, b'\n').text, out)
    } else if is_markup(start) {
        let lower = start.to_ascii_lowercase();
        if lower.contains("<table")
            && !lower.contains("<pubmedarticle")
            && !lower.contains("<![cdata[")
        {
            format(Format::table("HTML or XML spreadsheet"));
            html::read(source.into_pieces(encoding, b'<'), out)
        } else if let Some(schema) = xml::detect(start) {
            format(schema.format);
            xml::read(source.into_pieces(encoding, b'<'), schema, out)
        } else {
            let reason = "a web page or XML with no records of a known kind; export RIS, RefWorks, CSV or Excel instead";
            Err(Stop::Unusable(reason.into()))
        }
    } else if let Some(dialect) = tagged::detect(&sample) {
        format(dialect.format);
        tagged::read(lines(source), dialect, out)
    } else if bibtex::detect(&sample, &extension) {
        format(Format {
            name: "BibTeX",
            advice: &[WOS, SCOPUS, OTHER],
        });
        bibtex::read(lines(source), out)
    } else if proquest::detect(&sample) {
        format(proquest::FORMAT);
        proquest::read(lines(source), out)
    } else if let Some(layout) = embase::detect(&sample) {
        format(embase::FORMAT);
        embase::read(lines(source), layout, out)
    } else if !tokens && let Some(reason) = unread::printed_listing(&sample) {
        Err(Stop::Unusable(reason.into()))
    } else if !tokens && let Some(reason) = unread::unknown_tags(&sample) {
        Err(Stop::Unusable(reason))
    } else if !tokens && let Some(layout) = delimited::detect(&sample, named_a_table, out.columns) {
        let name = if layout.separator == '\t' {
            "Tab-delimited table"
        } else {
            "CSV"
        };
        out.set_format(Format::table(name), Some(encoding));
        delimited::read(lines(source), layout, out)
    } else if let Some(reason) = unread::mismatched_extension(&extension) {
        Err(Stop::Unusable(reason))
    } else {
        out.set_format(Format::general("Plain text"), Some(encoding));
        if file.in_folder {
            text::read_whole(file, lines(source), out)
        } else {
            text::read_lines(lines(source), out)
        }
    }
}

fn is_binary(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(4096)];
    let controls = start
        .iter()
        .filter(|byte| matches!(byte, 0 | 2..=7 | 14..=26))
        .count();
    controls > 1 + start.len() / 50
}

fn opens_object(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

/// Broken lines, the first among them, do not hide the format.
fn is_json_lines(sample: &[&str], extension: &str, complete: bool) -> bool {
    let Some(first) = sample.first().map(|line| line.trim()) else {
        return false;
    };
    let is_whole =
        |line: &str| opens_object(line) && line.trim_end().trim_end_matches(',').ends_with('}');
    let opens_document = first == "{" || first.ends_with('[') || first.starts_with("[{");
    // A page on one line may be larger than a record, or be cut off.
    let one_long_line = sample.len() == 1 && opens_object(first) && !(complete && is_whole(first));
    let objects = sample
        .iter()
        .filter(|line| line.starts_with('{') && opens_object(line))
        .count();
    let named = matches!(extension, "jsonl" | "ndjson");
    // In a document, a comma would follow each of them.
    let bare = sample
        .iter()
        .filter(|line| line.starts_with('{') && line.ends_with('}'))
        .count();
    (bare > 1 && 2 * bare >= sample.len() && objects >= bare)
        || (!opens_document
            && !one_long_line
            && (named || is_whole(first) || 2 * objects >= sample.len()))
}

fn is_json(start: &str) -> bool {
    let list = start.strip_prefix('[').map(str::trim_start);
    let holds_keys = |list: &str| {
        let start = &list.as_bytes()[..list.len().min(2000)];
        memchr::memmem::find_iter(start, "\":").count() > 3
    };
    opens_object(start)
        || list.is_some_and(holds_keys)
        || list.is_some_and(|list| {
            opens_object(list) || list.trim_end() == "]" || list.starts_with("[[")
        })
}

/// Plain text may start with `<p>` or `<正>`.
fn is_markup(start: &str) -> bool {
    const ROOTS: &str = "?xml !doctype html head meta style body table workbook xml records cnkinote \
        cnkiliters bibliographies resourcelist pubmedarticleset";
    let name = start
        .strip_prefix('<')
        .and_then(|rest| rest.split(|c: char| c == '>' || c.is_whitespace()).next());
    name.is_some_and(|name| {
        ROOTS
            .split_ascii_whitespace()
            .any(|root| root.eq_ignore_ascii_case(name))
    })
}
