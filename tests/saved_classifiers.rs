//! Classifiers of every released format still open, and no damage to one causes a panic.

use std::fs;
use std::path::Path;

use redian_engine::classify::{PassageOptions, predict};
use redian_engine::{Control, InputOptions};
use redian_model::classifier::{Classifier, FORMAT_VERSION, StagedClassifier};

use crate::classify::trained;
use crate::harness::Scratch;

/// Where the version, the checksum and the rest of a saved classifier start.
const PARTS: [usize; 3] = [18, 22, 26];

#[test]
fn other_files_and_damaged_or_newer_classifiers_are_refused() {
    let scratch = trained();
    let whole = scratch.bytes("model");
    let changed = |place: usize, byte: u8| {
        let mut bytes = whole.clone();
        bytes[place] = byte;
        bytes
    };
    for (bytes, phrase) in [
        (b"id,label\n".to_vec(), "is no classifier"),
        (whole[..PARTS[0] + 1].to_vec(), "cut off"),
        (whole[..whole.len() - 1].to_vec(), "checksum"),
        (changed(99, !whole[99]), "checksum"),
        (changed(PARTS[0], 200), "format 200"),
    ] {
        scratch.write("model", bytes);
        scratch.fails("classify predict model test.jsonl", 1, &["model", phrase]);
    }
    scratch.fails("classify test . test.jsonl", 1, &["is no classifier"]);
}

/// `fixtures/make-classifier.sh` makes the present format's.
fn fixture(version: u32, name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    fs::read(folder.join(format!("classifier-{version}/{name}"))).unwrap()
}

/// The classifiers of a format that this build can use.
fn kinds(version: u32) -> &'static [&'static str] {
    match version {
        1 => &["svm", "topics-svm"],
        _ if !cfg!(feature = "neural") => &["svm", "topics-svm", "sentence-svm"],
        2 => &["svm", "topics-svm", "sentence-svm", "sentence-cnn"],
        _ => &[
            "svm",
            "topics-svm",
            "sentence-svm",
            "sentence-cnn",
            "etm-svm",
        ],
    }
}

#[cfg(not(feature = "neural"))]
#[test]
fn a_build_without_the_neural_code_says_so() {
    let scratch = trained();
    scratch.write("model", fixture(FORMAT_VERSION, "sentence-cnn"));
    for call in [
        "train train.jsonl --out new --method sentence-cnn",
        "train train.jsonl --out new --method topics-svm --model etm",
        "predict model test.jsonl",
    ] {
        scratch.fails(
            &format!("classify {call}"),
            1,
            &["without the cargo feature `neural`"],
        );
    }
}

#[test]
fn every_format_opens_and_means_what_it_meant() {
    for version in 1..=FORMAT_VERSION {
        let scratch = Scratch::new();
        scratch.write("texts.csv", fixture(version, "texts.csv"));
        for method in kinds(version) {
            scratch.write("model", fixture(version, method));
            let saved = String::from_utf8(fixture(version, &format!("{method}.csv"))).unwrap();
            assert_eq!(scratch.ok("classify predict model texts.csv").stdout, saved);
        }
    }
}

#[test]
fn the_present_format_is_written_as_its_fixtures_were() {
    let scratch = Scratch::new();
    for method in kinds(FORMAT_VERSION) {
        scratch.write("model", fixture(FORMAT_VERSION, method));
        let classifier = Classifier::open(&scratch.path("model")).unwrap();
        let copy = StagedClassifier::begin(&scratch.path("copy")).unwrap();
        copy.commit(&classifier).unwrap();
        assert!(scratch.bytes("copy") == scratch.bytes("model"), "{method}");
    }
}

/// The checksum is made to fit, so that the damage reaches the code behind it.
#[test]
fn no_changed_byte_causes_a_panic() {
    let scratch = Scratch::new();
    scratch.write("new.txt", "Coral reefs bleach, and solar cells age\n");
    let (mut used, mut refused) = (0, 0);
    for method in kinds(FORMAT_VERSION) {
        let whole = fixture(FORMAT_VERSION, method);
        let places = (PARTS[2]..whole.len()).step_by(whole.len().div_ceil(200));
        for (turn, place) in places.enumerate() {
            let mut bytes = whole.clone();
            bytes[place] = [0, 0xff, 0xfc, whole[place].wrapping_add(1)][turn % 4];
            let checksum = crc32fast::hash(&bytes[PARTS[2]..]).to_le_bytes();
            bytes[PARTS[1]..PARTS[2]].copy_from_slice(&checksum);
            scratch.write("model", bytes);
            match predict(
                &scratch.path("model"),
                &[scratch.path("new.txt")],
                &InputOptions::default(),
                &PassageOptions::default(),
                &mut Vec::new(),
                &Control::default(),
            ) {
                Ok(()) => used += 1,
                Err(error) if error.to_string().contains("is damaged") => refused += 1,
                Err(error) => panic!("{method}, byte {place}: {error}"),
            }
        }
    }
    assert!(used > 0 && refused > 0);
}
