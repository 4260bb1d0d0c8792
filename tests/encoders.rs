//! `--embeddings` with an encoder, from a folder or from a stand-in for the hub, and `--senses`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::{Finished, Scratch, column, rows, run};
use crate::hub::{Fault, Hub, socks_proxy};
use crate::planted::Random;

/// Where the hub's cache keeps the files of `tiny/bert`.
const SNAPSHOT: &str = "hub/models--tiny--bert/snapshots/1";
const RIVER: [&str; 6] = ["river", "water", "shore", "flood", "boat", "fish"];
const MONEY: [&str; 6] = ["loan", "money", "credit", "debt", "fund", "price"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/encoders")
        .join(name)
}

/// `texts.txt` has three texts of rivers to two of money, and `bank` in every third of each.
fn with_banks() -> Scratch {
    let (scratch, mut random) = (Scratch::new(), Random(1));
    let line = |number: usize| {
        let theme = if number % 5 < 3 { RIVER } else { MONEY };
        let mut words = Vec::from_iter((0..10).map(|_| theme[random.below(6) as usize]));
        words.insert(4, ["bank", "the", "and"][number % 3]);
        words.join(" ") + "\n"
    };
    scratch.write("texts.txt", String::from_iter((0..150).map(line)));
    scratch
}

impl Scratch {
    pub fn copy_encoder(&self, name: &str) {
        for entry in fs::read_dir(fixture(name)).unwrap().map(Result::unwrap) {
            let path = format!("{name}/{}", entry.file_name().display());
            match entry.path().is_dir() {
                true => self.copy_encoder(&path),
                false => self.write(&path, fs::read(entry.path()).unwrap()),
            }
        }
    }

    fn mine_with(&self, flags: &str, hub: &Hub) -> Finished {
        run(&mut self.mine_command(flags, hub))
    }

    fn mine_command(&self, flags: &str, hub: &Hub) -> Command {
        let mine = "mine texts.txt --model etm --topics 2 --sweeps 25 --max-df 1 --embeddings";
        self.with_hub(&format!("{mine} {flags}"), hub)
    }

    /// A call that knows no other hub, and no cache but its own.
    pub fn with_hub(&self, arguments: &str, hub: &Hub) -> Command {
        let mut command = self.command(arguments);
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if upper.starts_with("HF_") || upper.ends_with("_PROXY") {
                command.env_remove(name);
            }
        }
        command
            .env("REDIAN_CACHE", self.path("cache"))
            .env("HF_ENDPOINT", &hub.address);
        command
    }
}

#[test]
fn an_encoder_is_fetched_once_and_reads_a_corpus_once() {
    let (scratch, hub, down) = (
        with_banks(),
        Hub::start(Fault::None),
        Hub::start(Fault::Down),
    );
    let first = scratch
        .mine_with("tiny/bert --out first", &hub)
        .succeeded()
        .stderr;
    assert!(first.contains("Fetching the model") && !first.contains("in the cache"));
    assert_eq!(
        scratch.bytes(&format!("cache/{SNAPSHOT}/model.safetensors")),
        fs::read(fixture("bert/model.safetensors")).unwrap()
    );
    let second = scratch
        .mine_with("tiny/bert --out second", &down)
        .succeeded()
        .stderr;
    assert!(second.contains("in the cache") && !second.contains("Fetching"));
    scratch.assert_same_results("first", "second");

    for (name, mut bytes) in scratch.files("cache/vectors") {
        bytes[40] ^= 1;
        scratch.write(&format!("cache/vectors/{name}"), bytes);
    }
    let third = scratch
        .mine_with("tiny/bert --out third --threads 1", &down)
        .succeeded()
        .stderr;
    assert!(!third.contains("in the cache"));
    scratch.assert_same_results("first", "third");

    let other_encoder = scratch.mine_with("tiny/mixer", &hub).succeeded().stderr;
    scratch.write("texts.txt", scratch.read("texts.txt").replace("the", "in"));
    let other_texts = scratch.mine_with("tiny/bert", &down).succeeded().stderr;
    assert!(!(other_encoder + &other_texts).contains("in the cache"));
}

#[test]
fn a_busy_hub_is_asked_again() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::Busy));
    scratch.mine_with("tiny/bert", &hub).succeeded();
}

#[test]
fn a_download_resumes_after_a_503_and_in_a_later_run() {
    let scratch = with_banks();
    (scratch.mine_with("tiny/large", &Hub::start(Fault::BreaksForGood))).failed(
        1,
        &["config.json", "broke off after 4198304 bytes", "again"],
    );
    let hub = Hub::start(Fault::BreaksOnce);
    scratch.mine_with("tiny/large", &hub).succeeded();
    // The first chunk is never asked for again, and the second not after the third has failed.
    let starts = hub.chunk_starts("config.json");
    let count = |chunk: usize| starts.iter().filter(|&&start| start == chunk << 22).count();
    assert_eq!([0, 1, 2].map(count), [0, 1, 2]);
    let fetched = scratch.read("cache/hub/models--tiny--large/snapshots/1/config.json");
    assert_eq!(
        fetched.trim(),
        fs::read_to_string(fixture("bert/config.json"))
            .unwrap()
            .trim()
    );
}

#[test]
fn a_hub_that_stalls_times_out() {
    let scratch = with_banks();
    let mut command = scratch.mine_command("tiny/bert", &Hub::start(Fault::Stalls));
    run(command.env("HF_HUB_DOWNLOAD_TIMEOUT", "1"))
        .failed(1, &["sent nothing", "HF_HUB_DOWNLOAD_TIMEOUT"]);
}

#[test]
fn hf_home_holds_the_models_and_offline_only_it_is_read() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::None));
    scratch.write("home/token", "secret");
    let mine = |offline: &str| {
        let mut command = scratch.mine_command("tiny/bert", &hub);
        run(command
            .env("HF_HOME", scratch.path("home"))
            .env("HF_HUB_OFFLINE", offline))
    };
    mine("1").failed(1, &["config.json of tiny/bert", "HF_HUB_OFFLINE"]);
    assert!(hub.asked().is_empty());
    mine("0").succeeded();
    assert!(scratch.path(&format!("home/{SNAPSHOT}/vocab.txt")).exists());
    assert!(!scratch.path("cache/hub").exists() && !hub.has_heard("secret"));
    let requests = hub.asked().len();
    mine("TRUE").succeeded();
    assert_eq!(hub.asked().len(), requests);
}

#[test]
fn a_model_that_an_earlier_release_fetched_is_used() {
    let scratch = with_banks();
    scratch.copy_encoder("bert");
    fs::create_dir_all(scratch.path("cache/encoders")).unwrap();
    fs::rename(
        scratch.path("bert"),
        scratch.path("cache/encoders/tiny--bert"),
    )
    .unwrap();
    (scratch.mine_with("tiny/bert", &Hub::start(Fault::Down))).succeeded();
}

#[test]
fn a_mirror_without_the_hubs_headers_is_used_and_cached() {
    let scratch = with_banks();
    for fault in [Fault::PlainFiles, Fault::Down] {
        scratch
            .mine_with("tiny/bert", &Hub::start(fault))
            .succeeded();
    }
}

#[test]
fn a_socks_proxy_is_used() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::None));
    // Only the proxy leads to the hub that works.
    let mut command = scratch.mine_command("tiny/bert", &Hub::start(Fault::Down));
    run(command.env("ALL_PROXY", socks_proxy(&hub))).succeeded();
}

#[test]
fn electra_is_picked_by_the_language() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::None));
    scratch.mine_with("ELECTRA", &hub).succeeded();
    let english = "google/electra-small-discriminator";
    assert_eq!(
        hub.asked().last().unwrap(),
        &format!("/{english}/resolve/main/pytorch_model.bin")
    );
    assert!(scratch.read("hotspots/report.html").contains(english));
    scratch.write("texts.txt", "苹果 苹果 果果\n苹 苹果 river\n".repeat(5));
    scratch
        .mine_with("electra --pretokenized", &hub)
        .succeeded();
    assert!(
        hub.asked()
            .last()
            .unwrap()
            .starts_with("/hfl/chinese-electra-180g-small")
    );
}

#[test]
fn each_fault_of_the_hub_is_told_with_its_cure_and_spoils_no_later_run() {
    let scratch = with_banks();
    for (fault, model, phrases) in [
        (
            Fault::Down,
            "tiny/bert",
            ["cannot fetch tiny/bert", "HF_ENDPOINT"],
        ),
        (
            Fault::None,
            "no/such",
            ["no public model", "Check the name"],
        ),
        (
            Fault::Status(400),
            "tiny/bert",
            ["status 400", "HF_ENDPOINT"],
        ),
        (Fault::Oversized, "tiny/bert", ["more than 4 GB", "smaller"]),
    ] {
        scratch
            .mine_with(model, &Hub::start(fault))
            .failed(1, &phrases);
    }
    let hub = Hub::start(Fault::None);
    scratch.mine_with("tiny/bert", &hub).succeeded();
    scratch.write(
        &format!("cache/{SNAPSHOT}/config.json"),
        "<html>Sign in</html>",
    );
    scratch
        .mine_with("tiny/bert", &hub)
        .failed(1, &["config.json is damaged", "again"]);
    scratch.mine_with("tiny/bert", &hub).succeeded();
}

#[test]
fn each_fault_of_a_folder_is_told_with_its_cure() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::Down));
    let config = fs::read_to_string(fixture("bert/config.json")).unwrap();
    for (file, text, phrases) in [
        (
            "config.json",
            config.replace("\"bert\"", "\"gpt2\""),
            ["`gpt2`", "a BERT or an ELECTRA"],
        ),
        (
            "config.json",
            config.replace(": 20", ": 21"),
            ["has the shape [20, 12]", "[21, 12]"],
        ),
        (
            "vocab.txt",
            "<s>\n</s>\n".into(),
            ["not WordPiece", "a BERT or an ELECTRA"],
        ),
        (
            "model.safetensors",
            "version 1\noid sha256".into(),
            ["is damaged", "Git LFS"],
        ),
    ] {
        scratch.copy_encoder("bert");
        scratch.write(&format!("bert/{file}"), text);
        scratch.mine_with("bert", &hub).failed(1, &phrases);
    }
    fs::remove_file(scratch.path("bert/model.safetensors")).unwrap();
    scratch
        .mine_with("bert", &hub)
        .failed(1, &["lacks model.safetensors or pytorch_model.bin"]);
    for foreign in [
        "河流 洪水\n贷款 信用\n",
        "fluss hochwasser\nkredit schulden\n",
    ] {
        scratch.write("texts.txt", foreign);
        (scratch.mine_with("bert --pretokenized", &hub))
            .failed(1, &["does not know 100%", "texts' language"]);
    }
}

#[test]
fn a_text_longer_than_the_window_is_read() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::Down));
    let long = "river water ".repeat(500) + "cafe\n";
    scratch.write("texts.txt", scratch.read("texts.txt") + &long);
    scratch.copy_encoder("electra-zip");
    scratch
        .mine_with("electra-zip --pretokenized", &hub)
        .succeeded();
    assert_eq!(scratch.table("hotspots/documents.csv").len(), 151);
}

#[test]
fn only_the_word_of_two_senses_is_split_and_the_model_needs_no_encoder() {
    let (scratch, hub) = (with_banks(), Hub::start(Fault::Down));
    scratch.copy_encoder("mixer");
    scratch.mine_with("mixer --senses", &hub).succeeded();
    for folder in ["mixer", "cache"] {
        fs::remove_dir_all(scratch.path(folder)).unwrap();
    }
    let vocabulary = scratch.table("hotspots/vocabulary.csv");
    let senses = Vec::from_iter(
        vocabulary
            .iter()
            .filter(|row| row["origin"] == "sense")
            .cloned(),
    );
    assert_eq!(column(&senses, "forms"), ["bank", "bank"]);
    assert_eq!(column(&senses, "count"), ["30", "20"]);
    let hotspots = scratch.table("hotspots/hotspots.csv");
    for (sense, theme) in column(&senses, "word").into_iter().zip([RIVER, MONEY]) {
        let telling = sense
            .strip_prefix("bank(")
            .unwrap()
            .strip_suffix(')')
            .unwrap();
        assert!(
            telling.split('/').all(|word| theme.contains(&word)),
            "{sense}"
        );
        let best = |words: &str| Vec::from_iter(words.split("; ").take(7).map(str::to_owned));
        let mut topics = column(&hotspots, "words").into_iter().map(best);
        assert!(topics.any(|words| {
            [sense, theme[0]]
                .iter()
                .all(|it| words.contains(&it.to_string()))
        }));
    }
    scratch.ok("export hotspots --out arrays");
    let words = scratch.read("arrays/vocabulary.txt");
    assert_eq!(
        Vec::from_iter(words.lines()),
        column(&vocabulary, "word")[..14]
    );

    let inferred = rows(&scratch.ok("infer hotspots texts.txt").stdout);
    assert_eq!(inferred, scratch.table("hotspots/documents.csv"));
    // By its count alone `bank` would decide, and would do so for its commonest sense.
    let new = scratch.piped(
        "infer hotspots -",
        "bank bank bank boat\nbank bank bank debt\n",
    );
    let topics = [&inferred[0]["topic"], &inferred[3]["topic"]];
    assert_ne!(topics[0], topics[1]);
    assert_eq!(column(&rows(&new.succeeded().stdout), "topic"), topics);
}
