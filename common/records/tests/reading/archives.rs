//! `.zip` archives, and what is passed over in them as in folders.

use redian_records::ReadOptions;

use crate::support::*;

const TABLE: &[u8] = b"title\nBees\n";

#[test]
fn an_archive_is_read_as_its_folder() {
    let packed = gzip(TABLE);
    let files: [(&str, &[u8]); 10] = [
        ("all/wasps/b.txt", b"Wasps\nrest"),
        ("all/bees/a.csv.gz", &packed),
        ("all/bees/.DS_Store", b"x"),
        ("all/run/run.json", b"{}"),
        ("all/run/hotspots.csv", TABLE),
        ("all/arrays/ids.txt", b"a\nb\n"),
        ("all/arrays/vocabulary.txt", b"bee\n"),
        ("all/arrays/topic_words.npy", b""),
        ("all/arrays/doc_topics.npy", b""),
        ("all/paper.pdf", b"%PDF-1.4"),
    ];
    let (zipped, unpacked) = (read("a.zip", archive(&files)), folder(&files));
    assert_eq!(
        zipped.ids(),
        ["a.zip/all/bees/a.csv.gz#1", "a.zip/all/wasps/b.txt"]
    );
    assert_eq!(zipped.records[1].label.as_deref(), Some("wasps"));
    let unpacked = read_path(&unpacked.path().join("all"));
    assert_eq!(zipped.clean(), unpacked.clean());
    for outcome in [zipped, unpacked] {
        outcome.warns_with(&["ids.txt", "redian export"]);
        assert_eq!(outcome.summary.passed_over, 7);
    }
}

#[test]
fn names_in_gbk_are_decoded() {
    let mut bytes = archive(&[("XXXXXXXX.csv", TABLE)]);
    let name = encoding_rs::GBK.encode("蜜蜂文献").0;
    while let Some(at) = memchr::memmem::find(&bytes, b"XXXXXXXX") {
        bytes[at..at + 8].copy_from_slice(&name);
    }
    assert_eq!(read("a.zip", bytes).ids(), ["a.zip/蜜蜂文献.csv#1"]);
}

#[test]
fn damage_and_expansion_are_named() {
    let mut bytes = archive(&[("a.csv", TABLE), ("b.csv", b"title\nWasps\n")]);
    read("a.zip", &bytes[..60]).fails_with(&["a.zip", "download it again"]);
    // The first file's data follow its header of 30 bytes and its name.
    bytes[37] ^= 1;
    let outcome = read("a.zip", &bytes);
    assert_eq!(outcome.titles(), ["Wasps"]);
    outcome.warns_with(&["a.zip/a.csv", "damaged"]);
    let strict = ReadOptions {
        strict: true,
        ..ReadOptions::default()
    };
    read_with("a.zip", &bytes, &strict).fails_with(&["a.csv", "damaged"]);

    // Each is under the limit, and passed over for its zeros.
    let zeros = gzip(&[0; 1 << 20]).repeat(40);
    read("a.zip", archive(&[("a.gz", &zeros), ("b.gz", &zeros)]))
        .fails_with(&["b.gz", "200 times"]);
}
