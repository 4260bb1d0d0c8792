//! `redian edit` and the selection of papers: what follows them, and what they never change.

use std::collections::BTreeSet;
use std::path::Path;

use crate::harness::{Files, Scratch, column, rows, run};
use crate::planted::Random;
use crate::survey;

fn assert_same_files(found: &Files, expected: &Files, when: &str) {
    assert!(found.keys().eq(expected.keys()), "other files after {when}");
    for (name, bytes) in expected {
        assert!(found[name] == *bytes, "{name} differs after {when}");
    }
}

fn assert_all_accounted_for(scratch: &Scratch) {
    let tables = ["documents", "dropped"].map(|name| scratch.table(&format!("run/{name}.csv")));
    let ids = Vec::from_iter(tables.iter().flat_map(|rows| column(rows, "id")));
    assert_eq!((ids.len(), BTreeSet::from_iter(&ids).len()), (200, 200));
    let mut counted = 0;
    for row in scratch.table("run/hotspots.csv") {
        let members = tables[0]
            .iter()
            .filter(|paper| paper["topic"] == row["topic"])
            .count();
        assert_eq!(row["documents"], members.to_string());
        counted += members;
    }
    assert_eq!(counted, tables[0].len());
}

#[test]
fn any_series_of_edits_accounts_for_every_paper_and_undoing_it_restores_every_byte() {
    let scratch = Scratch::with_survey();
    let mut kinds = BTreeSet::new();
    for seed in 0..3 {
        let (mut random, mut states) = (Random(seed), Vec::new());
        for step in 0..6 {
            let themes = Vec::from_iter(scratch.names("run").into_keys().filter(|it| it != "0"));
            let ids = Vec::from_iter(scratch.topics("run").into_keys());
            let mut any = |all: &[String]| all[random.below(all.len() as u64) as usize].clone();
            let (one, other, id) = (any(&themes), any(&themes), any(&ids));
            let kind = (step * 5 + seed * 2) % 6;
            let edit = match kind {
                0 => format!("merge {one} {other}"),
                1 => format!("split {one}"),
                2 => format!("drop {one}"),
                3 => format!("rename {one} name{step}"),
                4 => format!("hide-word theme{seed}word{step}"),
                _ => format!("move {id} {one}"),
            };
            let before = scratch.files("run");
            if run(&mut scratch.command(&format!("edit run {edit}"))).status == Some(0) {
                assert_all_accounted_for(&scratch);
                states.push((before, edit));
                kinds.insert(kind);
            } else {
                assert_same_files(&scratch.files("run"), &before, &edit);
            }
        }
        assert_eq!(
            scratch.ok("edit run list").stdout.lines().count(),
            states.len()
        );
        for (before, edit) in states.iter().rev() {
            scratch.ok("edit run undo");
            assert_same_files(&scratch.files("run"), before, &format!("undoing {edit}"));
        }
    }
    assert_eq!(kinds.len(), 6);
}

#[test]
fn every_output_follows_the_edits_and_the_model_is_untouched() {
    let scratch = Scratch::with_survey();
    let (model, before) = (scratch.files("run/model"), scratch.topics("run"));
    let dropped = before.iter().find(|it| it.1 == "5").unwrap().0;
    let moved = before.iter().find(|it| it.1 == "3").unwrap().0;
    let word = scratch.names("run")["1"]
        .split([',', ' '])
        .next()
        .unwrap()
        .to_owned();
    for edit in [
        "merge 4 2",
        "rename 2 Joined",
        "drop 5",
        &format!("move {moved} 1"),
        &format!("hide-word {word}"),
    ] {
        scratch.ok(&format!("edit run {edit}"));
    }
    assert!(scratch.files("run/model") == model);
    let after = scratch.topics("run");
    for (id, topic) in &before {
        let expected = match topic.as_str() {
            "5" => None,
            "4" => Some("2"),
            _ if id == moved => Some("1"),
            other => Some(other),
        };
        assert_eq!(after.get(id).map(String::as_str), expected, "{id}");
    }
    assert!(column(&scratch.table("run/dropped.csv"), "id").contains(&dropped.as_str()));
    assert_eq!(
        Vec::from_iter(scratch.names("run").keys()),
        ["0", "1", "2", "3"]
    );
    for file in ["report.html", "figures/hotspots.svg", "trends.csv"] {
        assert!(
            scratch.read(&format!("run/{file}")).contains("Joined"),
            "{file}"
        );
    }
    assert!(!column(&scratch.table("run/topic_words.csv"), "word").contains(&word.as_str()));
    assert!(!column(&scratch.table("run/keywords.csv"), "name").contains(&word.as_str()));
    assert!(
        column(&scratch.table("run/authors.csv"), "topic")
            .iter()
            .all(|topic| *topic < "4")
    );

    let inferred = rows(&scratch.ok("infer run survey.jsonl").stdout);
    for row in inferred
        .iter()
        .filter(|row| row["id"] != *moved && after.contains_key(&row["id"]))
    {
        assert_eq!(row["topic"], after[&row["id"]]);
    }
    scratch.ok("export run --out arrays");
    let (bytes, papers) = (
        std::fs::read(scratch.path("arrays/doc_topics.npy")).unwrap(),
        after.len(),
    );
    for row in bytes[bytes.len() - 8 * 6 * papers..].chunks(8 * 6) {
        let theta = Vec::from_iter(
            row.chunks(8)
                .map(|it| f64::from_le_bytes(it.try_into().unwrap())),
        );
        assert!(
            theta[4] == 0.0 && (theta.iter().sum::<f64>() - 1.0).abs() < 1e-6,
            "{theta:?}"
        );
    }
}

#[test]
fn a_split_parts_two_merged_themes_and_the_page_suggests_what_the_graph_supports() {
    let scratch = Scratch::with_survey();
    let before = scratch.topics("run");
    let suggests = |edit| {
        scratch
            .read("run/report.html")
            .contains(&format!("edit RUN {edit}"))
    };
    assert!(!suggests(""));
    scratch.ok("edit run split 3");
    assert!(suggests("merge 3 6"));
    scratch.ok("edit run undo");
    scratch.ok("edit run merge 1 2");
    assert!(suggests("split 1"));
    scratch.ok("edit run split 1");
    let after = scratch.topics("run");
    let pairs = BTreeSet::from_iter(
        before
            .iter()
            .map(|(id, topic)| (topic.as_str(), after[id].as_str())),
    );
    let pairs = Vec::from_iter(pairs.into_iter().filter(|(old, _)| *old < "3"));
    assert!(
        pairs == [("1", "1"), ("2", "6")] || pairs == [("1", "6"), ("2", "1")],
        "{pairs:?}"
    );
}

#[test]
fn a_wrong_edit_or_selection_names_its_cause_and_changes_nothing() {
    let scratch = Scratch::with_survey();
    let before = scratch.files("run");
    for (call, status, phrase) in [
        ("edit run merge 1 17", 1, "17"),
        ("edit run merge 0 1", 1, "background"),
        ("edit run move nobody 1", 1, "nobody"),
        ("edit run hide-word nowhere", 1, "nowhere"),
        ("edit run undo", 1, "no edit"),
        ("report run --include colour=red", 2, "colour"),
        ("report run --years 2030..", 1, "--years"),
        ("mine survey.jsonl --years 2030.. --out run", 1, "--years"),
    ] {
        scratch.fails(call, status, &[phrase]);
        assert_same_files(&scratch.files("run"), &before, call);
    }
    for (log, phrase) in [
        ("[[edit]]\naction = \"marge\"\n", "marge"),
        ("[[edit]]\naction = \"drop\"\ntopic = 44\n", "44"),
        ("format = 9\n", "format"),
    ] {
        scratch.write("run/edits.toml", log);
        let before = scratch.files("run");
        scratch.fails("report run", 1, &["edits.toml", phrase]);
        assert_same_files(&scratch.files("run"), &before, log);
    }
}

#[test]
fn commands_that_change_one_run_at_once_take_turns() {
    let scratch = Scratch::with_survey();
    let children = [1, 2, 3].map(|topic| {
        scratch
            .command(&format!("edit run rename {topic} name{topic}"))
            .spawn()
            .unwrap()
    });
    for child in children {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    let names = scratch.names("run");
    assert_eq!(
        [&names["1"], &names["2"], &names["3"]],
        ["name1", "name2", "name3"]
    );
}

#[test]
fn a_kill_at_any_moment_leaves_the_run_as_before_or_after() {
    let scratch = Scratch::with_survey();
    let before = scratch.files("run");
    let start = std::time::Instant::now();
    scratch.ok("edit run merge 1 2");
    let (whole, after) = (start.elapsed(), scratch.files("run"));
    for tenths in 3..=11 {
        if scratch.path("run/edits.toml").exists() {
            scratch.ok("edit run undo");
        }
        let mut child = scratch.command("edit run merge 1 2").spawn().unwrap();
        std::thread::sleep(whole * tenths / 10);
        child.kill().unwrap();
        child.wait().unwrap();
        let is_merged = !scratch.ok("edit run list").stdout.is_empty();
        let mut files = scratch.files("run");
        files.retain(|name, _| !name.starts_with(".redian-partial"));
        assert_same_files(&files, if is_merged { &after } else { &before }, "a kill");
    }
}

#[test]
fn training_again_carries_edits_and_a_plain_mine_only_names() {
    let scratch = Scratch::with_survey();
    let [first, second, third] = [0, 1, 2].map(|theme| scratch.topic_of("run", theme));
    scratch.ok(&format!("edit run merge {first} {second}"));
    scratch.ok(&format!("edit run rename {third} Mine"));
    let is_merged = |run| scratch.topic_of(run, 0) == scratch.topic_of(run, 1);
    let is_named = |run| scratch.names(run)[&scratch.topic_of(run, 2)] == "Mine";

    scratch.ok("mine --from run --years 2013.. --out again");
    assert!(is_merged("again") && is_named("again"));
    scratch.ok("mine --from run --no-edits --out bare");
    assert!(!is_merged("bare") && !is_named("bare"));
    let said = scratch
        .ok("mine survey.jsonl --topics 6 --years 2014.. --out run")
        .stderr;
    assert!(!is_merged("run") && is_named("run"));
    assert!(
        said.contains("discards") && said.contains("merge"),
        "{said}"
    );

    scratch.write("other.jsonl", survey::lines(&survey::papers(500..560)));
    let said = scratch.ok("mine other.jsonl --topics 6 --out run").stderr;
    assert!(
        said.contains("not carried") && said.contains("Mine"),
        "{said}"
    );
}

#[test]
fn mine_trains_on_a_selection_and_report_shows_one_under_the_same_topics() {
    let scratch = Scratch::with_survey();
    let selection = "--years 2014..2020 --include venue=JOURNAL --exclude author=adler";
    let wanted = survey::papers(0..200).into_iter().filter(|paper| {
        (2014..=2020).contains(&paper["year"].as_u64().unwrap())
            && !paper["authors"].to_string().contains("Adler")
    });
    let wanted = BTreeSet::from_iter(wanted.map(|paper| paper["id"].as_str().unwrap().to_owned()));

    let (all, table) = (scratch.topics("run"), scratch.read("run/hotspots.csv"));
    scratch.ok(&format!("report run {selection}"));
    let shown = scratch.topics("run");
    assert!(shown.keys().eq(&wanted) && shown.iter().all(|(id, topic)| all[id] == *topic));
    assert_all_accounted_for(&scratch);
    assert!(!scratch.read("run/authors.csv").contains("Adler"));
    scratch.ok("report run --years all --include all --exclude all");
    assert_eq!(scratch.read("run/hotspots.csv"), table);

    scratch.ok(&format!(
        "mine survey.jsonl --topics 5 {selection} --out run"
    ));
    assert!(scratch.topics("run").keys().eq(&wanted));
    assert_all_accounted_for(&scratch);
    assert!(!scratch.read("run/hotspots.csv").contains("theme0"));
}

fn with_stored(fixture: &str) -> Scratch {
    let scratch = Scratch::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(fixture);
    for (name, bytes) in scratch.files(folder.to_str().unwrap()) {
        if !name.ends_with('/') {
            scratch.write(&format!("run/{name}"), bytes);
        }
    }
    scratch
}

#[test]
fn a_run_without_its_papers_is_renamed_and_merged_and_says_what_needs_a_new_mine() {
    let released = with_stored("format-3");
    released.ok("report run");
    let topic = &released.table("run/hotspots.csv")[0]["topic"];
    released.ok(&format!("edit run rename {topic} Kept"));
    assert_eq!(released.names("run")[topic], "Kept");
    released.fails(&format!("edit run split {topic}"), 1, &["mine"]);

    // That fixture has one topic beside the background, so a RUN of its kind stands in.
    let scratch = Scratch::with_planted();
    scratch.ok("mine planted.txt --pretokenized --topics 5 --sweeps 40 --no-corpus --out run");
    let rows = scratch.table("run/hotspots.csv");
    let (one, other) = (&rows[0]["topic"], &rows[1]["topic"]);
    scratch.ok(&format!("edit run merge {one} {other}"));
    let names = scratch.names("run");
    assert!(names.len() == 4 && !names.contains_key(one.max(other)));
}

/// `fixtures/make-edits.sh` makes the present format's fixture.
#[test]
fn every_format_of_the_log_opens_and_means_what_it_meant() {
    for (fixture, edits) in [("edits-1", 7), ("edits-2", 10)] {
        let scratch = with_stored(fixture);
        let (topics, names) = (scratch.topics("run"), scratch.names("run"));
        let file = "run/counterparts.csv";
        let pairs = || scratch.path(file).exists().then(|| scratch.table(file));
        let by_hand = || {
            let rows = pairs()
                .into_iter()
                .flatten()
                .filter(|row| row["by_hand"] == "true");
            Vec::from_iter(rows.map(|row| [row["topic"].clone(), row["counterpart"].clone()]))
        };
        let chosen = by_hand();
        assert_eq!(chosen.len(), usize::from(fixture == "edits-2"));
        scratch.ok("report run");
        assert_eq!(scratch.topics("run"), topics);
        assert!(scratch.names("run").keys().eq(names.keys()));
        assert_eq!(scratch.names("run")["1"], "Named");
        assert_eq!(scratch.ok("edit run list").stdout.lines().count(), edits);
        assert_eq!(by_hand(), chosen);
    }
}
