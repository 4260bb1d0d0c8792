//! `export`, `report`, `--config`, and what all commands share.

use std::fs;
use std::io::{BufRead, BufReader};

use redian_engine::InstructionSet;

use crate::harness::{Finished, Scratch, column, run};
use crate::planted;

/// The shape as NumPy would print it, and the numbers.
fn read_npy(scratch: &Scratch, name: &str) -> (String, Vec<f64>) {
    let bytes = fs::read(scratch.path(name)).unwrap();
    assert_eq!(&bytes[..8], b"\x93NUMPY\x01\x00");
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    let header = std::str::from_utf8(&bytes[10..start]).unwrap();
    assert!(start % 64 == 0 && header.ends_with('\n') && header.contains("'<f8'"));
    let shape = header.split(['(', ')']).nth(1).unwrap().to_owned();
    (
        shape,
        bytes[start..]
            .chunks(8)
            .map(|number| f64::from_le_bytes(number.try_into().unwrap()))
            .collect(),
    )
}

#[test]
fn export_agrees_with_the_tables() {
    let scratch = Scratch::with_run();
    scratch.write("arrays/mine.txt", "kept");
    for _ in 0..2 {
        scratch.ok("export hotspots --out arrays");
    }
    assert_eq!(scratch.files("arrays").len(), 6);
    let words = scratch.read("arrays/vocabulary.txt");
    let words: Vec<&str> = words.lines().collect();
    let documents = scratch.table("hotspots/documents.csv");
    assert_eq!(
        scratch.read("arrays/ids.txt").lines().collect::<Vec<_>>(),
        column(&documents, "id")
    );

    let [(alpha_shape, alpha), (phi_shape, phi), (theta_shape, theta)] =
        ["alpha", "topic_words", "doc_topics"]
            .map(|name| read_npy(&scratch, &format!("arrays/{name}.npy")));
    assert_eq!(
        [alpha_shape, phi_shape, theta_shape],
        ["5,", &format!("5,{},", words.len()), "150,5,"]
    );
    assert_eq!(
        [alpha.len(), phi.len(), theta.len()],
        [5, 5 * words.len(), 150 * 5]
    );
    assert!(
        phi.chunks(words.len())
            .chain(theta.chunks(5))
            .all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9)
    );
    for (row, weights) in documents.iter().zip(theta.chunks(5)) {
        let weight = weights[row["topic"].parse::<usize>().unwrap()];
        assert!(weights.iter().all(|&other| other <= weight));
        assert_eq!(format!("{weight:.6}"), row["weight"]);
    }
    for hotspot in scratch.table("hotspots/hotspots.csv") {
        let topic: usize = hotspot["topic"].parse().unwrap();
        let probability = |topic: usize, word: usize| phi[topic * words.len() + word];
        let elsewhere = |word| {
            (0..5)
                .filter(|&other| other != topic)
                .map(|other| probability(other, word))
                .sum::<f64>()
                / 4.0
        };
        let score = |word| probability(topic, word) * -elsewhere(word).ln();
        let best = (0..words.len()).map(score).fold(0.0, f64::max);
        let first = words
            .iter()
            .position(|word| hotspot["words"].starts_with(&format!("{word}; ")))
            .unwrap();
        assert!(best - score(first) < 1e-12);
    }
}

#[test]
fn export_overwrites_no_file_of_the_users() {
    let scratch = Scratch::with_run();
    scratch.write("vocabulary.txt", "my own");
    scratch.fails("export hotspots --out .", 1, &["vocabulary.txt", "--out"]);
    assert_eq!(scratch.read("vocabulary.txt"), "my own");
}

#[test]
fn report_needs_only_the_model() {
    let scratch = Scratch::with_planted();
    scratch.ok("mine planted.txt --pretokenized --topics 5 --sweeps 40 --no-corpus");
    let before = scratch.files("hotspots");
    for name in before
        .keys()
        .filter(|name| !name.starts_with("model/") && !name.ends_with('/') && *name != "run.json")
    {
        fs::remove_file(scratch.path("hotspots").join(name)).unwrap();
    }
    run(scratch
        .command("report .")
        .current_dir(scratch.path("hotspots")))
    .succeeded();
    let after = scratch.files("hotspots");
    assert!(
        before.keys().eq(after.keys())
            && before
                .iter()
                .all(|(name, bytes)| name == "run.json" || *bytes == after[name])
    );

    fs::remove_file(scratch.path("hotspots/run.json")).unwrap();
    assert!(scratch.ok("report hotspots").stderr.contains("warning"));
    assert_eq!(scratch.json("hotspots/run.json")["settings"]["sweeps"], 40);
}

fn name_of(scratch: &Scratch, topic: &str) -> String {
    scratch
        .table("hotspots/hotspots.csv")
        .iter()
        .find(|row| row["topic"] == topic)
        .unwrap()["name"]
        .clone()
}

#[test]
fn the_users_names_go_everywhere_and_stay() {
    let scratch = Scratch::with_run();
    let automatic = name_of(&scratch, "3");
    scratch.write("names.csv", "topic,name\n3,\"Cells, <i>solar</i>\"\n");
    scratch.ok("report hotspots --names names.csv");
    let printed = scratch.ok("report hotspots --rank-by share --lang zh");
    assert_eq!(name_of(&scratch, "3"), "Cells, <i>solar</i>");
    assert!(printed.stdout.contains("Cells, <i>solar</i>"));
    let page = scratch.read("hotspots/report.html");
    assert!(page.contains("Cells, ") && !page.contains("<i>") && page.contains("研究热点"));

    scratch.write("names.csv", "topic,name\n3,\n");
    scratch.ok("report hotspots --names names.csv");
    assert_eq!(name_of(&scratch, "3"), automatic);
    assert_eq!(
        scratch.json("hotspots/run.json")["settings"]["rank_by"],
        "share"
    );
}

#[test]
fn names_are_read_as_people_save_them() {
    let scratch = Scratch::with_run();
    let wanted = "数字人文研究与图书馆服务";
    let edited = scratch
        .read("hotspots/hotspots.csv")
        .replace(&name_of(&scratch, "3"), wanted);
    let titled = format!("My names\r\n\r\n Name ;TOPIC\r\n{wanted};3\r\n;\r\n");
    let utf16 = format!("\u{feff}topic\tname\r\n3\t{wanted}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let gbk = b"3,\xca\xfd\xd7\xd6\xc8\xcb\xce\xc4\xd1\xd0\xbe\xbf\xd3\xeb\xcd\xbc\xca\xe9\xb9\xdd\xb7\xfe\xce\xf1\r\n".to_vec();
    scratch.write("none.csv", "topic,name\n");
    for bytes in [
        edited.into(),
        titled.into(),
        format!(
            "{}主题|名称|note\n3|{wanted}|a;b;c;d;e",
            "A, long, preamble\n".repeat(99)
        )
        .into(),
        format!("3，{wanted}").into(),
        utf16,
        gbk,
    ] {
        scratch.ok("report hotspots --names none.csv");
        assert_ne!(name_of(&scratch, "3"), wanted);
        scratch.write("names.csv", bytes);
        scratch.ok("report hotspots --names names.csv");
        assert_eq!(name_of(&scratch, "3"), wanted);
    }
}

#[test]
fn a_name_keeps_its_own_signs_and_a_repeated_one_is_warned_of() {
    let scratch = Scratch::with_run();
    scratch.write("names.txt", "0,=1+1\n1 = same\n2: \"same\"\n");
    let log = scratch.ok("report hotspots --names names.txt").stderr;
    assert_eq!(name_of(&scratch, "0"), "'=1+1");
    assert_eq!(name_of(&scratch, "2"), "same");
    assert_eq!(log.matches("have the same name").count(), 1, "{log}");
}

#[test]
fn wrong_names_are_refused_with_their_line() {
    let scratch = Scratch::with_run();
    let before = scratch.files("hotspots");
    for (names, phrases) in [
        ("topic,name\n0,a\n5,b\n", ["names.csv:3", "0 to 4"]),
        ("topic,name\n1,a\n1,b\n", ["names.csv:3", "twice"]),
        ("topic,name\nfirst,a\n", ["names.csv:2", "0 to 4"]),
        ("rank,name\n1,a\n", ["names.csv", "topic and name"]),
    ] {
        scratch.write("names.csv", names);
        scratch.fails("report hotspots --names names.csv", 1, &phrases);
    }
    assert!(scratch.files("hotspots") == before);
}

#[test]
fn a_config_file_gives_what_flags_give_and_flags_win() {
    let scratch = Scratch::with_run();
    scratch.write(
        "settings/run.toml",
        "\u{feff}pretokenized = true\r\ntopics = 9\r\nsweeps = 40\r\nshard-size = 50\r\n",
    );
    scratch.ok("mine planted.txt --config settings/run.toml --topics 5 --out configured");
    scratch.assert_same_results("hotspots", "configured");
    assert_eq!(
        scratch.json("configured/run.json")["settings"]["shard_size"],
        50
    );

    scratch.write("settings/run.toml", "stop_words = 'stop.txt'\n");
    scratch.fails(
        "mine planted.txt --config settings/run.toml",
        1,
        &["settings/stop.txt"],
    );
    for (config, phrases) in [
        ("topic = 5", ["`topic` is no setting", "topics"]),
        ("sweeps = 'many'", ["`sweeps`", "many"]),
        ("topics = 'many'", ["`topics`", "5..50"]),
        ("\ntopics = ", ["run.toml", "line 2"]),
    ] {
        scratch.write("run.toml", config);
        scratch.fails("mine planted.txt --config run.toml", 2, &phrases);
    }
}

#[test]
fn the_version_shows_the_instruction_set() {
    let scratch = Scratch::new();
    for set in InstructionSet::available() {
        let version = run(scratch
            .command("--version")
            .env("REDIAN_SIMD", set.to_string()))
        .succeeded()
        .stdout;
        assert_eq!(
            version,
            format!("redian {} ({set})\n", env!("CARGO_PKG_VERSION"))
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::with_run();
    // Far more than a pipe holds.
    scratch.write("long.txt", planted::corpus(2500, 3));
    for call in [
        "records long.txt",
        "tokens long.txt --pretokenized",
        "infer hotspots long.txt",
    ] {
        let mut child = scratch.command(call).spawn().unwrap();
        assert!(
            BufReader::new(child.stdout.take().unwrap())
                .lines()
                .next()
                .is_some()
        );
        assert!(
            !Finished::from(child.wait_with_output().unwrap())
                .succeeded()
                .stderr
                .contains("error")
        );
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    run(scratch
        .command("mine planted.txt --pretokenized --out unheard")
        .stdout(writer.try_clone().unwrap())
        .stderr(writer))
    .succeeded();
    assert!(scratch.path("unheard/report.html").exists());
}

/// util-linux's `script` lends the call a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_bar_and_a_short_table_and_a_pipe_gets_log_lines() {
    use crate::harness::{BINARY, skip};

    let scratch = Scratch::with_planted();
    let call = "mine planted.txt --pretokenized --topics 40 --sweeps 30";
    let piped = scratch.ok(call);
    assert!(piped.stderr.contains("s] Training\n") && !piped.stderr.contains('\u{1b}'));
    assert_eq!(piped.stdout.lines().count(), 41);

    let mut script = scratch.program("script");
    script.args(["-qec", &format!("'{BINARY}' {call}"), "/dev/null"]);
    let Ok(output) = script.env("TERM", "xterm").env_remove("NO_COLOR").output() else {
        return skip("the program `script`");
    };
    let screen = Finished::from(output).succeeded().stdout;
    assert!(
        screen.contains("\u{1b}[2K") && !screen.contains("s] Training"),
        "{screen}"
    );
    assert!(screen.contains("9 more in hotspots.csv") && screen.contains("(background)"));
}
