//! Files as the databases wrote them. They cannot be passed on, so they are found by REDIAN_DATA.

use std::io::Write;
use std::path::PathBuf;

use redian_records::Record;
use serde_json::{Value, json};

use crate::support::*;

fn data() -> Option<PathBuf> {
    let data = std::env::var_os("REDIAN_DATA").map(PathBuf::from);
    if data.is_none() {
        // Written directly, since the test runner swallows what a passing test prints.
        let _ = writeln!(
            std::io::stderr(),
            "skipped: a test needs the real exports, and REDIAN_DATA is not set"
        );
    }
    data
}

#[test]
fn every_export_gives_its_expected_counts_and_first_record() {
    let Some(data) = data() else { return };
    let expected: Vec<Value> =
        serde_json::from_slice(&std::fs::read(data.join("exports.expected.json")).unwrap())
            .unwrap();
    assert_eq!(expected.len(), 18);
    for file in expected {
        let path = data.join("exports").join(file["file"].as_str().unwrap());
        let records = read_path(&path).clean();
        let first = &records[0];
        let found = json!({
            "file": file["file"],
            "source": file["source"],
            "records": records.len(),
            "with_abstract": records.iter().filter(|record| !record.r#abstract.is_empty()).count(),
            "with_year": records.iter().filter(|record| record.year.is_some()).count(),
            "first": {"title": first.title, "keywords": first.keywords, "year": first.year, "citations": first.citations},
        });
        assert_eq!(found, file);
    }
}

#[test]
fn the_three_web_of_science_files_hold_the_same_papers() {
    let Some(data) = data() else { return };
    let records = read_path(&data.join("exports")).records;
    let groups = find_duplicates(&records);
    let kept_for = |file: &str| {
        let indices = (0..records.len()).filter(|&index| records[index].source.starts_with(file));
        indices
            .map(|index| groups.repeats(index).unwrap_or(index))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let papers = kept_for("wos_plain_wosfile.txt");
    assert_eq!(papers.len(), 50);
    assert_eq!(kept_for("wos_tab_utf8.txt"), papers);
    assert_eq!(kept_for("wos_tab_utf16.txt"), papers);
}

#[test]
fn every_awkward_file_gives_its_expected_counts() {
    let Some(data) = data() else { return };
    let folder = data.join("awkward");
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, counts) in expected.as_object().unwrap() {
        let records = read_path(&folder.join(name)).clean();
        assert_eq!(find_duplicates(&records).duplicates(), 0, "{name}");
        let count = |has: fn(&Record) -> bool| records.iter().filter(|it| has(it)).count();
        for (what, found) in [
            ("records", records.len()),
            ("abstracts", count(|it| !it.r#abstract.is_empty())),
            ("keywords", count(|it| !it.keywords.is_empty())),
            ("years", count(|it| it.year.is_some())),
        ] {
            assert_eq!(counts[what], found, "{what} of {name}");
        }
    }
}
