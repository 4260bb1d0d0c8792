//! `classify train`, `test` and `predict`.

use std::fs;

use serde_json::json;

use crate::harness::{Scratch, column, real_data, rows, run};
use crate::labelled::{CORAL, SOLAR, WHEAT, line, texts, themes};

/// With `train.jsonl` and `test.jsonl`.
fn with_themes() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_records("train.jsonl", &themes(30, 1));
    scratch.write_records("test.jsonl", &themes(10, 2));
    scratch
}

/// With `model` too.
pub fn trained() -> Scratch {
    let scratch = with_themes();
    scratch.ok("classify train train.jsonl --out model");
    scratch
}

#[test]
fn each_method_learns_the_classes_and_says_what_speaks_for_them() {
    let scratch = with_themes();
    for (method, first_word) in [("svm", 2), ("topics-svm", 4)] {
        let done = scratch.ok(&format!(
            "classify train train.jsonl --out model --method {method}"
        ));
        for (label, words) in [("sea", CORAL), ("power", SOLAR), ("farm", WHEAT)] {
            let line = line(&done.stdout, &format!("{label} 30"));
            assert!(
                words.contains(line[first_word].trim_end_matches(',')),
                "{line:?}"
            );
        }
        assert!(done.stderr.contains("did best in 5 folds"));
        assert_eq!(scratch.accuracy("model test.jsonl"), 1.0);

        let predicted = rows(&scratch.ok("classify predict model test.jsonl").stdout);
        assert_eq!(predicted.len(), 30);
        for row in &predicted {
            assert!(row["id"].ends_with(&row["label"]));
            assert!(row["score"].parse::<f64>().unwrap() > 0.0);
        }
    }
}

#[test]
fn the_classifier_is_the_same_on_any_threads_and_instruction_set() {
    let scratch = with_themes();
    let chinese = texts("海", &["珊瑚 潮汐 海藻 礁石 浮游生物"], 30, 3);
    scratch.write_records("more.jsonl", &chinese);
    for method in ["svm", "topics-svm"] {
        let train = format!("classify train train.jsonl more.jsonl --method {method}");
        scratch.ok(&format!("{train} --out one --threads 1"));
        let mut many = scratch.command(&format!("{train} --out many --threads 5 --shard-size 7"));
        run(many.env("REDIAN_SIMD", "scalar")).succeeded();
        assert!(scratch.bytes("one") == scratch.bytes("many"), "{method}");
    }
}

#[test]
fn topics_svm_has_the_very_model_that_mine_has() {
    let scratch = with_themes();
    let flags = "--topics 4 --sweeps 30 --alpha 0.5 --seed 7";
    scratch.ok(&format!("mine train.jsonl --keep-duplicates {flags}"));
    scratch.ok(&format!(
        "classify train train.jsonl --out own --method topics-svm {flags}"
    ));
    let done =
        scratch.ok("classify train train.jsonl --out lent --features-from hotspots --seed 7");
    assert!(done.stderr.contains("on 4 topics") && !done.stderr.contains("warning"));
    assert!(scratch.bytes("own") == scratch.bytes("lent"));

    fs::remove_dir_all(scratch.path("hotspots")).unwrap();
    assert_eq!(scratch.accuracy("lent test.jsonl"), 1.0);
}

#[test]
fn the_classifier_carries_its_text_pipeline() {
    let scratch = with_themes();
    scratch.write("synonyms.txt", "coral, madrepore\n");
    scratch.write("stop.txt", "wheat\n");
    scratch
        .ok("classify train train.jsonl --out model --synonyms synonyms.txt --stop-words stop.txt");
    for list in ["synonyms.txt", "stop.txt"] {
        fs::remove_file(scratch.path(list)).unwrap();
    }
    let done = scratch.piped("classify predict model -", "Madrepore\nwheat\nPanels\n");
    assert_eq!(column(&rows(&done.stdout), "label"), ["sea", "", "power"]);

    scratch.write_records(
        "cased.jsonl",
        &[texts("upper", &["A"], 5, 1), texts("lower", &["a"], 5, 1)].concat(),
    );
    scratch.ok("classify train cased.jsonl --out model --pretokenized");
    let done = scratch.piped("classify predict model -", "a,\nA,\n");
    assert_eq!(column(&rows(&done.stdout), "label"), ["lower", "upper"]);
}

#[test]
fn svm_keeps_academic_words_and_reads_new_chinese_words_by_their_characters() {
    let scratch = Scratch::new();
    let classes = [
        texts("鱼", &["鲤鱼 鲨鱼 带鱼 金鱼"], 8, 1),
        texts("树", &["松树 柳树 桃树 枫树"], 8, 1),
        texts("academic", &["paper propose"], 8, 1),
    ];
    scratch.write_records("train.jsonl", &classes.concat());
    scratch.ok("classify train train.jsonl --out model");
    let done = scratch.piped("classify predict model -", "鯽魚\n榕树\nWe propose\n");
    assert_eq!(
        column(&rows(&done.stdout), "label"),
        ["鱼", "树", "academic"]
    );
}

#[test]
fn test_gives_scores_by_class_and_the_matrix_in_three_forms() {
    let scratch = trained();
    // Two texts of the sea are labelled as farming.
    scratch.write_records("wrong.jsonl", &texts("farm", &[CORAL], 2, 5));
    let inputs = "model test.jsonl wrong.jsonl";
    let scores = scratch.scores(inputs);
    for (name, expected) in [
        ("accuracy", 30.0 / 32.0),
        ("precision", (2.0 + 10.0 / 12.0) / 3.0),
        ("recall", (2.0 + 10.0 / 12.0) / 3.0),
        ("f1", (1.0 + 2.0 * 20.0 / 22.0) / 3.0),
    ] {
        assert!((scores[name].as_f64().unwrap() - expected).abs() < 1e-12);
    }
    let farm = &scores["classes"][0];
    assert_eq!(farm["predicted"], json!({"farm": 10, "sea": 2}));

    let shown = scratch.ok(&format!("classify test {inputs} --figure matrix.svg"));
    assert_eq!(
        line(&shown.stdout, "farm")[1..],
        ["12", "1.000", "0.833", "0.909"]
    );
    assert_eq!(line(&shown.stdout, "1 farm")[2..], ["10", ".", "2"]);
    line(&shown.stdout, "Accuracy 93.8% on 32 texts");
    let figure = scratch.read("matrix.svg");
    for (text, times) in [(">farm<", 2), (">10<", 3), (">2<", 1)] {
        assert_eq!(figure.matches(text).count(), times, "{text}");
    }
    scratch.fails(
        "classify test model test.jsonl --figure test.jsonl",
        2,
        &[".svg"],
    );
}

#[test]
fn many_classes_show_their_commonest_errors_and_too_many_are_refused() {
    let scratch = Scratch::new();
    let text = |word, class| json!({"text": format!("word{word}x"), "label": format!("c{class}")});
    let classes = |count: usize| (0..count).map(|i| text(i, i)).collect::<Vec<_>>();
    scratch.write_records("train.jsonl", &classes(50));
    scratch.write_records("wrong.jsonl", &[text(7, 3), text(7, 3)]);
    scratch.ok("classify train train.jsonl --out model --c 1");
    let shown = scratch.ok("classify test model train.jsonl wrong.jsonl");
    assert_eq!(line(&shown.stdout, "c3 c7"), ["c3", "c7", "2"]);

    scratch.write_records("train.jsonl", &classes(1200));
    let train = "classify train train.jsonl --out model";
    scratch.fails(train, 1, &["train.jsonl:1001", "more than 1000"]);
    scratch.write_records("train.jsonl", &classes(1000));
    run(scratch.command(train).env("REDIAN_MEMORY_MB", "10")).failed(1, &["10 MB", "--min-df"]);
}

#[test]
fn folds_measure_on_texts_that_training_has_not_seen() {
    let scratch = with_themes();
    let done = scratch.ok("classify train train.jsonl --out folded --folds 3");
    line(&done.stdout, "Accuracy 100.0% on 90 texts");
    scratch.ok("classify train train.jsonl --out plain");
    assert!(scratch.bytes("folded") == scratch.bytes("plain"));

    // Each text has only a word of its own, so there is nothing to do but to memorise.
    let text = |i: usize| json!({"text": format!("word{i}x"), "label": format!("c{}", i % 2)});
    scratch.write_records("unique.jsonl", &(0..20).map(text).collect::<Vec<_>>());
    let done = scratch.ok("classify train unique.jsonl --out model --folds 4");
    line(&done.stdout, "Accuracy 0.0% on 20 texts");
    assert_eq!(scratch.accuracy("model unique.jsonl"), 1.0);
}

#[test]
fn books_become_passages_labelled_by_their_file_or_folder() {
    let scratch = Scratch::new();
    let book = |words| {
        let paragraph = |text: &serde_json::Value| text["text"].as_str().unwrap().replace(',', "");
        let paragraphs: Vec<String> = texts("", &[words], 60, 1).iter().map(paragraph).collect();
        paragraphs.join(".\n\n")
    };
    scratch.write("books/Reefs.txt", book(CORAL));
    scratch.write("books/Fields/first.txt", book(WHEAT));
    let split = "--split-paragraphs --passage-chars 1";
    let done = scratch.ok(&format!("classify train books --out model {split}"));
    line(&done.stdout, "Reefs 60");
    line(&done.stdout, "Fields 60");

    for input in ["books", "books/Reefs.txt"] {
        assert_eq!(scratch.accuracy(&format!("model {input} {split}")), 1.0);
    }
    let done = scratch.ok("classify predict model books/Reefs.txt --split-paragraphs");
    let passages = rows(&done.stdout);
    assert!((7..=10).contains(&passages.len()), "{}", done.stdout);
    assert_eq!(passages[1]["id"], "Reefs.txt#2");
}

#[test]
fn no_labels_and_one_class_are_refused_and_a_missing_label_is_named() {
    let scratch = trained();
    scratch.write("plain.txt", "coral reef\nsolar panel\n");
    for call in ["train plain.txt --out new", "test model plain.txt"] {
        let cure = ["no text in plain.txt has a label", "--column label="];
        scratch.fails(&format!("classify {call}"), 1, &cure);
    }
    scratch.write_records("sea.jsonl", &texts("sea", &[CORAL], 9, 1));
    let one_class = ["sea.jsonl", "“sea”", "two classes"];
    scratch.fails("classify train sea.jsonl --out new", 1, &one_class);
    assert!(!scratch.path("new").exists());

    for call in [
        "train train.jsonl plain.txt --out new",
        "test model test.jsonl plain.txt",
    ] {
        let warning = "without a label are left out: plain.txt:1 and 1 more";
        assert!((scratch.ok(&format!("classify {call}")).stderr).contains(warning));
    }
    assert!(scratch.bytes("new") == scratch.bytes("model"));
}

#[test]
fn a_class_smaller_than_the_folds_is_named() {
    let scratch = with_themes();
    scratch.write_records("few.jsonl", &texts("sky", &["cloud rain"], 3, 1));
    let train = "classify train train.jsonl few.jsonl --out model";
    scratch.fails(&format!("{train} --folds 4"), 1, &["“sky”", "--folds 3"]);
    let warned = scratch.ok(train).stderr;
    assert!(warned.contains("fewer texts of “sky” than the 5 folds"));
    assert_eq!(scratch.accuracy("model few.jsonl"), 1.0);
}

#[test]
fn too_few_texts_leave_c_unchosen() {
    let scratch = Scratch::new();
    scratch.write(
        "few.csv",
        "text,label\ncoral,sea\nreef,sea\nwheat,farm\n,farm\n",
    );
    let said = scratch.ok("classify train few.csv --out model").stderr;
    assert!(said.contains("left at 1") && !said.contains("did best"));
    let summary = "Read 3 records from 1 file\n  CSV, UTF-8: 1 file, 3 records\n  \
                   Broken or empty: 1 more record\nwarning";
    assert!(said.contains(summary), "{said}");
}

#[test]
fn labels_that_differ_in_case_or_spaces_are_one_class() {
    let scratch = with_themes();
    scratch.write("more.csv", "text,label\ncoral,Sea\nreef, SEA \n");
    scratch.write("folder/ sea/atoll.txt", "atoll");
    let done = scratch.ok("classify train more.csv folder train.jsonl --out model");
    line(&done.stdout, "sea 33");
    assert!(done.stderr.contains("Saved 3 classes"));
    let warning = "“ sea”, “SEA”, “Sea”, “sea” differ only in case or spaces, and count as “sea”";
    assert!(done.stderr.contains(warning), "{}", done.stderr);
    assert_eq!(scratch.accuracy("model more.csv folder"), 1.0);
}

#[test]
fn a_label_that_training_never_saw_is_marked_and_counts_as_an_error() {
    let scratch = trained();
    scratch.write_records("sky.jsonl", &texts("sky", &[SOLAR], 10, 1));
    let done = scratch.ok("classify test model test.jsonl sky.jsonl");
    assert!(done.stderr.contains("training never saw the labels “sky”"));
    line(&done.stdout, "4 (not in training) sky . 10 .");
    let scores = scratch.scores("model test.jsonl sky.jsonl");
    assert_eq!(scores["accuracy"], 0.75);
    assert_eq!(scores["classes"][3]["in_training"], false);
    scratch.fails("classify test model sky.jsonl", 1, &["“sky”", "“farm”"]);
}

#[test]
fn a_text_with_no_known_word_gets_no_label() {
    let scratch = with_themes();
    let odd = [
        json!({"id": "foreign", "text": "zebra xylophone", "label": "sea"}),
        json!({"id": "empty", "text": "", "label": "sea"}),
        json!({"id": "plain", "text": "coral reef", "label": "sea"}),
    ];
    scratch.write_records("odd.jsonl", &odd);
    scratch.write_records(
        "stop.jsonl",
        &[json!({"id": "stop", "text": "of the", "label": "sea"})],
    );
    for method in ["svm", "topics-svm"] {
        let done = scratch.ok(&format!(
            "classify train train.jsonl stop.jsonl --out model --method {method}"
        ));
        assert!(
            done.stderr
                .contains("without a known word are left out: stop")
        );
        assert!(!done.stderr.contains("dropped.csv"));

        let done = scratch.ok("classify predict model odd.jsonl");
        let marked = "id,label,score\nforeign,,\nempty,,\nplain,sea,";
        assert!(done.stdout.starts_with(marked), "{}", done.stdout);
        assert!(done.stderr.contains("get no label: foreign and 1 more"));
        let scores = scratch.scores("model odd.jsonl");
        assert_eq!(scores["accuracy"], 0.5);
        assert_eq!(scores["no_known_word"], 1);
        line(
            &scratch.ok("classify test model odd.jsonl").stdout,
            "1 none",
        );
    }
    scratch.write("stop.csv", "text,label\nof the,a\nand so,b\n");
    scratch.fails(
        "classify train stop.csv --out model",
        1,
        &["no word is left"],
    );
}

#[test]
fn wrong_calls_are_refused_and_idle_flags_are_named() {
    let scratch = with_themes();
    let train = "classify train train.jsonl --out model";
    for (flags, phrase) in [
        ("--c 0", "--c is 0"),
        ("--c NaN", "--c is NaN"),
        ("--folds 1", "from 2 to 100"),
        ("--method svm --features-from run", "leave out one"),
    ] {
        scratch.fails(&format!("{train} {flags}"), 2, &[phrase]);
    }
    scratch.fails(
        &format!("{train} --features-from run"),
        1,
        &["holds no model"],
    );
    let idle = scratch.ok(&format!("{train} --topics 5"));
    assert!(idle.stderr.contains("no effect on --method svm"));
}

#[test]
fn labels_stay_text_in_csv_svg_and_the_terminal() {
    let scratch = Scratch::new();
    let classes = [
        texts("=1+1", &[CORAL], 6, 1),
        texts("<script>&\u{1b}[31m", &[SOLAR], 6, 1),
    ];
    scratch.write_records("train.jsonl", &classes.concat());
    let training = scratch.ok("classify train train.jsonl --out model");
    let test = scratch.ok("classify test model train.jsonl --figure matrix.svg");
    let figure = scratch.read("matrix.svg");
    for shown in [&training.stdout, &test.stdout, &figure] {
        assert!(shown.contains("script") && !shown.contains('\u{1b}'));
    }
    assert!(!figure.contains("<script"));
    let predicted = rows(&scratch.ok("classify predict model train.jsonl").stdout);
    assert_eq!(predicted[0]["label"], "'=1+1");
}

#[test]
fn only_an_earlier_classifier_is_replaced_and_only_by_a_whole_one() {
    let scratch = trained();
    scratch.write("notes/thesis.txt", "mine");
    scratch.write("plain.txt", "no label\n");
    let before = scratch.files("");
    for (out, phrase) in [
        ("train.jsonl", "only an earlier classifier"),
        ("notes", "is a folder"),
        ("new/", "is a folder"),
        ("notes/thesis.txt/model", "check the path"),
    ] {
        scratch.fails(
            &format!("classify train train.jsonl --out {out}"),
            1,
            &[phrase],
        );
    }
    scratch.fails("classify train plain.txt --out model", 1, &["label"]);
    assert!(scratch.files("") == before);

    scratch.ok("classify train train.jsonl --out model --method topics-svm");
    let after = scratch.files("");
    assert!(after.keys().eq(before.keys()) && after["model"] != before["model"]);
}

#[test]
fn topics_tell_classical_novels_apart() {
    let Some(task) = real_data("tasks/novels") else {
        return;
    };
    let scratch = Scratch::new();
    for name in ["train.jsonl.gz", "test.jsonl.gz"] {
        scratch.write(name, fs::read(task.join(name)).unwrap());
    }
    let done = scratch.ok("classify train train.jsonl.gz --out model --method topics-svm");
    assert!(done.stderr.contains("on 100 topics"));
    let f1 = scratch.scores("model test.jsonl.gz")["f1"]
        .as_f64()
        .unwrap();
    assert!(f1 >= 0.98, "{f1}");
}
