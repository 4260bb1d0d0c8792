//! Runs sweeps over a generated corpus, for `bench/instructions.sh`. Prints the tokens sampled.
//!
//!     cargo run --example sweeps -- TOPICS SWEEPS

use std::error::Error;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use redian_lda::{Chain, Documents, InstructionSet, Sampler, Settings, Table, Trainer};

const WORDS: u32 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = std::env::args().skip(1).map(|number| number.parse());
    let [topics, sweeps] = arguments.collect::<Result<Vec<usize>, _>>()?[..] else {
        return Err("give the number of topics and of sweeps".into());
    };
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut documents = Documents::new(0);
    for _ in 0..320 {
        documents.push(&[(); 90].map(|()| random.random_range(0..WORDS)));
    }
    let settings = Settings::new(topics);
    let mut chain = Chain::start(Arc::new(documents), &settings);
    let table = Table::count(&[&chain], WORDS as usize, topics);
    let mut trainer = Trainer::new(settings, table);
    let (mut sampler, mut tokens) = (Sampler::new(InstructionSet::from_env()?), 0);
    for _ in 0..sweeps {
        let plan = trainer.plan().ok_or("training has ended")?;
        let delta = sampler.sweep(&plan, &mut [&mut chain])?;
        tokens += delta.tokens();
        trainer.merge(&[delta])?;
    }
    println!("{tokens}");
    Ok(())
}
