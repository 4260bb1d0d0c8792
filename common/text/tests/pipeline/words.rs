//! Single words: folding, stop words, junk, plurals and cuts.

use redian_text::{Cut, Error, TextSettings};

use crate::{entry, record, records, tokenizer, tokens, words_of};

#[test]
fn chinese_and_english_share_an_abstract() {
    assert_eq!(
        words_of("本文提出了一种基于BERT的图像分类方法。We propose a novel parser."),
        "bert|图像|分类|parser"
    );
}

#[test]
fn width_case_and_script_are_folded() {
    assert_eq!(
        words_of("ＣＮＮ，Cnn，ﬁlter，cafe\u{301}，CAFÉ，hy\u{ad}brid"),
        "cnn|cnn|filter|café|café|hybrid"
    );
    assert_eq!(
        words_of("圖書館的數據庫與幹細胞"),
        words_of("图书馆的数据库与干细胞")
    );
    assert_eq!(words_of("乾隆的著作"), "乾隆|著作");
}

#[test]
fn subject_words_are_no_stop_words() {
    assert_eq!(
        words_of("information, system, AI, network, learning"),
        "information|system|ai|network|learning"
    );
}

#[test]
fn a_single_character_is_kept_only_if_it_names_a_subject() {
    assert_eq!(words_of("镉，量，酶，型，x"), "镉|酶");
}

#[test]
fn words_of_any_length_differ_by_any_letter() {
    let changed = |length: usize, at: usize| "q".repeat(at) + "z" + &"q".repeat(length - at - 1);
    let words: Vec<String> = (2..40)
        .flat_map(|length| (0..length).map(move |at| changed(length, at)))
        .collect();
    assert_eq!(words_of(&words.join(" ")), words.join("|"));
}

#[test]
fn numbers_addresses_and_latex_leave_nothing() {
    for junk in [
        "12,345.6% 3rd 100k 20ms 1990s 3x3 1e5 三种 第二个 25℃",
        "https://example.org/parser-code?x=abc www.example.com/tree github.com/someone/tool",
        "first.last@example.edu doi:10.1234/abcd.efgh",
        r"$\alpha_{max} = \frac{left}{right}$ \citep{key2020word} \textbf{}",
    ] {
        assert_eq!(
            words_of(&format!("soil {junk} water")),
            "soil|water",
            "{junk}"
        );
    }
    assert_eq!(
        words_of(r"\emph{soil} costs $5 near rivers and $9 inland"),
        "soil|costs|rivers|inland"
    );
    assert_eq!(words_of("见https://example.org/a土壤"), "土壤");
}

#[test]
fn names_with_signs_stay_whole() {
    assert_eq!(
        words_of(
            "C++, C#, H.264, 3D, 5G, TCP/IP, R&D, COVID-19, K-means, Parkinson’s, input/output"
        ),
        "c++|c#|h.264|3d|5g|tcp/ip|r&d|covid-19|k-means|parkinson|input|output"
    );
}

#[test]
fn plurals_join_their_singulars_under_the_commonest_form() {
    for (commoner, rarer) in [
        ("networks", "network"),
        ("city", "cities"),
        ("movies", "movie"),
        ("class", "classes"),
        ("bias", "biases"),
        ("cache", "caches"),
        ("patch", "patches"),
        ("corpora", "corpus"),
        ("hypothesis", "hypotheses"),
        ("matrix", "matrices"),
        ("topics", "topic"),
        ("llms", "llm"),
        ("gpu", "gpus"),
    ] {
        assert_eq!(
            words_of(&format!("{rarer}, {commoner}, {commoner}")),
            [commoner; 3].join("|")
        );
    }
}

#[test]
fn words_that_only_look_alike_stay_apart() {
    for words in [
        "university, universe",
        "bias, bia",
        "news",
        "means, mean",
        "physics, physic",
        "linguistics, linguistic",
        "humanities, humanity",
        "GPS, GP",
        "loss, lose, lo",
        "status, statu",
        "diagnosis, diagnosi",
    ] {
        assert_eq!(words_of(words), words.to_lowercase().replace(", ", "|"));
    }
}

#[test]
fn an_acronym_is_no_function_word() {
    assert_eq!(
        words_of("IT治理，IT审计，IT外包"),
        "it|治理|it|审计|it|外包"
    );
    assert_eq!(
        words_of("IT IS THE SOIL, IT IS THE RAIN, IT IS THE WIND"),
        "soil|rain|wind"
    );
}

#[test]
fn each_cut_word_names_its_rule() {
    let long = "z".repeat(60);
    let texts: Vec<String> = (0..40)
        .map(|index| {
            format!(
                "the paper, soil, {}, 42, q, {long}, word{index}x, rain",
                ["sand", "clay"][index % 2]
            )
        })
        .collect();
    let settings = TextSettings {
        stop_words: vec!["Rain".into()],
        ..TextSettings::default()
    };
    let learned = tokenizer(
        &settings,
        &records(&Vec::from_iter(texts.iter().map(String::as_str))),
    )
    .learn()
    .unwrap();
    assert_eq!(learned.pipeline.words(), ["clay", "sand"]);
    assert_eq!(
        (learned.tokens, learned.min_df, learned.max_df),
        (40, 2, 0.9)
    );
    for (word, cut, documents) in [
        ("the", Cut::GeneralStopWord, 40),
        ("paper", Cut::AcademicStopWord, 40),
        ("rain", Cut::UserStopWord, 40),
        ("42", Cut::Number, 40),
        ("q", Cut::SingleCharacter, 40),
        (&long, Cut::TooLong, 40),
        ("word7x", Cut::Rare, 1),
        ("soil", Cut::Common, 40),
    ] {
        let row = entry(&learned, word);
        assert_eq!(
            (row.cut, row.count, row.documents),
            (Some(cut), documents, documents),
            "{word}"
        );
    }
}

#[test]
fn an_empty_vocabulary_names_its_cause() {
    let learn = |settings, texts| tokenizer(&settings, &records(texts)).learn().err();
    assert!(matches!(
        learn(TextSettings::default(), &["the 1", "的"]),
        Some(Error::OnlyStopWords)
    ));
    assert!(matches!(
        learn(TextSettings::default(), &[]),
        Some(Error::OnlyStopWords)
    ));
    assert!(matches!(
        learn(crate::min_df(2), &["soil", "rain"]),
        Some(Error::AllCut {
            rare: 2,
            common: 0,
            ..
        })
    ));
}

#[test]
fn pretokenized_text_is_only_split() {
    let settings = TextSettings {
        pretokenized: true,
        ..TextSettings::default()
    };
    let corpus = vec![record("The the\t1 ＣＮＮ，\u{3000}數據 cats cat a-b", &[]); 30];
    assert_eq!(
        tokens(&settings, &corpus)[0],
        "The|the|1|ＣＮＮ，|數據|cats|cat|a-b"
    );
    assert_eq!(
        tokenizer(&settings, &corpus).learn().unwrap().tokens,
        8 * 30
    );
}
