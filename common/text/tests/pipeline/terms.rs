//! Keywords, compounds and collocations.

use redian_text::{Cut, Origin, TextSettings};
use redian_types::Record;

use crate::{Dice, entry, min_df, record, records, tokenizer, tokens, words_of};

#[test]
fn keywords_stay_whole_in_every_record() {
    let corpus = [
        record(
            "",
            &[
                "支持向量机",
                "K-means算法",
                "Deep Learning",
                "Internet of Things",
                "neural networks",
                "ASP.NET",
            ],
        ),
        record(
            "用支持向量机和k-means算法做deep-learning, the internet of things, a neural network, asp.net",
            &[],
        ),
    ];
    let expected =
        "支持向量机|k-means算法|deep learning|internet of things|neural networks|asp.net";
    assert_eq!(tokens(&TextSettings::default(), &corpus), [expected; 2]);
}

#[test]
fn keywords_break_no_word_and_cross_no_punctuation() {
    let corpus = [
        record("", &["AI", "ML", "人工", "deep learning"]),
        record("training HTML 人工智能 deep, learning", &[]),
    ];
    assert_eq!(
        tokens(&TextSettings::default(), &corpus)[1],
        "training|html|人工智能|deep|learning"
    );
}

#[test]
fn a_keyword_with_its_abbreviation_is_two() {
    let corpus = [
        record("", &["支持向量机（SVM）"]),
        record("支持向量机", &[]),
    ];
    assert_eq!(
        tokens(&TextSettings::default(), &corpus),
        ["支持向量机|svm", "支持向量机"]
    );
}

#[test]
fn stop_words_win_over_keywords() {
    assert_eq!(
        tokens(
            &TextSettings::default(),
            &[record("", &["研究", "应用研究", "method", "矛"])]
        ),
        ["矛"]
    );
}

#[test]
fn a_rare_keyword_falls_back_to_the_terms_inside_it() {
    let corpus = [
        record("", &["轻量卷积神经网络", "卷积神经网络"]),
        record("卷积神经网络，轻量", &["sparse neural network"]),
        record("sparse", &["neural network"]),
    ];
    assert_eq!(
        tokens(&min_df(2), &corpus),
        [
            "轻量|卷积神经网络|卷积神经网络",
            "卷积神经网络|轻量|sparse|neural network",
            "sparse|neural network"
        ]
    );
    let learned = tokenizer(&min_df(2), &corpus).learn().unwrap();
    assert_eq!(
        entry(&learned, "sparse neural network").cut,
        Some(Cut::RareTerm)
    );
    assert_eq!(entry(&learned, "卷积神经网络").origin, Origin::Keyword);
}

#[test]
fn a_keyword_that_longer_ones_leave_rare_falls_back_too() {
    let corpus = [
        record("soil", &["soil water flow"]),
        record("water", &["soil water flow"]),
        record("", &["soil water"]),
    ];
    assert_eq!(tokens(&min_df(2), &corpus)[2], "soil|water");
}

#[test]
fn a_compound_is_one_word_however_it_is_joined() {
    assert_eq!(
        words_of("fine-tuning, fine tuning, Fine‐Tuning, finetuning"),
        ["fine-tuning"; 4].join("|")
    );
    assert_eq!(
        words_of("datasets, dataset, dataset, data-set"),
        ["dataset"; 4].join("|")
    );
    assert_eq!(
        words_of("state-of-the-art graph-based parser"),
        "graph|parser"
    );
    assert_eq!(words_of("对样本聚类，在图像上配准"), "样本|聚类|图像|配准");
}

#[test]
fn a_stray_hyphen_joins_nothing() {
    let corpus = records(&["river-water, river water, river water, river water"]);
    assert_eq!(
        tokens(&TextSettings::default(), &corpus),
        [["river|water"; 4].join("|")]
    );
}

/// Records of invented words, with one of `phrases` in each.
fn planted(phrases: &[&str], keywords: &[&str]) -> Vec<Record> {
    let mut dice = Dice(1);
    let text = |_| {
        let mut words: Vec<String> = (0..30).map(|_| dice.filler(300)).collect();
        words.insert(dice.below(30), dice.pick(phrases).to_owned());
        record(&words.join(" "), keywords)
    };
    (0..300).map(text).collect()
}

fn collocations(settings: &TextSettings, corpus: &[Record]) -> Vec<String> {
    let entries = tokenizer(settings, corpus)
        .learn()
        .unwrap()
        .entries
        .into_iter();
    let mut found: Vec<_> = entries
        .filter(|entry| entry.origin == Origin::Collocation)
        .map(|entry| entry.word)
        .collect();
    found.sort();
    found
}

#[test]
fn planted_collocations_are_found_and_nothing_else() {
    let phrases = [
        "machine translation",
        "support vector machines",
        "support vector machines",
        "support vector machine",
        "sentiment analysis",
        "we propose the parser",
        "蚁群算法",
        "提出了无线传感器网络的",
    ];
    assert_eq!(
        collocations(&TextSettings::default(), &planted(&phrases, &[])),
        [
            "machine translation",
            "sentiment analysis",
            "support vector machines",
            "无线传感器网络",
            "蚁群算法"
        ]
    );
    assert_eq!(
        collocations(&TextSettings::default(), &planted(&phrases, &["soil"])),
        ["无线传感器网络", "蚁群算法"]
    );
}

#[test]
fn chinese_keywords_leave_english_collocations_to_be_found() {
    let corpus = planted(&["machine translation", "蚁群算法"], &["土壤"]);
    assert_eq!(
        collocations(&TextSettings::default(), &corpus),
        ["machine translation"]
    );
}

#[test]
fn a_function_word_may_begin_a_chinese_term_but_not_end_one() {
    let corpus = planted(&["中值滤波", "在图像中"], &[]);
    assert_eq!(
        collocations(&TextSettings::default(), &corpus),
        ["中值滤波"]
    );
}

#[test]
fn a_common_word_completes_a_collocation() {
    let mut corpus = planted(&[""], &[]);
    for (index, record) in corpus.iter_mut().enumerate() {
        record.text += &", model".repeat(index % 2 * 8);
        if index < 6 {
            record.text += ", hidden markov model";
        }
    }
    assert_eq!(
        collocations(&TextSettings::default(), &corpus),
        ["hidden markov model"]
    );
}

#[test]
fn no_collocation_hides_a_word_of_the_users_lists() {
    let corpus = planted(
        &["svm classifier", "noisy channel", "machine translation"],
        &[],
    );
    let settings = TextSettings {
        synonyms: vec!["support vector machine, svm".into()],
        stop_words: vec!["noisy".into()],
        ..TextSettings::default()
    };
    assert_eq!(collocations(&settings, &corpus), ["machine translation"]);
}

#[test]
fn words_that_only_share_a_theme_are_no_collocation() {
    let mut dice = Dice(2);
    let text = |index: usize| {
        let words: Vec<String> = (0..40)
            .map(|_| format!("t{}{}", index % 40, dice.filler(4)))
            .collect();
        record(&words.join(" "), &[])
    };
    let corpus: Vec<Record> = (0..600).map(text).collect();
    assert_eq!(collocations(&TextSettings::default(), &corpus), [""; 0]);
}
