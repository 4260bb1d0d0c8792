//! The page, the figures and the workbook, read back by other people's parsers.
//! `browser.sh` tests what only a browser can.

use std::collections::BTreeMap;

use calamine::{Data, Reader, Xlsx};
use redian_engine::{Analysis, RunFacts, RunView};
use redian_report::{BYTE_ORDER_MARK, Language, Report, tables};
use serde_json::{Value, json};

use crate::harness::{Scratch, column};
use crate::planted::Random;

const THEMES: [&str; 3] = ["alpha", "beta", "gamma"];
const ALWAYS: [&str; 5] = ["flow", "hotspots", "map", "paper_map", "words"];
const OVER_TIME: [&str; 5] = ["courses", "growth", "heat_map", "trends", "years"];

/// Papers on one theme each, with the year that `year` gives for their number.
fn papers(count: usize, year: impl Fn(usize) -> Value) -> Vec<Value> {
    let mut random = Random(3);
    let paper = |number: usize| {
        let theme = THEMES[random.below(3) as usize];
        let words = [(); 12].map(|()| format!("{theme}{}", random.word(80)));
        json!({"id": format!("p{number}"), "text": words.join(" "), "year": year(number)})
    };
    (0..count).map(paper).collect()
}

fn ten_years(number: usize) -> Value {
    json!(2010 + number % 10)
}

/// Mines them, checks that the RUN is whole, and returns the log.
fn mine(scratch: &Scratch, papers: &[Value], flags: &str) -> String {
    let lines = papers.iter().map(|paper| format!("{paper}\n"));
    scratch.write("papers.jsonl", lines.collect::<String>());
    let call = format!("mine papers.jsonl --pretokenized --sweeps 30 {flags}");
    let log = scratch.ok(&call).stderr;
    assert_whole(scratch);
    log
}

/// The page without its packed index, which may spell anything.
fn page(scratch: &Scratch) -> String {
    let page = scratch.read("hotspots/report.html");
    let (shown, _) = page.split_once(r#"<script id="index""#).unwrap();
    shown.to_owned()
}

/// The text that each figure shows, by its name.
fn figures(scratch: &Scratch) -> BTreeMap<String, String> {
    let text = |(name, bytes): (String, Vec<u8>)| {
        let svg = String::from_utf8(bytes).unwrap();
        let tree = roxmltree::Document::parse(&svg).expect(&name);
        let root = tree.root_element();
        assert!(root.has_tag_name(("http://www.w3.org/2000/svg", "svg")));
        assert!(!tree.descendants().any(|node| node.has_tag_name("script")));
        let texts = tree.descendants().filter(|node| node.has_tag_name("text"));
        let shown = Vec::from_iter(texts.filter_map(|node| node.text())).join("\n");
        (name.trim_end_matches(".svg").to_owned(), shown)
    };
    let files = scratch.files("hotspots/figures");
    files
        .into_iter()
        .filter(|(name, _)| name != "captions.txt")
        .map(text)
        .collect()
}

fn caption(scratch: &Scratch, figure: &str) -> String {
    let all = scratch.read("hotspots/figures/captions.txt");
    let own = all.split("\n\n").find(|entry| {
        entry
            .trim_start_matches('\u{feff}')
            .starts_with(&format!("{figure}.svg"))
    });
    own.expect(figure).to_owned()
}

fn sheets(scratch: &Scratch) -> BTreeMap<String, Vec<Vec<Data>>> {
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path("hotspots/tables.xlsx")).unwrap();
    for name in book.sheet_names() {
        assert!(book.worksheet_formula(&name).unwrap().is_empty());
    }
    let sheets = book.worksheets().into_iter();
    sheets
        .map(|(name, cells)| (name, cells.rows().map(<[Data]>::to_vec).collect()))
        .collect()
}

fn assert_whole(scratch: &Scratch) {
    let files = scratch.files("hotspots");
    let texts = files
        .keys()
        .filter(|name| name.ends_with(".csv") || name.ends_with(".svg"));
    let texts = texts.map(|name| (name.as_str(), scratch.read(&format!("hotspots/{name}"))));
    for (name, text) in texts.chain([("report.html", page(scratch))]) {
        let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
        let is_undefined =
            |word: &str| word.contains("NaN") || word.trim_matches(['M', 'L', 'H', 'V']) == "inf";
        assert!(!words.any(is_undefined), "{name}");
    }
    let drawn = figures(scratch);
    assert!(ALWAYS.iter().all(|name| drawn.contains_key(*name)));
    let tables = files.keys().filter_map(|name| name.strip_suffix(".csv"));
    assert!(tables.eq(sheets(scratch).keys()));
}

#[test]
fn every_sheet_is_its_csv_file_with_numbers_as_numbers() {
    let scratch = Scratch::new();
    let mut papers = papers(240, ten_years);
    for (number, paper) in papers.iter_mut().enumerate() {
        paper["citations"] = json!(number % 17);
        paper["downloads"] = json!(number % 29);
    }
    papers.push(json!({"id": "empty"}));
    mine(&scratch, &papers, "--topics 2,3,6");

    let sheets = sheets(&scratch);
    assert_eq!(sheets.len(), 10);
    for (name, rows) in sheets {
        let table = scratch.table(&format!("hotspots/{name}.csv"));
        assert_eq!(table.len() + 1, rows.len(), "{name}");
        for (expected, cells) in table.iter().zip(&rows[1..]) {
            for (header, cell) in rows[0].iter().zip(cells) {
                let text = &expected[&header.to_string()];
                let agrees = match (text.parse::<f64>(), cell) {
                    (Ok(number), Data::Float(found)) => (number - found).abs() < 2e-6,
                    (Ok(_), _) => false,
                    (Err(_), cell) => cell.to_string() == *text,
                };
                assert!(agrees, "{name}, {header}: {text} and {cell:?}");
            }
        }
    }
    let curve = scratch.table("hotspots/choice_of_k.csv");
    assert_eq!(column(&curve, "topics"), ["2", "3", "6"]);
    assert_eq!(column(&curve, "chosen"), ["false", "true", "false"]);
    assert!(page(&scratch).contains("K = 3 was chosen"));
    let drawn = figures(&scratch);
    assert!(drawn.contains_key("choice_of_k") && drawn["impact"].contains("Downloads"));
}

#[test]
fn what_the_records_do_not_allow_is_left_out_and_explained() {
    let scratch = Scratch::new();
    for (year, why, has_trends_table) in [
        (Value::Null, "the records have no years", false),
        (json!(2020), "all of one year", true),
    ] {
        let log = mine(
            &scratch,
            &papers(60, |_| year.clone()),
            "--topics 3 --rank-by growth",
        );
        assert!(log.contains("cannot rank by growth") && log.contains("`distinct`"));
        let facts = scratch.json("hotspots/run.json");
        assert_eq!(facts["settings"]["rank_by"], "distinct");
        assert!(figures(&scratch).keys().eq(ALWAYS));
        assert_eq!(sheets(&scratch).contains_key("trends"), has_trends_table);
        let first = &scratch.table("hotspots/hotspots.csv")[0];
        assert!(
            ["growth", "trend", "impact"]
                .iter()
                .all(|name| !first.contains_key(*name))
        );
        let page = page(&scratch);
        for reason in [why, "No impact", "No curve of K", "ranked by distinctness"] {
            assert!(page.contains(reason), "{reason}");
        }
        assert!(!page.contains("Kleinberg") && !page.contains("Hochberg"));
    }
    let log = scratch.ok("report hotspots --rank-by impact").stderr;
    assert!(log.contains("cannot rank by impact"));
}

#[test]
fn few_topics_few_documents_and_many_topics_give_a_whole_report() {
    let scratch = Scratch::new();
    for (documents, topics) in [
        (200, "2"),
        (30, "3"),
        (30, "auto"),
        (30, "25"),
        (400, "130"),
    ] {
        mine(
            &scratch,
            &papers(documents, ten_years),
            &format!("--topics {topics} --lang zh"),
        );
        let drawn = figures(&scratch);
        assert!(OVER_TIME.iter().all(|name| drawn.contains_key(*name)));
        let topics = scratch.table("hotspots/hotspots.csv").len();
        assert_eq!(page(&scratch).matches("<article").count(), topics);
        assert_eq!(
            caption(&scratch, "map").contains("共 130 个主题"),
            topics == 130
        );
    }
}

#[test]
fn a_line_breaks_at_a_gap_and_mistyped_years_stay_off_the_axis() {
    let scratch = Scratch::new();
    let year = |number: usize| match number {
        0 => json!(20219),
        1 => json!(1905),
        _ => json!([2010, 2011, 2012, 2018, 2019][number % 5]),
    };
    let log = mine(&scratch, &papers(200, year), "--topics 3");
    assert!(log.contains("mistyped") && log.contains("1905"));
    assert!(page(&scratch).contains("1905 (1 document)"));
    let trends = scratch.table("hotspots/trends.csv");
    assert_eq!(
        column(&trends[..5], "year"),
        ["2010", "2011", "2012", "2018", "2019"]
    );
    assert!(figures(&scratch)["years"].contains("2015"));

    let svg = scratch.read("hotspots/figures/trends.svg");
    let tree = roxmltree::Document::parse(&svg).unwrap();
    let lines = tree
        .descendants()
        .filter(|node| node.attribute("stroke-width") == Some("2"));
    let commands = |path: &str| path.replace(|c: char| !c.is_alphabetic(), "");
    let shapes = Vec::from_iter(lines.filter_map(|node| node.attribute("d")).map(commands));
    assert_eq!(shapes[0], "MLLML");
}

#[test]
fn thin_and_partial_years_are_marked() {
    let scratch = Scratch::new();
    let year = |number| json!([5, 65, 125, 150].partition_point(|&end| end <= number) + 2017);
    mine(&scratch, &papers(150, year), "--topics 3");
    let trends = scratch.table("hotspots/trends.csv");
    assert_eq!(
        column(&trends[..4], "year_flags"),
        ["thin", "", "", "partial"]
    );
    let lines = caption(&scratch, "trends");
    assert!(lines.contains("under 20 documents, and 2020, which seems incomplete"));
}

#[test]
fn the_page_counts_dropped_records_by_their_reason() {
    let scratch = Scratch::with_example();
    let twice = crate::harness::EXAMPLE.lines().next().unwrap();
    let odd = r#"{"id": "blank"}
{"id": "wordless", "title": "Of the"}
{"id": "wordless-too", "title": "And so on"}
{"title": "#;
    scratch.write("more.jsonl", format!("{twice}\n{odd}\n"));
    scratch.ok("mine papers.jsonl more.jsonl --topics 4 --sweeps 10 --lang en");
    let page = page(&scratch);
    for (reason, count) in [
        ("A duplicate of another record", 1),
        ("No title, abstract, text or keywords", 1),
        ("No word left after filtering", 2),
        ("Could not be read", 1),
    ] {
        let row = format!(r#"{reason}</th><td class="number">{count}<"#);
        assert!(page.contains(&row), "{reason}");
    }
    assert!(page.contains("Of the 205 records read, we removed 1 as duplicates and 4 for lack"));
}

#[test]
fn hostile_words_titles_and_names_stay_text_everywhere() {
    let scratch = Scratch::new();
    let (word, title) = (
        "</script><b>&\"'\u{1}\u{ffff}",
        "=HYPERLINK(\"x\")</script><b>",
    );
    let mut papers = papers(90, ten_years);
    for paper in &mut papers {
        paper["title"] = json!(title);
        paper["keywords"] = json!([word, "=1+1"]);
        paper["text"] = json!(format!("{} {word}", paper["text"].as_str().unwrap()));
    }
    papers[0]["id"] = json!("长".repeat(40_000));
    mine(&scratch, &papers, "--topics 3");
    assert!(figures(&scratch)["words"].contains("</script><b>&\"'"));
    let documents = &sheets(&scratch)["documents"];
    assert_eq!(documents[1][1], title);
    assert_eq!(documents[1][0], *"长".repeat(32_767));

    let names = ["=A1&\"<b>\"", "</text></svg>", "主题 <丙>"];
    let mut file = csv::Writer::from_path(scratch.path("names.csv")).unwrap();
    file.write_record(["topic", "name"]).unwrap();
    (0..)
        .zip(names)
        .for_each(|row: (u8, _)| file.serialize(row).unwrap());
    drop(file);
    scratch.ok("report hotspots --names names.csv");
    assert_whole(&scratch);
    let (drawn, sheets) = (figures(&scratch), sheets(&scratch));
    for name in names {
        for figure in ["hotspots", "words", "map", "courses", "growth", "heat_map"] {
            assert!(drawn[figure].contains(name), "{name} in {figure}");
        }
        for table in ["hotspots", "topic_words", "trends"] {
            assert!(sheets[table].iter().flatten().any(|cell| cell == name));
            let rows = scratch.table(&format!("hotspots/{table}.csv"));
            assert!(column(&rows, "name").contains(&name.replace('=', "'=").as_str()));
        }
    }
    let page = scratch.read("hotspots/report.html");
    assert_eq!(
        page.matches("</script").count(),
        page.matches("<script").count()
    );
    assert_eq!(page.matches("</svg").count(), page.matches("<svg").count());
}

#[test]
fn a_corpus_beyond_the_limit_says_where_its_documents_are() {
    let scratch = Scratch::new();
    scratch.write("many.txt", "a b\nc d\nb c\n".repeat(33_334));
    scratch.ok("mine many.txt --pretokenized --topics 2 --sweeps 1");
    assert!(page(&scratch).contains("sample of 100,000 of the 100,002 documents"));
    let sheet = &sheets(&scratch)["documents"];
    assert!(sheet.len() == 1 && sheet[0][0].to_string().contains("documents.csv"));
}

#[test]
fn an_analysis_read_back_from_json_draws_the_same_files_without_the_model() {
    let scratch = Scratch::with_example();
    scratch.write("more.jsonl", r#"{"id": "wordless", "title": "Of the"}"#);
    scratch.write("names.csv", "1,My own name");
    scratch.ok("mine papers.jsonl more.jsonl --topics 4,6 --seeds 2 --sweeps 20");
    scratch.ok("report hotspots --names names.csv --rank-by growth --lang zh");
    let (run, written) = (scratch.path("hotspots"), scratch.files("hotspots"));
    let (mut view, facts) = (
        RunView::open(&run).unwrap(),
        RunFacts::of_run(&run).unwrap(),
    );
    facts.apply_to(&mut view);
    assert_eq!(view.corpus().unwrap().paper_count(), 201);
    let analysis = Analysis::of(&view, &facts.analysis_settings().unwrap()).unwrap();
    let json = serde_json::to_string(&analysis).unwrap();
    std::fs::remove_dir_all(run).unwrap();

    let analysis: Analysis = serde_json::from_str(&json).unwrap();
    let report = Report::of(&analysis, Language::Chinese);
    let mut page = Vec::new();
    report.write_page(&mut page).unwrap();
    let mut drawn = vec![("report.html", page)];
    drawn.extend(redian_report::figures(&report).map(|(name, svg)| (name, svg.into_bytes())));
    let records = [
        tables::listed(&analysis.listing.documents),
        tables::dropped(&analysis.left_out.first),
    ];
    for table in tables::results(&report).into_iter().chain(records) {
        let csv = [BYTE_ORDER_MARK, &table.csv_header(), &table.csv_rows()].concat();
        drawn.push((table.file, csv));
    }
    assert!(drawn.len() > 15);
    for (name, bytes) in drawn {
        assert!(written[name] == bytes, "{name}");
    }
}

#[test]
fn sparse_years_set_no_axis() {
    let scratch = Scratch::new();
    let year = |number: usize| json!([2018, 2019, 2021, 2022][number % 4]);
    let mut papers = papers(400, year);
    // Each of these years is all of one theme.
    for (place, year) in [2008, 2009, 2010, 2020].into_iter().enumerate() {
        papers[place]["year"] = json!(year);
    }
    mine(&scratch, &papers, "--topics 3");
    let drawn = figures(&scratch);
    for name in ["trends", "courses", "heat_map"] {
        let ticks = Vec::from_iter(drawn[name].lines());
        assert!(
            ticks.contains(&"2018") && !ticks.contains(&"2010"),
            "{name}"
        );
        assert!(
            !ticks.contains(&"80%") && !ticks.contains(&"100%"),
            "{name}"
        );
    }
    assert!(drawn["years"].lines().any(|tick| tick == "2010"));
}

#[test]
fn figures_give_a_topic_its_number_and_mark_it_if_it_is_weak() {
    let scratch = Scratch::new();
    mine(&scratch, &papers(60, ten_years), "--topics 8");
    let (drawn, mut weak) = (figures(&scratch), 0);
    for row in scratch.table("hotspots/hotspots.csv") {
        let is_weak = row["background"] == "false" && !row["flags"].is_empty();
        let start = format!("#{}{} ", row["topic"], if is_weak { "†" } else { "" });
        weak += usize::from(is_weak);
        for name in ["hotspots", "words", "courses", "heat_map", "growth"] {
            assert!(
                drawn[name].lines().any(|line| line.starts_with(&start)),
                "{start} in {name}"
            );
            assert!(!is_weak || caption(&scratch, name).contains("† Read with care"));
        }
    }
    assert!((1..7).contains(&weak), "{weak}");
}

#[test]
fn themes_give_a_whole_report_with_thirty_papers_and_any_years() {
    let scratch = Scratch::new();
    type Dating = fn(usize) -> Value;
    let datings: [(Dating, bool); 5] = [
        (|_| Value::Null, false),
        (|_| json!(2020), false),
        (|number| json!((number < 3).then_some(2018 + number)), false),
        (|number| json!(1995 + number), true),
        (|number| json!(2020 + number / 29), true),
    ];
    for (year, has_stages) in datings {
        mine(
            &scratch,
            &papers(30, year),
            "--start themes --periods 2 --rank-by heat",
        );
        let table = scratch.table("hotspots/hotspots.csv");
        let first = ["topic", "heat", "heat_rank"].map(|name| table[0][name].as_str());
        assert_eq!(first, ["1", "1.000000", "1"]);
        assert_eq!(table[0].contains_key("stage"), has_stages);
    }
}
