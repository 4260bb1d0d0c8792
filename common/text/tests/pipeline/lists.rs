//! Users' dictionaries, stop lists and synonyms.

use redian_text::{TextSettings, WordList, read_word_list};

use crate::{owned, records, tokens};

fn read(bytes: &[u8], kind: WordList) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list.txt");
    std::fs::write(&path, bytes).unwrap();
    read_word_list(&path, kind).map_err(|error| error.to_string())
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    for lines in [
        &["石墨烯 30 n", "边缘计算", "edge computing"][..],
        &["图像"],
        &["土壤", "模型"],
    ] {
        let windows = format!("# a note\r\n\r\n {} \r\n", lines.join("\r\n"));
        let marked = format!("\u{feff}{windows}");
        for bytes in [
            lines.join("\n").into_bytes(),
            lines.join("\r").into_bytes(),
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::GBK.encode(&windows).0.into_owned(),
        ] {
            assert_eq!(read(&bytes, WordList::Dictionary).unwrap(), lines);
        }
    }
    let big5 = encoding_rs::BIG5.encode("圖書館\r\n數位人文\r\n資料庫").0;
    assert!(
        read(&big5, WordList::StopWords)
            .unwrap_err()
            .contains("UTF-8")
    );
}

#[test]
fn a_bad_list_is_named_with_its_line() {
    let message = read(b"car, auto\r\n\r\nbicycle\r\n", WordList::Synonyms).unwrap_err();
    assert!(
        message.contains("list.txt, line 3") && message.contains("bicycle"),
        "{message}"
    );
    assert!(
        read(b"PK\x03\x04\0\0", WordList::StopWords)
            .unwrap_err()
            .contains("plain text")
    );
    assert!(
        read(&[b'x'; 500], WordList::Dictionary)
            .unwrap_err()
            .contains("line 1")
    );
}

#[test]
fn dictionary_words_stay_whole() {
    let settings = TextSettings {
        dictionary: owned(&[
            "邊緣計算",
            "Edge Device 5 n",
            "Node.js",
            "AI",
            "生命起源 99999",
            "人工智能 0",
            "矛",
            "方法",
        ]),
        ..TextSettings::default()
    };
    let corpus = records(&[
        "边缘计算 edge devices, node.js training",
        "研究生命起源，人工智能，矛的方法",
    ]);
    assert_eq!(
        tokens(&settings, &corpus),
        [
            "边缘计算|edge device|node.js|training",
            "生命起源|人工|智能|矛|方法"
        ]
    );
}

#[test]
fn stop_words_are_folded_as_the_text_is() {
    let settings = TextSettings {
        stop_words: owned(&[
            "Model",
            "圖像 土壤",
            "river delta，ＣＮＮ",
            "——",
            "边缘计算",
        ]),
        dictionary: owned(&["边缘计算"]),
        ..TextSettings::default()
    };
    let corpus = records(&[
        "models of a river delta, a river and a cnn",
        "图像和土壤的边缘计算与分类",
    ]);
    assert_eq!(tokens(&settings, &corpus), ["river", "分类"]);
}

#[test]
fn synonyms_are_shown_as_the_first() {
    let settings = TextSettings {
        synonyms: owned(&[
            "支持向量机，SVM，support vector machine",
            "car auto",
            "auto, motor vehicle",
            "LLM => language model",
        ]),
        ..TextSettings::default()
    };
    let corpus = records(&[
        "SVMs, support vector machines, 支持向量机",
        "autos, motor vehicles, cars, cars",
        "LLMs",
    ]);
    assert_eq!(
        tokens(&settings, &corpus),
        [
            "支持向量机|支持向量机|支持向量机",
            "car|car|car|car",
            "language model"
        ]
    );
}

#[test]
fn a_synonym_may_be_shown_in_a_language_that_the_corpus_lacks() {
    let settings = TextSettings {
        synonyms: owned(&["支持向量机, svm"]),
        ..TextSettings::default()
    };
    assert_eq!(tokens(&settings, &records(&["svm"])), ["支持向量机"]);
}

#[test]
fn settings_that_cannot_be_followed_are_refused() {
    for fraction in [0.0, 50.0, f64::NAN] {
        assert!(
            TextSettings {
                max_df: Some(fraction),
                ..TextSettings::default()
            }
            .validate()
            .is_err()
        );
    }
    assert!(
        TextSettings {
            pretokenized: true,
            synonyms: owned(&["a, b"]),
            ..TextSettings::default()
        }
        .validate()
        .is_err()
    );
}

#[test]
fn a_dictionary_entry_may_hold_punctuation() {
    let with = |lines: &[&str]| TextSettings {
        dictionary: owned(lines),
        ..TextSettings::default()
    };
    let text = records(&["中、西部地区讲绿水青山，金山银山"]);
    for (lines, term) in [
        (&["中、西部地区"][..], "中、西部地区"),
        (&["绿水青山，金山银山 9"], "绿水青山,金山银山"),
        (
            &["石墨烯", "蜂群", "绿水青山，金山银山"],
            "绿水青山,金山银山",
        ),
    ] {
        let words = tokens(&with(lines), &text).remove(0);
        assert!(words.split('|').any(|word| word == term), "{words}");
    }
    assert!(with(&["石墨烯，碳纳米管"]).validate().is_err());
}
