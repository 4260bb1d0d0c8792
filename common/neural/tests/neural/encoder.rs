//! The encoder, against what `transformers` gave for padded batches.
//! `tests/fixtures/make-encoders.py` makes the folders, and `REDIAN_ENCODERS` may name more.

use std::fs;
use std::path::{Path, PathBuf};

use redian_neural::encoder::{
    Config, Error, Occurrence, Passage, Transformer, WordPieces, word_vectors,
};

use crate::on_threads;

#[derive(serde::Deserialize)]
struct Expected {
    text: String,
    pieces: Vec<u32>,
    states: Vec<f32>,
}

struct Saved {
    config: Config,
    word_pieces: WordPieces,
    weights: Vec<u8>,
    expected: Vec<Expected>,
}

const TINY: [&str; 3] = ["bert", "electra", "electra-zip"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/fixtures/encoders")
        .join(name)
}

fn open(folder: &Path) -> Saved {
    let text = |name| fs::read_to_string(folder.join(name));
    let config = Config::parse(&text("config.json").unwrap()).unwrap();
    let word_pieces = match text("vocab.txt") {
        Ok(list) => WordPieces::from_list(&list, &config),
        Err(_) => WordPieces::from_json(&text("tokenizer.json").unwrap(), &config),
    };
    let bytes = |name| fs::read(folder.join(name));
    Saved {
        config,
        word_pieces: word_pieces.unwrap(),
        weights: bytes("model.safetensors")
            .or(bytes("pytorch_model.bin"))
            .unwrap(),
        expected: serde_json::from_str(&text("expected.json").unwrap()).unwrap(),
    }
}

fn assert_close(found: &[f32], expected: &[f32], limit: f32) -> f32 {
    assert_eq!(found.len(), expected.len());
    let errors = Vec::from_iter(found.iter().zip(expected).map(|(a, b)| (a - b).abs()));
    let worst = errors.iter().copied().fold(0.0, f32::max);
    assert!(errors.iter().all(|&error| error < limit), "{worst}");
    worst
}

#[test]
fn hidden_states_are_those_of_transformers() {
    let more = std::env::var_os("REDIAN_ENCODERS").map(|folder| fs::read_dir(folder).unwrap());
    let more = more
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    for folder in TINY.map(fixture).into_iter().chain(more) {
        let saved = open(&folder);
        let transformer = Transformer::load(&saved.config, &saved.weights).unwrap();
        let texts = Vec::from_iter(saved.expected.iter().map(|it| &it.pieces[..]));
        let expected = Vec::from_iter(saved.expected.iter().flat_map(|it| it.states.clone()));
        // Rounding adds up over a real model's twelve layers.
        let limit = if folder.starts_with(fixture("")) {
            1e-4
        } else {
            1e-3
        };
        let worst = assert_close(&transformer.hidden_states(&texts), &expected, limit);
        println!("{}: {worst:e}", folder.file_name().unwrap().display());
    }
}

#[test]
fn word_pieces_are_those_of_transformers() {
    for saved in TINY.map(|name| open(&fixture(name))) {
        for Expected { text, pieces, .. } in &saved.expected {
            let mut found = vec![saved.word_pieces.ends[0]];
            (text.split(' ')).for_each(|word| saved.word_pieces.cut(word, &mut found));
            found.push(saved.word_pieces.ends[1]);
            assert_eq!(&found, pieces, "{text}");
        }
        let words = ["rivers", "苹果", "river bank", "苹香", "fluss"];
        assert_eq!(
            words.map(|it| saved.word_pieces.knows(it)),
            [true, true, true, false, false]
        );
    }
}

#[test]
fn a_word_has_the_mean_of_its_uses_on_any_threads() {
    let saved = open(&fixture("electra"));
    let transformer = Transformer::load(&saved.config, &saved.weights).unwrap();
    let uses = [(0, 2..3), (2, 2..4)];
    let passage = |number: usize| {
        let (text, pieces) = uses[number % 2].clone();
        let sampled = (number < 2).then_some((text, 5));
        Passage {
            pieces: saved.expected[text].pieces.clone(),
            occurrences: vec![Occurrence {
                word: 1,
                pieces,
                sampled,
            }],
        }
    };
    let passages = Vec::from_iter((0..200).map(passage));
    let [(vectors, samples), (again, _)] = [1, 3].map(|threads| {
        on_threads(threads, || {
            word_vectors(&transformer, &passages, 2, &mut |_, _| Ok(())).unwrap()
        })
    });
    assert_eq!(vectors, again);

    let state = |text: usize, piece: usize| &saved.expected[text].states[piece * 12..][..12];
    let second = Vec::from_iter((0..12).map(|at| (state(2, 2)[at] + state(2, 3)[at]) / 2.0));
    let mean = Vec::from_iter((0..12).map(|at| (state(0, 2)[at] + second[at]) / 2.0));
    assert_close(vectors.row(1), &mean, 1e-4);
    assert!(!vectors.has(0) && samples[1].len() == 2);
    assert_close(&samples[1][1].vector, &second, 1e-4);
}

#[test]
fn no_cut_or_changed_file_of_weights_causes_a_panic() {
    for saved in TINY.map(|name| open(&fixture(name))) {
        let mut refused = 0;
        for (turn, place) in (0..saved.weights.len()).step_by(23).enumerate() {
            assert!(Transformer::load(&saved.config, &saved.weights[..place]).is_err());
            let mut bytes = saved.weights.clone();
            bytes[place] = [0, 0xff, b't', b'R', bytes[place].wrapping_add(1)][turn % 5];
            refused += usize::from(Transformer::load(&saved.config, &bytes).is_err());
        }
        assert!(refused > 50);
    }
}

#[test]
fn a_pickle_that_names_code_is_refused() {
    let calls_print = b"\x80\x02cbuiltins\nprint\nX\x02\0\0\0hi\x85R.";
    let error = Transformer::load(&open(&fixture("bert")).config, calls_print).err();
    assert!(matches!(error, Some(Error::Unsupported(why)) if why.contains("builtins.print")));
}
