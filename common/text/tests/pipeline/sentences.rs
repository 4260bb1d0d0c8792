//! Sentences and nouns.

use redian_text::{Cut, Encoder, Error, Segmenter, TextSettings};
use redian_types::Record;

use crate::{Dice, entry, min_df, owned, record, records, tokenizer, tokens};

/// Each record's words, with `|` between its sentences. They must be the very words that LDA gets.
fn sentences(settings: &TextSettings, records: &[Record]) -> Vec<String> {
    let pipeline = tokenizer(settings, records).learn().unwrap().pipeline;
    let (encoder, shard) = (
        Encoder::new(&pipeline),
        Segmenter::new(pipeline.lexicon()).segment(0, records),
    );
    let spelled = |ids: &[u32]| {
        Vec::from_iter(ids.iter().map(|&id| &*pipeline.words()[id as usize])).join(" ")
    };
    let texts = encoder
        .sentences(&shard)
        .into_iter()
        .zip(encoder.encode(&shard));
    let shown = texts.map(|(text, words)| {
        assert_eq!(Vec::from_iter(text.iter()).concat(), words);
        assert_eq!(text.words, words);
        assert!(text.iter().all(|sentence| !sentence.is_empty()));
        Vec::from_iter(text.iter().map(spelled)).join("|")
    });
    shown.collect()
}

fn pretokenized() -> TextSettings {
    TextSettings {
        pretokenized: true,
        ..TextSettings::default()
    }
}

#[test]
fn sentences_end_where_a_reader_would_end_them() {
    let cases = [
        (
            "Coral dies. Kelp grows! Algae bloom? Fish; crab",
            "coral dies|kelp grows|algae bloom|fish|crab",
        ),
        ("coral dies. kelp grows", "coral dies|kelp grows"),
        ("Coral, kelp: fish (crab)", "coral kelp fish crab"),
        (
            "\"Coral dies.\" Kelp... Fish.Crab",
            "coral dies|kelp|fish|crab",
        ),
        (
            "Coral, e.g. kelp, i.e. Fish vs. Crab",
            "coral kelp fish crab",
        ),
        ("Coral of J. Smith in the U.S. Navy", "coral smith navy"),
        (
            "Smith et al. (2019) ate kelp, etc. Coral",
            "smith ate kelp|coral",
        ),
        (
            "Coral at 3.5 of node.js in 2019. Kelp",
            "coral node js|kelp",
        ),
        ("Coral isn't. Kelp's. Fish", "coral|kelp|fish"),
        ("Coral at https://example.org/reef. Kelp", "coral|kelp"),
        ("Coral\r\nkelp\r\n \r\nfish", "coral kelp|fish"),
        ("Coral. It is so. Kelp", "coral|kelp"),
        (
            "珊瑚，海藻。电池！小麦？玉米；水稻……汽车",
            "珊瑚 海藻|电池|小麦|玉米|水稻|汽车",
        ),
        (
            "珊瑚.海藻．电池3.5小麦CNN.玉米",
            "珊瑚|海藻|电池 小麦 cnn|玉米",
        ),
        ("“珊瑚。”海藻、电池：小麦", "珊瑚|海藻 电池 小麦"),
    ];
    for (text, expected) in cases {
        assert_eq!(
            sentences(&TextSettings::default(), &records(&[text])),
            [expected]
        );
    }
}

#[test]
fn a_title_is_a_sentence_and_so_are_the_keywords_together() {
    let paper = Record {
        title: "Coral reefs".into(),
        r#abstract: "Kelp grows".into(),
        ..record("Fish swim", &["st. john wort", "crab.", "squid"])
    };
    assert_eq!(
        sentences(&TextSettings::default(), &[paper]),
        ["coral reefs|kelp grows|fish swim|st. john wort crab squid"]
    );
}

#[test]
fn tokens_end_a_sentence_at_a_line_break_or_a_closing_sign_which_stays() {
    let texts = records(&["a b . c d. e 。 f\ng ?! h", "", "a"]);
    assert_eq!(
        sentences(&pretokenized(), &texts),
        ["a b .|c d. e 。|f|g ?!|h", "", "a"]
    );
}

#[test]
fn ends_stay_in_place_among_more_words_than_sixteen_bits_can_number() {
    let sentence = |number: usize| format!("w{number}a w{number}b w{number}c");
    let text = |first: usize| Vec::from_iter((first..first + 12_000).map(sentence));
    let texts = [0, 12_000, 6000].map(|first| text(first).join("\n"));
    let found = sentences(
        &pretokenized(),
        &records(&texts.each_ref().map(String::as_str)),
    );
    assert!(found == texts.map(|text| text.replace('\n', "|")));
}

#[test]
fn any_mix_of_signs_keeps_every_word() {
    let parts = [
        "coral", "Kelp", "é", "珊瑚", "e.g", "al", "J", "7", ".", ".", ". ", "。", "\n", " ", "'",
        "?", "a@b.cn", "$x_1$",
    ];
    let mut dice = Dice(8);
    let texts =
        Vec::from_iter((0..300).map(|_| String::from_iter((0..30).map(|_| dice.pick(&parts)))));
    let records = Vec::from_iter(texts.iter().map(|text| record(text, &[])));
    assert!(
        sentences(&min_df(1), &records)
            .iter()
            .any(|text| text.contains('|'))
    );
}

fn nouns() -> TextSettings {
    TextSettings {
        nouns: true,
        ..TextSettings::default()
    }
}

#[test]
fn nouns_names_and_given_terms_are_kept() {
    let texts = [
        record("北京的汽车的销量迅速下跌，漂亮的手机吸引消费者", &[]),
        record("跳舞，奔跑，离开 GPU", &["跳舞"]),
    ];
    let settings = TextSettings {
        dictionary: owned(&["奔跑"]),
        ..nouns()
    };
    assert_eq!(
        tokens(&settings, &texts),
        ["北京|汽车|销量|手机|消费者", "跳舞|奔跑|gpu|跳舞"]
    );
    let learned = tokenizer(&settings, &texts).learn().unwrap();
    assert_eq!(entry(&learned, "吸引").cut, Some(Cut::NoNoun));
    assert_eq!(learned.warning, None);
}

#[test]
fn other_languages_keep_their_words_with_a_warning_and_no_noun_is_an_error() {
    let learn = |settings, text| tokenizer(&settings, &records(&[text])).learn();
    let learned = learn(nouns(), "Coral grows slowly 汽车").unwrap();
    assert_eq!(learned.pipeline.words().len(), 4);
    assert!(learned.warning.unwrap().contains("Chinese only; the 75%"));
    assert_eq!(
        learn(TextSettings::default(), "Coral grows")
            .unwrap()
            .warning,
        None
    );
    assert!(matches!(learn(nouns(), "迅速下跌"), Err(Error::NoNouns)));
}

#[test]
fn a_wording_has_its_stop_words_and_the_pieces_of_each_word() {
    let records = [
        record(
            "Of the. The neural networks, of Corals. Corals",
            &["neural network"],
        ),
        record("珊瑚的白化", &[]),
    ];
    let pipeline = tokenizer(
        &TextSettings {
            max_df: Some(1.0),
            ..min_df(1)
        },
        &records,
    )
    .learn()
    .unwrap()
    .pipeline;
    let shard = Segmenter::new(pipeline.lexicon()).segment(0, &records);
    let wordings = Encoder::new(&pipeline).wordings(&shard, |_, first_word| first_word < 2);
    let found = wordings
        .iter()
        .map(|it| (it.record, it.pieces.join("|"), it.words.clone()));
    assert_eq!(
        Vec::from_iter(found),
        [
            (
                0,
                "the|neural|networks||of|corals|".to_owned(),
                vec![1..3, 5..6]
            ),
            (1, "珊瑚|的|白化|".to_owned(), vec![0..1, 2..3]),
        ]
    );
}
