//! The vocabulary flags, `tokens` and `vocabulary.csv`.

use serde_json::json;

use crate::harness::{Scratch, column, real_data};

const THEMES: [[&str; 6]; 2] = [
    [
        "machine translation",
        "decoders",
        "decoder",
        "SVM",
        "語料庫",
        "语料库",
    ],
    [
        "遗传算法",
        "蚁群算法",
        "支持向量机",
        "边缘节点",
        "种群",
        "Mutation",
    ],
];

/// Sixty records, each with five of its theme's six terms, boilerplate and a word of its own.
fn with_papers() -> Scratch {
    let scratch = Scratch::new();
    let paper = |number: usize| {
        let mut terms = THEMES[number % 2].to_vec();
        terms.remove(number / 2 % 6);
        let text = format!(
            "本文提出，we propose: {}; benchmark, only{number}x, 42",
            terms.join(", ")
        );
        json!({ "id": number.to_string(), "text": text }).to_string() + "\n"
    };
    scratch.write("papers.jsonl", (0..60).map(paper).collect::<String>());
    scratch
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn tokens_keeps_keywords_whole_and_drops_stop_words() {
    let scratch = Scratch::new();
    let record = json!({
        "id": "a",
        "title": "本文提出基于支持向量機的Deep  Learning",
        "abstract": "We propose ＣＮＮs and a CNN; the CNN is at https://example.org/cnn.",
        "keywords": ["支持向量机", "deep learning"],
    });
    scratch.write("one.jsonl", record.to_string());
    let tokens = [
        "支持向量机",
        "deep learning",
        "cnn",
        "cnn",
        "cnn",
        "支持向量机",
        "deep learning",
    ];
    assert_eq!(
        scratch.ok("tokens one.jsonl").json_lines(),
        [json!({ "id": "a", "tokens": tokens })]
    );
}

#[test]
fn the_table_gives_each_word_its_counts_and_its_rule() {
    let scratch = with_papers();
    scratch.ok("mine papers.jsonl --topics 2 --sweeps 5");
    let rows = scratch.table("hotspots/vocabulary.csv");
    let cell = |word: &str, name: &str| {
        let row = column(&rows, "word")
            .iter()
            .position(|&other| other == word)
            .expect(word);
        column(&rows, name)[row]
    };
    for (word, expected) in [
        ("machine translation", ["25", "25", "collocation", ""]),
        ("蚁群算法", ["25", "25", "collocation", ""]),
        ("语料库", ["50", "30", "text", ""]),
        ("decoder", ["50", "30", "text", ""]),
        ("benchmark", ["60", "60", "text", "max-df"]),
        ("only7x", ["1", "1", "text", "min-df"]),
        ("we", ["60", "60", "text", "general stop word"]),
        ("propose", ["60", "60", "text", "academic stop word"]),
        ("42", ["60", "60", "text", "number"]),
    ] {
        assert_eq!(
            ["count", "documents", "origin", "cut"].map(|name| cell(word, name)),
            expected,
            "{word}"
        );
    }
    assert_eq!(cell("decoder", "forms"), "decoders");
    let kept = column(&rows, "cut")
        .iter()
        .filter(|cut| cut.is_empty())
        .count();
    assert_eq!(scratch.json("hotspots/run.json")["vocabulary"], kept);
}

#[test]
fn lists_saved_on_windows_give_the_same_model_which_needs_them_no_more() {
    let scratch = with_papers();
    let mine = |out: &str| {
        let lists = "--dictionary terms.txt --stop-words stop.txt --synonyms same.txt";
        scratch.ok(&format!(
            "mine papers.jsonl --topics 2 --sweeps 5 {lists} --out {out}"
        ));
    };
    scratch.write("terms.txt", "边缘节点 10 n\n");
    scratch.write("stop.txt", "种群\n");
    scratch.write("same.txt", "支持向量机,svm\n");
    mine("clean");
    scratch.write("terms.txt", "\u{feff}边缘节点 10 n\r\n\r\n");
    scratch.write("stop.txt", b"\xd6\xd6\xc8\xba\r\n"); // 种群 in GBK
    scratch.write("same.txt", utf16("支持向量机,svm\r\n"));
    mine("windows");
    scratch.assert_same_results("clean", "windows");

    for list in ["terms.txt", "stop.txt", "same.txt"] {
        std::fs::remove_file(scratch.path(list)).unwrap();
    }
    scratch.write("new.txt", "SVMs\n支持向量機\n边缘节点\n种群\n");
    let rows = crate::harness::rows(&scratch.ok("infer windows new.txt").stdout);
    let (topics, weights) = (column(&rows, "topic"), column(&rows, "weight"));
    assert_eq!((topics[0], weights[0]), (topics[1], weights[1]));
    assert_eq!(
        Vec::from_iter(topics.iter().map(|topic| topic.is_empty())),
        [false, false, false, true]
    );
}

#[test]
fn bad_lists_and_cuts_name_the_cause() {
    let scratch = with_papers();
    scratch.write("same.txt", "car, auto\n\nbicycle\n");
    for (flags, phrases) in [
        ("--stop-words missing.txt", &["missing.txt"][..]),
        ("--synonyms same.txt", &["same.txt, line 3", "commas"]),
        ("--min-df 61", &["no word is left", "--min-df 1"]),
    ] {
        scratch.fails(&format!("mine papers.jsonl {flags}"), 1, phrases);
    }
    scratch.fails(
        "mine papers.jsonl --max-df 50",
        2,
        &["--max-df", "fraction"],
    );
}

#[test]
fn real_abstracts_without_keywords_get_their_terms() {
    let Some(papers) = real_data("papers/csl_cs.jsonl") else {
        return;
    };
    let scratch = Scratch::new();
    std::fs::copy(papers, scratch.path("papers.jsonl")).unwrap();
    let lines = scratch.ok("tokens papers.jsonl").json_lines();
    let uses = |word: &str| {
        lines
            .iter()
            .flat_map(|line| line["tokens"].as_array().unwrap())
            .filter(|&token| token == word)
            .count()
    };
    for term in [
        "支持向量机",
        "无线传感器网络",
        "遗传算法",
        "聚类",
        "bp神经网络",
    ] {
        assert!(uses(term) >= 20, "{term}");
    }
    for junk in ["本文", "提出", "的", "一种", "集上", "支持向量"] {
        assert!(uses(junk) < 20, "{junk}");
    }
}
