//! What goes into a paper: figures at a journal's width, the draft, and the user's check of a sample.

use std::io::{Cursor, Read};

use crate::harness::{Scratch, run};

/// The text of the draft's body. Every XML part must be well formed.
fn draft(scratch: &Scratch) -> String {
    let bytes = std::fs::read(scratch.path("run/report.docx")).unwrap();
    let (mut archive, mut body) = (
        zip::ZipArchive::new(Cursor::new(bytes)).unwrap(),
        String::new(),
    );
    for place in 0..archive.len() {
        let (mut part, mut text) = (archive.by_index(place).unwrap(), String::new());
        if !part.name().unwrap().contains("media/") {
            part.read_to_string(&mut text).unwrap();
            let xml = roxmltree::Document::parse(&text).unwrap();
            body.extend(
                xml.descendants()
                    .filter(|it| it.has_tag_name("t"))
                    .filter_map(|it| it.text()),
            );
        }
    }
    body
}

#[test]
fn text_is_at_least_seven_points_at_any_width() {
    let scratch = Scratch::with_survey();
    for width in [6.0, 8.5, 18.0] {
        scratch.ok(&format!(
            "report run --figure-width {width} --compare country"
        ));
        let figures = scratch.files("run/figures");
        assert!(figures.len() > 15);
        for (name, bytes) in figures.iter().filter(|it| it.0.ends_with(".svg")) {
            let xml = roxmltree::Document::parse(std::str::from_utf8(bytes).unwrap()).unwrap();
            let view = xml.root_element().attribute("viewBox").unwrap();
            let units: f64 = view.split(' ').nth(2).unwrap().parse().unwrap();
            for text in xml.descendants().filter(|node| node.has_tag_name("text")) {
                let size: f64 = text
                    .ancestors()
                    .find_map(|it| it.attribute("font-size"))
                    .unwrap()
                    .parse()
                    .unwrap();
                assert!(
                    size / units * width / 2.54 * 72.0 >= 7.0,
                    "{name}: {size} of {units} at {width} cm"
                );
            }
        }
    }
    scratch.fails("report run --figure-width 300", 2, &["centimetres"]);
}

#[test]
fn the_draft_holds_the_names_as_text_the_search_and_the_checked_sample() {
    let scratch = Scratch::with_survey();
    let name = "</w:t></w:r> & \"more\"";
    run(scratch.command("edit run rename 1").arg(name)).succeeded();
    scratch.ok(
        "report run --search-databases Somebase --search-query TS=(reefs) --search-date 2024-05-06",
    );

    scratch.ok("check run --size 4");
    let sample = scratch.table("sample.csv");
    assert_eq!(sample.len(), 20);
    let answers = sample.iter().zip(0..).map(|(row, place)| {
        format!(
            "{};{};{}\n",
            row["id"],
            row["topic"],
            if place < 3 { "No" } else { "是" }
        )
    });
    scratch.write(
        "answers.csv",
        format!("ID;Topic;Fits\n{}", String::from_iter(answers)),
    );
    assert!(
        scratch
            .ok("check run --answers answers.csv")
            .stderr
            .contains("17 of 20")
    );

    for language in ["en", "zh"] {
        scratch.ok(&format!("report run --lang {language}"));
        let text = draft(&scratch);
        for phrase in [
            name,
            "Somebase",
            "TS=(reefs)",
            "2024-05-06",
            "85",
            "redian",
            "200",
        ] {
            assert!(text.contains(phrase), "{language} lacks {phrase}");
        }
    }
}

#[test]
fn a_draft_that_the_user_has_written_in_is_kept() {
    let scratch = Scratch::with_survey();
    scratch.write("run/report.docx", "my own sentences");
    scratch.ok("edit run rename 1 Mine");
    assert!(draft(&scratch).contains("Mine"));
    assert!(
        scratch
            .files("run")
            .values()
            .any(|bytes| bytes == b"my own sentences")
    );
}
