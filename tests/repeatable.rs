//! The same input, settings and seed give the same bytes.

use redian_engine::InstructionSet;

use crate::harness::{Scratch, run};
use crate::planted;

/// Runs a call of `mine`, and `export`, on several threads, shard sizes and instruction sets.
fn assert_repeats(scratch: &Scratch, mine: &str) {
    let mine_into = |out: &str, flags: &str, instruction_set: InstructionSet| {
        for call in [
            format!("{mine} {flags} --out {out}"),
            format!("export {out} --out {out}/export"),
        ] {
            run(scratch
                .command(&call)
                .env("REDIAN_SIMD", instruction_set.to_string()))
            .succeeded();
        }
    };
    let best = InstructionSet::from_env().unwrap();
    mine_into("first", "--threads 1", best);
    let speeds = [
        "--threads 2",
        "--threads 7",
        "--threads 1 --shard-size 1",
        "--threads 2 --shard-size 37",
        "--threads 7 --shard-size 128",
    ];
    let by_speed = speeds.into_iter().map(|flags| (flags, best));
    for (flags, instruction_set) in
        by_speed.chain(InstructionSet::available().into_iter().map(|set| ("", set)))
    {
        let out = format!("{instruction_set}{}", flags.replace(' ', ""));
        mine_into(&out, flags, instruction_set);
        scratch.assert_same_results("first", &out);
    }
}

#[test]
fn chinese_and_english_papers_repeat() {
    assert_repeats(&Scratch::with_example(), "mine papers.jsonl --topics 9");
}

#[test]
fn themes_that_the_graph_counts_repeat() {
    let scratch = Scratch::with_planted();
    assert_repeats(&scratch, "mine planted.txt --pretokenized --start themes");
}

#[test]
fn sentence_models_repeat() {
    let mine = "mine papers.jsonl --model sentence --topics 9";
    assert_repeats(&Scratch::with_example(), mine);
}

#[test]
fn many_documents_and_a_learned_beta_repeat() {
    let scratch = Scratch::new();
    scratch.write("planted.txt", planted::corpus(1300, 1));
    assert_repeats(
        &scratch,
        "mine planted.txt --pretokenized --topics 20 --sweeps 32 --learn-beta",
    );
}

#[test]
fn many_topics_repeat() {
    let scratch = Scratch::new();
    scratch.write("planted.txt", planted::corpus(310, 2));
    assert_repeats(
        &scratch,
        "mine planted.txt --pretokenized --topics 300 --sweeps 32",
    );
}

#[test]
fn the_seed_matters_and_the_place_does_not() {
    let scratch = Scratch::with_run();
    scratch.write("far/away/planted.txt", scratch.read("planted.txt"));
    let flags = "--pretokenized --topics 5 --sweeps 40";
    let mut moved = scratch.command(&format!("mine planted.txt {flags} --out ../moved"));
    run(moved.current_dir(scratch.path("far/away"))).succeeded();
    scratch.assert_same_results("hotspots", "far/moved");

    scratch.ok(&format!(
        "mine planted.txt {flags} --seed 99 --out reseeded"
    ));
    assert_ne!(
        scratch.read("hotspots/documents.csv"),
        scratch.read("reseeded/documents.csv")
    );
}
