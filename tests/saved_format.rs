//! Models of every released format still open, and no damage to one causes a panic.
//!
//! `fixtures/format-N` is a RUN of `fixtures/papers.jsonl`, cut down to `model/` and `documents.csv`.
//! `format-N-etm` is one of `fixtures/banks.txt`, with senses.
//! `fixtures/make.sh` makes the present format's.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use redian_engine::{Control, InputOptions, ReportOptions};
use redian_model::{ModelWriter, SavedModel};

use crate::harness::{Row, Scratch, column, rows};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn with_fixture(version: impl Display) -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(fixture(&format!("format-{version}/model")))
        .unwrap()
        .map(Result::unwrap)
    {
        scratch.write(
            &format!("run/model/{}", entry.file_name().display()),
            fs::read(entry.path()).unwrap(),
        );
    }
    scratch.write("papers.jsonl", fs::read(fixture("papers.jsonl")).unwrap());
    scratch
}

/// Later releases may add columns.
#[track_caller]
fn assert_has_saved_columns(documents: &[Row], scratch: &Scratch) {
    let saved = scratch.table("saved.csv");
    for name in saved[0].keys() {
        assert_eq!(column(documents, name), column(&saved, name), "{name}");
    }
}

#[test]
fn every_format_opens_and_means_what_it_meant() {
    for version in 1..=redian_model::FORMAT_VERSION {
        let scratch = with_fixture(version);
        scratch.ok("report run");
        let documents = scratch.table("run/documents.csv");
        scratch.write(
            "saved.csv",
            fs::read(fixture(&format!("format-{version}/documents.csv"))).unwrap(),
        );
        assert_has_saved_columns(&documents, &scratch);
        assert_eq!(
            column(&scratch.table("run/dropped.csv"), "id"),
            ["wordless"]
        );

        let inferred = rows(&scratch.ok("infer run papers.jsonl").stdout);
        assert_eq!(
            column(&inferred, "topic")[..documents.len()],
            column(&documents, "topic")
        );
    }
}

#[cfg(feature = "neural")]
#[test]
fn every_embedded_topic_model_opens_and_means_what_it_meant() {
    for version in (3..=redian_model::FORMAT_VERSION).map(|version| format!("{version}-etm")) {
        let scratch = with_fixture(&version);
        scratch.write("banks.txt", fs::read(fixture("banks.txt")).unwrap());
        let saved = fs::read(fixture(&format!("format-{version}/documents.csv")));
        scratch.write("saved.csv", saved.unwrap());
        scratch.ok("report run");
        assert!(scratch.read("run/hotspots.csv").contains("bank("));
        let documents = scratch.table("run/documents.csv");
        assert_has_saved_columns(&documents, &scratch);
        let inferred = rows(&scratch.ok("infer run banks.txt").stdout);
        assert_eq!(inferred, documents);
    }
}

/// A change to a frozen type that still read the old bytes would show here.
#[test]
fn the_present_format_is_written_as_its_fixtures_were() {
    for suffix in ["", "-etm"] {
        let folder = fixture(&format!(
            "format-{}{suffix}/model",
            redian_model::FORMAT_VERSION
        ));
        let (saved, scratch) = (SavedModel::open(&folder).unwrap(), Scratch::new());
        let mut writer = ModelWriter::create(&scratch.path("model")).unwrap();
        for row in saved
            .documents()
            .unwrap()
            .flat_map(|block| block.unwrap()().unwrap())
        {
            writer.document(&row).unwrap();
        }
        for row in saved
            .dropped()
            .unwrap()
            .flat_map(|block| block.unwrap()().unwrap())
        {
            writer.dropped(&row).unwrap();
        }
        writer.finish(saved.fitted()).unwrap();
        for name in redian_model::layout::MODEL_FILES {
            let written = scratch.bytes(&format!("model/{name}"));
            assert!(written == fs::read(folder.join(name)).unwrap(), "{name}");
        }
    }
}

#[test]
fn no_changed_byte_causes_a_panic() {
    change_bytes(with_fixture(redian_model::FORMAT_VERSION));
    if cfg!(feature = "neural") {
        change_bytes(with_fixture(format!(
            "{}-etm",
            redian_model::FORMAT_VERSION
        )));
    }
}

/// The checksums are made to fit, so that the damage reaches the code behind them.
fn change_bytes(scratch: Scratch) {
    scratch.write(
        "new.txt",
        "Coral reefs bleach in marine heatwaves, and so do solar cells by a river bank\n",
    );
    let (run, control) = (scratch.path("run"), Control::default());
    let (mut used, mut refused) = (0, 0);
    for name in ["fitted.bin", "documents.bin", "dropped.bin"] {
        let whole = fs::read(run.join("model").join(name)).unwrap();
        let replace = |bytes: &[u8]| {
            let mut manifest = scratch.json("run/model/manifest.json");
            manifest["files"][name]["crc32"] = crc32fast::hash(bytes).into();
            scratch.write("run/model/manifest.json", manifest.to_string());
            scratch.write(&format!("run/model/{name}"), bytes);
        };
        for (turn, place) in (0..whole.len())
            .step_by(whole.len().div_ceil(150).max(1))
            .enumerate()
        {
            let mut bytes = whole.clone();
            bytes[place] = [
                0,
                0xff,
                0xfc,
                whole[place].wrapping_add(1),
                whole[place] ^ 0x40,
            ][turn % 5];
            replace(&bytes);
            let results = [
                redian_engine::report(&run, &ReportOptions::default(), None, &control).map(drop),
                redian_engine::infer(
                    &run,
                    &[scratch.path("new.txt")],
                    &InputOptions::default(),
                    &mut Vec::new(),
                    &control,
                ),
            ];
            for result in results {
                match result {
                    Ok(()) => used += 1,
                    Err(error) if error.to_string().contains("is damaged") => refused += 1,
                    Err(error) => panic!("{name}, byte {place}: {error}"),
                }
            }
        }
        replace(&whole);
    }
    assert!(used > 0 && refused > 0);
}

#[test]
fn every_model_from_themes_opens_and_means_what_it_meant() {
    for version in (4..=redian_model::FORMAT_VERSION).map(|version| format!("{version}-themes")) {
        let scratch = with_fixture(&version);
        scratch.write("banks.txt", fs::read(fixture("banks.txt")).unwrap());
        let saved = fs::read(fixture(&format!("format-{version}/documents.csv")));
        scratch.write("saved.csv", saved.unwrap());
        scratch.ok("report run");
        let inferred = rows(&scratch.ok("infer run banks.txt").stdout);
        for found in [scratch.table("run/documents.csv"), inferred] {
            let saved = scratch.table("saved.csv");
            for name in ["id", "topic", "weight", "background"] {
                assert_eq!(column(&found, name), column(&saved, name));
            }
        }
    }
}

#[cfg(feature = "neural")]
#[test]
fn every_run_with_an_encoder_opens_and_keeps_its_embeddings() {
    for version in (7..=redian_model::FORMAT_VERSION).map(|version| format!("{version}-encoder")) {
        let (scratch, stored) = (
            with_fixture(&version),
            fixture(&format!("format-{version}")),
        );
        for name in redian_model::layout::corpus::FILES.map(|name| format!("corpus/{name}")) {
            scratch.write(&format!("run/{name}"), fs::read(stored.join(name)).unwrap());
        }
        scratch.write("saved.csv", fs::read(stored.join("documents.csv")).unwrap());
        scratch.ok("report run");
        assert_has_saved_columns(&scratch.table("run/documents.csv"), &scratch);
        assert!(
            scratch
                .read("run/report.html")
                .contains("sentence encoder bilingual")
        );
        scratch.copy_encoder("bilingual");
        let said = scratch
            .ok("mine --from run --max-df 1 --encoder bilingual --out again")
            .stderr;
        assert!(said.contains("by the encoder: 0;"), "{said}");
    }
}
