//! Sentence encoders, against what `sentence-transformers` gave.
//! `tests/fixtures/make-sentence-encoders.py` makes the folders.

use std::fs;

use redian_neural::encoder::{
    Config, Error, Modules, Pooling, Precision, SentenceEncoder, SentenceTokenizer, Transformer,
};

use crate::encoder::fixture;
use crate::on_threads;

#[derive(serde::Deserialize)]
struct Expected {
    text: String,
    pieces: Vec<u32>,
    embedding: Vec<f32>,
}

const TINY: [&str; 3] = ["sentence-bert", "sentence-xlm", "bilingual"];

fn text(model: &str, name: &str) -> String {
    fs::read_to_string(fixture(model).join(name)).unwrap()
}

fn expected(model: &str) -> Vec<Expected> {
    serde_json::from_str(&text(model, "expected.json")).unwrap()
}

fn tokenizer(model: &str, list: Option<&str>) -> (Config, SentenceTokenizer) {
    let config = Config::parse(&text(model, "config.json")).unwrap();
    let settings = ["sentence_bert_config.json", "tokenizer_config.json"].map(|it| text(model, it));
    let settings = settings.each_ref().map(String::as_str);
    let tokenizer = match list {
        Some(list) => SentenceTokenizer::from_list(list, settings, &config),
        None => SentenceTokenizer::from_json(&text(model, "tokenizer.json"), settings, &config),
    };
    (config, tokenizer.unwrap())
}

fn encoder(model: &str, precision: Precision) -> SentenceEncoder {
    let (config, tokenizer) = tokenizer(model, None);
    let weights = fs::read(fixture(model).join("model.safetensors")).unwrap();
    let folder = Modules::parse(&text(model, "modules.json"))
        .unwrap()
        .pooling;
    let pooling = Pooling::parse(&text(model, &format!("{folder}config.json"))).unwrap();
    let transformer = Transformer::load_as(&config, &weights, precision).unwrap();
    SentenceEncoder::new(tokenizer, transformer, pooling)
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn pieces_are_those_of_sentence_transformers() {
    let list = text("bert", "vocab.txt");
    for (model, list) in TINY
        .map(|it| (it, None))
        .into_iter()
        .chain([(TINY[0], Some(&*list))])
    {
        let tokenizer = tokenizer(model, list).1;
        for Expected { text, pieces, .. } in expected(model) {
            assert_eq!(tokenizer.pieces(&text), pieces, "{model}: {text}");
        }
    }
}

#[test]
fn embeddings_are_those_of_sentence_transformers() {
    for (precision, least) in [(Precision::Float, 0.99999), (Precision::Int8, 0.995)] {
        for model in TINY {
            let expected = expected(model);
            let texts = Vec::from_iter(expected.iter().map(|it| it.text.as_str()));
            let found = encoder(model, precision).embed(&texts);
            assert_eq!(found.len(), 4);
            for (found, expected) in found.iter().zip(&expected) {
                let cosine = cosine(found, &expected.embedding);
                assert!(cosine > least, "{model}, {precision:?}: {cosine}");
            }
        }
    }
}

#[test]
fn an_embedding_depends_on_neither_its_batch_nor_the_threads() {
    let encoder = encoder("sentence-xlm", Precision::Int8);
    let text = |number: usize| "river bank 苹果 a ".repeat(number % 7) + &"x".repeat(number % 5);
    let texts = Vec::from_iter((0..70).map(text));
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    let alone = on_threads(1, || {
        Vec::from_iter(texts.iter().flat_map(|it| encoder.embed(&[it])))
    });
    assert_eq!(on_threads(3, || encoder.embed(&texts)), alone);
}

#[test]
fn modules_and_poolings_that_would_give_other_vectors_are_refused() {
    let modules = |path: &str, last: &str| {
        let module = |path, kind| format!(r#"{{"path": "{path}", "type": "a.b.{kind}"}}"#);
        let all = [
            module("", "Transformer"),
            module(path, "Pooling"),
            module("2", last),
        ];
        Modules::parse(&format!("[{}]", all.join(",")))
    };
    assert_eq!(
        modules("1_Pooling", "Normalize").unwrap().pooling,
        "1_Pooling/"
    );
    assert!(matches!(modules("1", "Dense"), Err(Error::Unsupported(why)) if why.contains("Dense")));
    assert!(matches!(
        modules("../1", "Normalize"),
        Err(Error::Damaged(_))
    ));
    let flags = |first| {
        format!(r#"{{"pooling_mode_cls_token": {first}, "pooling_mode_mean_tokens": true}}"#)
    };
    assert_eq!(Pooling::parse(&flags(false)), Ok(Pooling::Mean));
    assert!(matches!(
        Pooling::parse(&flags(true)),
        Err(Error::Unsupported(_))
    ));
}
