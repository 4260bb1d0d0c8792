//! `redian update`, and the user's own themes.

use crate::harness::Scratch;
use crate::survey::{self, paper};

#[test]
fn an_update_keeps_numbers_names_and_edits_and_founds_a_new_theme() {
    let scratch = Scratch::with_survey();
    scratch.ok("edit run merge 2 3");
    scratch.ok("edit run rename 1 Mine");
    let (topics, names) = (scratch.topics("run"), scratch.names("run"));
    let mut more = survey::papers(190..230);
    more.extend((230..280).map(|number| paper(number, &[9], 2023)));
    scratch.write("more.jsonl", survey::lines(&more));
    scratch.ok("update run more.jsonl");

    let (after, new_names) = (scratch.topics("run"), scratch.names("run"));
    assert_eq!(after.len(), 280);
    assert!(topics.iter().all(|(id, topic)| after[id] == *topic));
    assert!(
        names.iter().all(|(topic, name)| new_names[topic] == *name),
        "{names:?} {new_names:?}"
    );
    assert_eq!(new_names.len(), names.len() + 1);
    assert_eq!(scratch.topic_of("run", 9), "6");
    assert!(new_names["6"].contains("theme9"));
    assert!(scratch.read("run/report.html").contains("more.jsonl"));

    let before = scratch.files("run");
    assert!(
        scratch
            .ok("update run more.jsonl survey.jsonl")
            .stderr
            .contains("unchanged")
    );
    scratch.fails("update run more.jsonl missing.jsonl", 1, &["missing.jsonl"]);
    assert!(scratch.files("run") == before);
    scratch.ok("edit run undo");
    scratch.ok("edit run undo");
    assert_eq!(scratch.names("run").len(), 7);
}

#[test]
fn given_themes_come_out_under_their_names_and_one_without_papers_is_reported() {
    let scratch = Scratch::new();
    scratch.write("survey.jsonl", survey::lines(&survey::papers(0..200)));
    scratch.write(
        "themes.txt",
        "First: theme1word0, theme1word3, THEME1WORD5\n\n第二：theme3word1、theme3word2\nAbsent: volcano, magma\n",
    );
    let said = scratch
        .ok("mine survey.jsonl --themes themes.txt --out run")
        .stderr;
    assert!(said.contains("Absent"), "{said}");
    let names = scratch.names("run");
    assert_eq!(names[&scratch.topic_of("run", 1)], "First");
    assert_eq!(names[&scratch.topic_of("run", 3)], "第二");
    assert!(
        names.len() == 6 && names.values().all(|name| name != "Absent"),
        "{names:?}"
    );

    scratch.write("themes.txt", "First: theme1word0\nno colon here\n");
    scratch.fails(
        "mine survey.jsonl --themes themes.txt --out run",
        2,
        &["themes.txt:2"],
    );
}
