//! An acronym and its long form.

use redian_text::{Encoder, Segmenter, TextSettings};

use crate::{entry, owned, records, tokenizer, tokens};

const ENGLISH: [&str; 4] = [
    "Large language models (LLMs) hallucinate.",
    "Bees beat a large language model (LLM).",
    "LLMs dream.",
    "Large language models sing.",
];

fn read(texts: &[&str]) -> Vec<String> {
    tokens(&TextSettings::default(), &records(texts))
}

#[test]
fn a_defined_acronym_is_its_long_form_and_a_definition_counts_once() {
    let learned = tokenizer(&TextSettings::default(), &records(&ENGLISH))
        .learn()
        .unwrap();
    let term = entry(&learned, "large language model");
    assert_eq!((term.count, term.documents), (4, 4));
    assert_eq!(term.forms, ["llm", "llms"]);

    let pipeline = &learned.pipeline;
    let unseen = Segmenter::new(pipeline.lexicon()).segment(0, &records(&["an LLM"]));
    let ids = &Encoder::new(pipeline).encode(&unseen)[0];
    assert_eq!(pipeline.words()[ids[0] as usize], term.word);
}

#[test]
fn a_chinese_long_form_starts_after_a_stop_word_and_may_have_a_gloss() {
    let words = read(&[
        "采用卷积神经网络（CNN）",
        "蜜蜂和卷积神经网络（Convolutional Neural Network，CNN）",
        "蜜蜂的CNN",
    ]);
    assert_eq!(
        words,
        ["卷积神经网络", "蜜蜂|卷积神经网络", "蜜蜂|卷积神经网络"]
    );
}

#[test]
fn doubtful_acronyms_stay_words_of_their_own() {
    let (distil, discover) = ("knowledge distillation (KD)", "knowledge discovery (KD)");
    let (cat, forest) = ("computer aided translation (CAT)", "random forest (RF)");
    let role = "基于角色的访问控制(RBAC)";
    let index = "Arts, and Humanities Index (AHI)";
    let name = [&[forest; 2][..], &["RF"; 20]].concat();
    for (texts, acronym) in [
        (&[distil, distil, discover, "KD"][..], "kd"),
        (&[cat, cat, "cat"], "cat"),
        (&["random forest (RF), random forest (RF)", "RF"], "rf"),
        (&["boosted trees (RF)", "boosted trees (RF)", "RF"], "rf"),
        (&[role, role, "RBAC"], "rbac"),
        (&[index, index, "AHI"], "ahi"),
        (&name, "rf"),
    ] {
        assert_eq!(read(texts).last().unwrap(), acronym, "{texts:?}");
    }
}

#[test]
fn the_users_lists_and_a_classifiers_words_keep_the_acronym() {
    let settings = TextSettings {
        dictionary: owned(&["LLM"]),
        ..TextSettings::default()
    };
    assert_eq!(tokens(&settings, &records(&ENGLISH))[2], "llms|dream");
    let plain = tokenizer(&TextSettings::default(), &records(&ENGLISH)).learn_plain();
    assert!(plain.words().contains(&"llms".to_owned()));
}

#[test]
fn the_shards_and_their_order_change_nothing() {
    let mut apart = tokenizer(&TextSettings::default(), &[]);
    records(&ENGLISH)
        .chunks(1)
        .rev()
        .for_each(|shard| apart.push(shard));
    let together = tokenizer(&TextSettings::default(), &records(&ENGLISH));
    assert_eq!(
        apart.learn().unwrap().pipeline,
        together.learn().unwrap().pipeline
    );
}
