//! A tiny corpus, and its models as a plain loop with no scheduler makes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use redian_hotspots::Cooccurrence;
use redian_lda::{Chain, Documents, Inferencer, InstructionSet, Sampler, Table, Trainer};
use redian_model::encode;
use redian_proto::{Fit, JobSpec, Topics, frames};
use redian_records::Record;
use redian_text::{TextSettings, Tokenizer};

pub const WORDS: usize = 12;
const DOCUMENTS: u64 = 18;
const SHARD_SIZE: usize = 3;

/// Knuth's linear congruential generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % bound
    }
}

pub struct Corpus {
    records: Vec<Record>,
    /// Each shard's number of records, and the records.
    pub shards: Vec<(u32, Bytes)>,
}

/// One fit for each of these numbers of sweeps.
pub fn spec(sweeps: &[u32]) -> JobSpec {
    let fit = |(index, &sweeps)| Fit {
        topics: Topics::One(3 + index),
        sweeps: Some(sweeps),
        ..Fit::default()
    };
    JobSpec {
        text: TextSettings {
            pretokenized: true,
            ..TextSettings::default()
        },
        model: Default::default(),
        keep_duplicates: true,
        shard_size: None,
        fits: sweeps.iter().enumerate().map(fit).collect(),
    }
}

impl Corpus {
    /// The sixth record has no word.
    pub fn new() -> Self {
        let mut random = Random(1);
        let record = |number| {
            let word = |_| format!("w{} ", number % 3 * 3 + random.below(6));
            Record {
                text: (0..if number == 5 { 0 } else { 8 }).map(word).collect(),
                ..Record::default()
            }
        };
        let records: Vec<_> = (0..DOCUMENTS).map(record).collect();
        let shard = |records: &[Record]| {
            let mut bytes = Vec::new();
            for record in records {
                frames::write(&mut bytes, &encode(record)).unwrap();
            }
            (records.len() as u32, bytes.into())
        };
        let shards = records.chunks(SHARD_SIZE).map(shard).collect();
        Self { records, shards }
    }

    /// What a world's disk must hold in the end.
    pub fn models(&self, spec: &JobSpec) -> BTreeMap<u32, Vec<u8>> {
        let documents = self.documents();
        let model = |fit| describe(&documents, &train(&documents, fit).0);
        (0..).zip(spec.fits.iter().map(model)).collect()
    }

    /// The length of a fit that goes on for a while after its priors first change, and the sweep
    /// in which they do.
    pub fn sweeps_that_learn_priors(&self) -> (u32, u32) {
        let documents = self.documents();
        let long_enough = |sweeps| {
            let learned = train(&documents, &spec(&[sweeps]).fits[0]).1?;
            (learned + 10 <= sweeps).then_some((sweeps, learned))
        };
        let found = (10..200).step_by(5).find_map(long_enough);
        found.expect("priors are learned")
    }

    fn documents(&self) -> Arc<Documents> {
        let mut tokenizer = Tokenizer::new(&spec(&[]).text).unwrap();
        tokenizer.push(&self.records);
        let pipeline = tokenizer.learn().unwrap().pipeline;
        let words = pipeline.words();
        assert_eq!(words.len(), WORDS);
        let mut documents = Documents::new(0);
        for record in &self.records {
            let id = |word| words.iter().position(|known| known == word).unwrap() as u32;
            documents.push(&record.text.split_whitespace().map(id).collect::<Vec<_>>());
        }
        Arc::new(documents)
    }
}

/// Also returns the sweep in which the priors first changed.
fn train(documents: &Arc<Documents>, fit: &Fit) -> (Trainer, Option<u32>) {
    let settings = fit.settings(fit.topics.named()[0]);
    let mut chain = Chain::start(documents.clone(), &settings);
    let table = Table::count(&[&chain], WORDS, settings.topics);
    let mut trainer = Trainer::new(settings, table);
    let mut sampler = Sampler::new(InstructionSet::available()[0]);
    let (first_alpha, mut learned) = (trainer.alpha().to_vec(), None);
    while let Some(plan) = trainer.plan() {
        let delta = sampler.sweep(&plan, &mut [&mut chain]).unwrap();
        trainer.merge(&[delta]).unwrap();
        learned = learned.or((trainer.alpha() != first_alpha).then(|| plan.sweep()));
    }
    (trainer, learned)
}

fn describe(documents: &Documents, trainer: &Trainer) -> Vec<u8> {
    let (sweeps, instructions) = (trainer.sweeps_done(), InstructionSet::available()[0]);
    let model = Arc::new(trainer.model());
    let each = || (0..documents.len()).map(|index| documents.get(index));
    let mut cooccurrence = Cooccurrence::new(&model.top_words(10));
    each().for_each(|document| cooccurrence.add(document));
    let mut bytes = encode(&(&model, sweeps, cooccurrence.coherence()));
    let inferencer = Inferencer::new(model, instructions);
    let topics = |document: &[u32]| (!document.is_empty()).then(|| inferencer.infer(document));
    bytes.extend(each().flat_map(|document| encode(&topics(document))));
    bytes
}
