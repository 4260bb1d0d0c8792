//! Folders, ids, stray and bad files, limits and the summary.

use std::ops::ControlFlow;

use parquet::data_type::ByteArrayType;
use parquet::file::writer::SerializedFileWriter;
use redian_records::{MAX_RECORD_BYTES, ReadOptions};

use crate::support::*;

#[test]
fn a_folder_per_class_gives_labels_and_a_file_is_a_document() {
    let files = folder(&[
        ("bees/2020/a.txt", b"Bees dance.\nThey hum.\n"),
        ("wasps/17", b"Wasps sting."),
        (
            "wasps/own.jsonl",
            b"{\"text\": \"Hornets.\", \"label\": \"hornets\"}",
        ),
        ("x.txt", b"Ants march."),
    ]);
    let labels = |outcome: &Outcome| {
        outcome
            .records
            .iter()
            .map(|record| record.label.clone().unwrap_or_default())
            .collect::<Vec<_>>()
    };
    let outcome = read_path(files.path());
    assert_eq!(
        outcome.ids(),
        ["bees/2020/a.txt", "wasps/17", "wasps/own.jsonl:1", "x.txt"]
    );
    assert_eq!(labels(&outcome), ["bees", "wasps", "hornets", ""]);
    assert_eq!(outcome.records[0].text, "Bees dance.\nThey hum.");
    let apart = read_paths(
        &[files.path().join("wasps"), files.path().join("bees/2020")],
        &ReadOptions::default(),
    );
    assert_eq!(labels(&apart), ["wasps", "hornets", "2020"]);
}

#[test]
fn stray_files_are_named_and_passed_over() {
    let strays: [(&str, &[u8]); 9] = [
        (".DS_Store", b"\0\0\0\x01Bud1"),
        ("README.txt", b"Downloaded on Monday."),
        ("counts.csv", b"year,n\n2020,3\n"),
        ("empty.txt", b""),
        ("paper.pdf", b"%PDF-1.7\n"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10"),
        ("plot.py", b"print(1)\n"),
        ("settings.json", b"{\n \"colour\": \"red\"\n}\n"),
        ("~$book.xlsx", b"lock"),
    ];
    let export = fixture("scopus.ris");
    let others: [(&str, &[u8]); 4] = [
        ("a.ris", &export),
        ("old/run.json", b"{}"),
        ("old/model/m", b""),
        ("old/documents.csv", b"id,title\n1,A\n"),
    ];
    let files = folder(&[&strays[..], &others].concat());
    let outcome = read_paths(
        &[files.path().into()],
        &ReadOptions {
            strict: true,
            ..ReadOptions::default()
        },
    );
    assert_eq!(outcome.clean().len(), 2);
    for name in strays.map(|(name, _)| name).into_iter().chain(["old"]) {
        outcome.warns_with(&[&format!("{name} is passed over")]);
    }
    assert!(
        outcome
            .summary
            .to_string()
            .contains("Passed over: 10 files")
    );
}

#[test]
fn ids_are_unique_whatever_files_and_records_are_called() {
    let lines: &[u8] = b"{\"text\": \"a\"}\n{\"id\": 7, \"text\": \"b\"}\n";
    let files = folder(&[("x/in.jsonl", lines), ("y/in.jsonl", lines)]);
    let outcome = read_paths(
        &["x/in.jsonl", "y/in.jsonl"].map(|name| files.path().join(name)),
        &ReadOptions::default(),
    );
    assert_eq!(
        outcome.ids(),
        ["x/in.jsonl:1", "7", "y/in.jsonl:1", "7@y/in.jsonl:2"]
    );
    outcome.warns_with(&["y/in.jsonl:2", "not unique"]);
    let thrice = read_paths(
        &vec![files.path().join("x/in.jsonl"); 3],
        &ReadOptions::default(),
    );
    assert_eq!(
        thrice
            .ids()
            .into_iter()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        6
    );
}

#[test]
fn a_broken_line_is_dropped_or_with_strict_an_error() {
    let deep = format!("{{\"text\": {}", "[".repeat(200));
    for broken in [
        "{\"text\": \"b",
        "not JSON",
        "[1, 2]",
        "{\"text\": null}",
        "{\"year\": 2020}",
        &deep,
    ] {
        for place in 0..3 {
            let mut lines = ["{\"text\": \"a\"}"; 3];
            lines[place] = broken;
            let (text, source) = (lines.join("\n") + "\n", format!("in:{}", place + 1));
            let outcome = read("in", &text);
            assert_eq!(outcome.dropped_at(), [&source], "{text}");
            assert_eq!(
                outcome.ids(),
                ["in:1", "in:2", "in:3"]
                    .into_iter()
                    .filter(|id| *id != source)
                    .collect::<Vec<_>>()
            );
            outcome.warns_with(&[&source]);
            read_with(
                "in",
                &text,
                &ReadOptions {
                    strict: true,
                    ..ReadOptions::default()
                },
            )
            .fails_with(&[&source, "--strict"]);
        }
    }
}

#[test]
fn files_without_records_are_refused_with_the_cure() {
    read_path("no/such/file".as_ref()).fails_with(&["no/such/file", "check the spelling"]);
    read_path(folder(&[]).path()).fails_with(&["no record", "empty"]);
    read_path(folder(&[(".hidden", b"x"), ("a.pdf", b"%PDF-1.4")]).path()).fails_with(&[
        "no record",
        "a.pdf",
        "export the records",
    ]);
    read("a.csv", " \n").fails_with(&["a.csv", "empty"]);
    read("a.csv", "title,abstract\n").fails_with(&["no records"]);
    read("a.json", "[]").fails_with(&["no records"]);
    read("a.jsonl", "{\"text\": \"\"}\n").fails_with(&["no record", "a.jsonl:1"]);
    read("a", "%PDF-1.4\n").fails_with(&["PDF", "export the records", "Refworks"]);
    read("a", b"CAJ\0\x01\0").fails_with(&["CAJ", "CNKI", "Refworks"]);
    read("a.html", "<html><p>Please log in</p></html>").fails_with(&["web page", "export"]);
    read("a.ods", archive(&[("mimetype", b"")])).fails_with(&["save it as .xlsx"]);
    read("a.xlsx", &fixture("workbook.xlsx")[..2000]).fails_with(&["cut off", "download it again"]);
    read("a.parquet", &fixture("papers.parquet")[..900]).fails_with(&["cut off"]);
}

#[test]
fn a_cut_off_archive_gives_its_whole_records_and_a_warning() {
    let mut random = Random(1);
    let rows: Vec<String> = (0..300)
        .map(|_| format!("paper {}", random.below(1 << 40)))
        .collect();
    let packed = gzip(format!("title\n{}\n", rows.join("\n")).as_bytes());
    let outcome = read("a.csv.gz", &packed[..packed.len() / 2]);
    assert!((100..200).contains(&outcome.records.len()), "{outcome:?}");
    assert_eq!(outcome.titles(), rows[..outcome.records.len()]);
    outcome.warns_with(&["a.csv.gz", "cut off"]);
}

#[test]
fn a_record_past_the_size_limit_is_refused() {
    let long = "bees ".repeat(MAX_RECORD_BYTES / 5 + 1);
    read("a.txt", format!("short\n{long}")).fails_with(&["a.txt:2", "16 MiB"]);
    let wrapped = format!("   {}\n", &long[..100_000]).repeat(170);
    read(
        "a.ris",
        format!("TY  - JOUR\nTI  - A\nPY  - 2020\nAB  - B\n{wrapped}"),
    )
    .fails_with(&["a.ris:1", "16 MiB"]);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    read("a.json", "[".repeat(1000)).fails_with(&["a.json:1", "128 levels"]);
    read(
        "a.xml",
        format!("<CNKINOTE><CNKIDATA>{}", "<a>".repeat(1000)),
    )
    .fails_with(&["a.xml:1", "128 levels"]);
    let nested = |levels: usize| {
        format!(
            "{{\"title\": \"Bees\", \"a\": {}1{}}}\n",
            "[".repeat(levels - 1),
            "]".repeat(levels - 1)
        )
    };
    let outcome = read("a.jsonl", nested(128) + &nested(129));
    assert_eq!(
        (outcome.titles(), outcome.dropped_at()),
        (vec!["Bees"], vec!["a.jsonl:2"])
    );
    assert_eq!(
        read("a.json", nested(128).replacen('{', "{\n", 1)).titles(),
        ["Bees"]
    );
    assert_eq!(read("a.parquet", nested_parquet(128)).titles(), ["Bees"]);
    read("a.parquet", nested_parquet(129)).fails_with(&["a.parquet", "128 levels"]);

    // Too deep for any library to write: a footer that lists 16,384 groups of one child each.
    let groups = b"\x35\x00\x18\x01a\x15\x02\x00".repeat(1 << 14);
    let footer = [b"\x15\x02\x19\xfc\x80\x80\x01", &groups[..]].concat();
    let length = (footer.len() as u32).to_le_bytes();
    read("a", [b"PAR1", &footer[..], &length, b"PAR1"].concat()).fails_with(&["128 levels"]);
}

/// One row, with a title and a column that lies `levels` deep.
fn nested_parquet(levels: usize) -> Vec<u8> {
    let (open, close) = (
        "required group a {".repeat(levels - 1),
        "}".repeat(levels - 1),
    );
    let schema =
        format!("message m {{ {open} required binary b; {close} required binary title; }}");
    let schema = parquet::schema::parser::parse_message_type(&schema).unwrap();
    let mut writer =
        SerializedFileWriter::new(Vec::new(), schema.into(), Default::default()).unwrap();
    let mut rows = writer.next_row_group().unwrap();
    while let Some(mut column) = rows.next_column().unwrap() {
        let texts = column.typed::<ByteArrayType>();
        texts.write_batch(&["Bees".into()], None, None).unwrap();
        column.close().unwrap();
    }
    rows.close().unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn expansion_past_the_limit_is_refused() {
    let mebibyte = format!("{}\n", "a".repeat(1 << 20));
    let verbatim = ReadOptions {
        verbatim: true,
        ..ReadOptions::default()
    };
    let outcome = read_with(
        "a.txt.gz",
        gzip(mebibyte.as_bytes()).repeat(5000),
        &verbatim,
    );
    outcome.fails_with(&["a.txt.gz", "200 times"]);
    assert!(outcome.records.len() <= 64);
    read(
        "a.xlsx",
        archive(&[("xl/workbook.xml", &vec![b' '; 66 << 20])]),
    )
    .fails_with(&["200 times"]);
}

#[test]
fn the_summary_says_how_to_export_missing_abstracts() {
    let records = "PT J\nTI Bees\nPY 2020\nER\nPT J\nTI Wasps\nER\nPT J\nTI Ants\nAB They march.\nPY 1999\nER\n";
    let mut summary = read("savedrecs.txt", records).summary;
    summary.duplicates = 1;
    let text = summary.to_string();
    for part in [
        "3 records from 1 file",
        "Web of Science, UTF-8",
        "Duplicates removed: 1",
        "1999 to 2020 (1 record without)",
        "Without an abstract: 2",
        "Full Record",
    ] {
        assert!(text.contains(part), "{part} not in {text}");
    }
    assert!(
        !read("a.ris", fixture("wos.ris"))
            .summary
            .to_string()
            .contains("Full Record")
    );
}

#[test]
fn reading_stops_when_the_sink_breaks() {
    let mut seen = 0;
    let result = redian_records::read(&[fixtures()], &ReadOptions::default(), &mut |_| {
        seen += 1;
        ControlFlow::Break(())
    });
    assert!(result.is_ok() && seen == 1);
}
