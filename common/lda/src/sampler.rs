use rayon::prelude::*;

use crate::error::{Error, ensure};
use crate::kernel::{dense, sentence, sparse};
use crate::priors::Histograms;
use crate::sample::Sample;
use crate::table::count;
use crate::{Chain, Delta, InstructionSet, ModelKind, Plan};

/// Runs sweeps. It keeps its working memory between them, and nothing else.
pub struct Sampler {
    instructions: InstructionSet,
    dense: dense::Memory,
    sparse: sparse::Memory,
    sentence: sentence::Memory,
}

impl Sampler {
    pub fn new(instructions: InstructionSet) -> Self {
        Self {
            instructions,
            dense: dense::Memory::default(),
            sparse: sparse::Memory::default(),
            sentence: sentence::Memory::default(),
        }
    }

    /// Draws a new topic for every token of the chains. On an error they are unchanged.
    pub fn sweep(&mut self, plan: &Plan, chains: &mut [&mut Chain]) -> Result<Delta, Error> {
        let (words, topics) = plan.table.rows.shape();
        let fits = |chain: &&mut Chain| {
            chain.topics == topics && chain.documents.vocabulary_needed() <= words
        };
        ensure(
            chains.iter().all(fits),
            "a shard does not match the plan's words and topics",
        )?;
        let kind = chains.first().map(|chain| chain.documents.kind());
        ensure(
            (chains.iter()).all(|chain| Some(chain.documents.kind()) == kind),
            "the shards are of different models",
        )?;
        // Only the dense kernel draws a sample. The trainer learns that from `joined`.
        let is_dense = kind != Some(ModelKind::Sentence) && dense::suits(topics);
        let sample = if is_dense { plan.sample } else { Sample::WHOLE };
        let joined = sample.grows().then(|| {
            let chains = Vec::from_iter(chains.iter().map(|chain| &**chain));
            count(&chains, words, topics, |document| {
                sample.is_joined_by(document)
            })
        });
        let changes = if kind == Some(ModelKind::Sentence) {
            sentence::sweep(self.instructions, plan, chains, &mut self.sentence)
        } else if is_dense {
            dense::sweep(self.instructions, plan, chains, &mut self.dense)
        } else {
            sparse::sweep(self.instructions, plan, chains, &mut self.sparse)
        };
        let histograms = plan.wants_histograms.then(|| {
            let of_chains = chains.par_iter().map(|chain| Histograms::of(chain, sample));
            of_chains.reduce(|| Histograms::new(topics), |sum, other| sum.plus(&other))
        });
        Ok(Delta {
            changes,
            tokens: chains.iter().map(|chain| chain.documents.tokens()).sum(),
            draws: chains.iter().map(|chain| chain.documents.draws()).sum(),
            documents: chains
                .iter()
                .map(|chain| chain.documents.with_tokens())
                .sum(),
            joined,
            histograms,
        })
    }
}
