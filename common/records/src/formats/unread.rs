//! Files that users may take for an export, but that hold no fields to read: what to do instead.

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
        Some("of archives only a single .gz file is read; unpack it and give the folder")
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
