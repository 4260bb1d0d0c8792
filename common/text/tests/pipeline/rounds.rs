//! Properties of learning in rounds, on seeded corpora.

use redian_text::{Encoder, Learned, Learner, Lexicon, Pipeline, Segmenter, Survey, TextSettings};
use redian_types::Record;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Dice, min_df, owned, record, records, tokenizer};

const PARTS: &str = "machine translation|neural network|neural networks|Networks|pre-training|pretraining|the|of|GPS|GP|IT|\
    遗传算法|支持向量机|神經網絡|的|聚类|蚁|群|数据|图像分割|,|。|-|--|'s|'|$|$x_1$|\\cite{|}|\\|/|@|www.|://|.|3.5|+|++|#|é|\u{301}|İ|ß|ﬁ|\
    𠀀|\u{200b}|\n|\0|🙂|한국어|かな|K-means|A/B|&|_|(|)|SVM|soil water|water flow|cases|case|bases|basis";

fn corpus(seed: u64, size: usize) -> Vec<Record> {
    let parts: Vec<&str> = PARTS.split('|').collect();
    let mut dice = Dice(seed);
    let text = |dice: &mut Dice, most: usize| -> String {
        let part = |dice: &mut Dice| {
            if dice.below(3) == 0 {
                dice.filler(150)
            } else {
                dice.pick(&parts).to_owned()
            }
        };
        (0..dice.below(most))
            .map(|_| part(dice) + dice.pick(&[" ", " ", ""]))
            .collect()
    };
    let one = |_| {
        // Even seeds have so few keywords that collocations are sought.
        let count = if seed % 2 == 1 {
            dice.below(4)
        } else {
            dice.below(4) / 3
        };
        let keywords = (0..count).map(|_| text(&mut dice, 4)).collect();
        Record {
            title: text(&mut dice, 40),
            keywords,
            ..Record::default()
        }
    };
    (0..size).map(one).collect()
}

fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Learns as a cluster would: in shards whose tallies arrive in any order.
fn learn(settings: &TextSettings, corpus: &[Record], shard_size: usize) -> Learned {
    let segmenter = Segmenter::new(&sent(&Lexicon::new(settings)));
    let segment = |(index, records)| segmenter.segment((index * shard_size) as u64, records);
    let shards: Vec<_> = corpus.chunks(shard_size).enumerate().map(segment).collect();
    let mut dice = Dice(shard_size as u64);
    let mut learner = Learner::new(settings, corpus.len() as u64);
    while let Some(question) = learner.question() {
        let survey = Survey::new(&sent(&*question));
        let mut tallies: Vec<_> = shards
            .iter()
            .map(|shard| sent(&survey.tally(shard)))
            .collect();
        while !tallies.is_empty() {
            learner.absorb(tallies.swap_remove(dice.below(tallies.len())));
        }
        learner.end_round();
    }
    learner.finish().unwrap()
}

fn encode(pipeline: &Pipeline, corpus: &[Record]) -> Vec<Vec<u32>> {
    Encoder::new(pipeline).encode(&Segmenter::new(pipeline.lexicon()).segment(0, corpus))
}

fn settings(seed: u64) -> TextSettings {
    match seed % 3 {
        0 => TextSettings::default(),
        1 => TextSettings {
            synonyms: owned(&["支持向量机, svm", "gps, neural network"]),
            stop_words: owned(&["数据"]),
            ..min_df(3)
        },
        _ => TextSettings {
            pretokenized: seed == 2,
            ..min_df(1)
        },
    }
}

#[test]
fn shards_and_their_order_change_nothing() {
    for seed in 0..6 {
        let (corpus, settings) = (corpus(seed, 200), settings(seed));
        let whole = learn(&settings, &corpus, corpus.len());
        for shard_size in [1, 37] {
            let sharded = learn(&settings, &corpus, shard_size);
            assert!(
                sharded.pipeline == whole.pipeline && sharded.entries == whole.entries,
                "seed {seed}"
            );
            assert_eq!(
                (sharded.documents, sharded.tokens),
                (whole.documents, whole.tokens)
            );
        }
    }
}

#[test]
fn the_rows_equal_a_recount_through_the_saved_pipeline() {
    for seed in 0..12 {
        let corpus = corpus(seed, 300);
        let learned = learn(&settings(seed), &corpus, 64);
        let documents = encode(&sent(&learned.pipeline), &corpus);
        let words = learned.pipeline.words();
        for (id, word) in (0..).zip(words) {
            let count = documents
                .iter()
                .flatten()
                .filter(|&&other| other == id)
                .count() as u64;
            let spread = documents
                .iter()
                .filter(|document| document.contains(&id))
                .count() as u64;
            let row = &learned.entries[id as usize];
            assert_eq!(
                (&row.word, row.count, row.documents, row.cut),
                (word, count, spread, None),
                "seed {seed}"
            );
            assert!(
                !word.is_empty() && !word.contains('\n') && !words[..id as usize].contains(word),
                "{word:?}"
            );
        }
        assert_eq!(
            learned.tokens,
            documents
                .iter()
                .map(|document| document.len() as u64)
                .sum::<u64>()
        );
        assert!(
            learned.documents
                >= documents
                    .iter()
                    .filter(|document| !document.is_empty())
                    .count() as u64
        );
    }
}

#[test]
fn a_shard_may_hold_more_words_than_sixteen_bits_count() {
    let words: Vec<String> = (0..70_000).map(|index| format!("w{index:05}")).collect();
    let corpus = [
        record(&words.join(" "), &[]),
        record("w69999 w65534 w65535 w00000", &[]),
    ];
    let learned = learn(
        &TextSettings {
            pretokenized: true,
            ..TextSettings::default()
        },
        &corpus,
        2,
    );
    let spell = |ids: &Vec<u32>| {
        Vec::from_iter(
            ids.iter()
                .map(|&id| learned.pipeline.words()[id as usize].as_str()),
        )
        .join(" ")
    };
    assert!(
        encode(&learned.pipeline, &corpus)
            .iter()
            .map(spell)
            .eq(corpus.iter().map(|record| record.text.clone()))
    );
}

#[test]
fn a_new_text_may_use_a_plural_that_training_never_saw() {
    let pipeline = tokenizer(&min_df(2), &records(&["river, GP", "river, GP, GPS"]))
        .learn()
        .unwrap()
        .pipeline;
    assert_eq!(pipeline.words(), ["gp", "river"]);
    assert_eq!(
        encode(&pipeline, &records(&["Rivers and lakes", "GPS"])),
        [vec![1], vec![]]
    );
}

#[test]
fn a_damaged_pipeline_is_refused() {
    let pipeline = tokenizer(&min_df(1), &records(&["river, lake"]))
        .learn()
        .unwrap()
        .pipeline;
    let saved = serde_json::to_string(&pipeline).unwrap();
    assert!(
        serde_json::from_str::<Pipeline>(&saved.replace(r#"["lake","river"]"#, r#"["lake"]"#))
            .is_err()
    );
}
