//! What a worker keeps of one job, and the work that it does on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use rayon::prelude::*;
use redian_lda::{
    Chain, Documents, InstructionSet, ModelKind, Plan, Sampler, Settings, Split, Table,
};
use redian_proto::{Broadcast, Outcome, ShardSize, Task, Work, frames};
use redian_text::{Encoder, Lexicon, Segmented, Segmenter, Sentences, Survey};
use redian_types::{Record, TokenIds};

use crate::description::Describer;
use crate::themes::ThemeClusters;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct JobState {
    instructions: InstructionSet,
    takes_token_ids: bool,
    segmenter: Option<Segmenter>,
    survey: Option<Survey>,
    encoder: Option<Encoder>,
    kind: ModelKind,
    fit: Option<(Settings, Option<Split>)>,
    sampler: Sampler,
    themes: Option<ThemeClusters>,
    model: Option<Describer>,
    /// A shard is in one of these two. Texts are never kept.
    segmented: BTreeMap<u64, Vec<Segmented>>,
    documents: BTreeMap<u64, Arc<Documents>>,
    /// If set, shards are kept here as they were segmented, once they are encoded.
    pub kept: Option<BTreeMap<u64, Vec<Segmented>>>,
    chains: BTreeMap<u64, Chain>,
    years: BTreeMap<u64, Vec<Option<i32>>>,
}

impl JobState {
    pub fn new(instructions: InstructionSet, keeps_segmented: bool) -> Self {
        Self {
            instructions,
            takes_token_ids: false,
            segmenter: None,
            survey: None,
            encoder: None,
            kind: ModelKind::default(),
            fit: None,
            sampler: Sampler::new(instructions),
            themes: None,
            model: None,
            segmented: BTreeMap::new(),
            documents: BTreeMap::new(),
            kept: keeps_segmented.then(BTreeMap::new),
            chains: BTreeMap::new(),
            years: BTreeMap::new(),
        }
    }

    pub fn run(&mut self, task: Task) -> Result<Outcome> {
        let owned = |shard: &u64| task.owned.binary_search(shard).is_ok();
        self.segmented.retain(|shard, _| owned(shard));
        self.documents.retain(|shard, _| owned(shard));
        self.chains.retain(|shard, _| owned(shard));
        self.years.retain(|shard, _| owned(shard));
        for broadcast in task.briefings {
            self.learn(broadcast);
        }
        let shards = &task.shards;
        // A shard that was loaded again after a fault has missed the round that encodes.
        if !matches!(task.work, Work::Load | Work::Survey | Work::Save) {
            self.encode(shards, drop)?;
        }
        match task.work {
            Work::Load if self.takes_token_ids => self.load_token_ids(shards, task.attachments),
            Work::Load => self.load(shards, task.attachments),
            Work::Survey => self.survey(shards),
            Work::Encode => {
                let sizes = held(&self.documents, shards)?.into_iter();
                Ok(Outcome::Sizes(sizes.map(|all| size(all)).collect()))
            }
            Work::Measure(split) => {
                let parts = held(&self.documents, shards)?.into_par_iter();
                Ok(Outcome::Sizes(
                    parts.map(|all| size(&split.training_part(all))).collect(),
                ))
            }
            Work::Start => self.start(shards, &task.attachments),
            Work::Count { words } => {
                let topics = known(&self.fit, "fit")?.0.topics;
                let chains = held(&self.chains, shards)?;
                Ok(Outcome::Table(Table::count(&chains, words, topics)))
            }
            Work::Sweep(plan) => self.sweep(shards, &plan),
            Work::Save if self.fit.is_none() => {
                Ok(Outcome::Assignments(self.encode(shards, token_frames)?))
            }
            Work::Save => self.save(shards),
            Work::Score(split) => {
                Ok(known(&self.model, "model")?.score(&held(&self.documents, shards)?, split))
            }
            Work::Describe => {
                let (documents, years) =
                    (held(&self.documents, shards)?, held(&self.years, shards)?);
                Ok(known(&self.model, "model")?.describe(&documents, &years))
            }
            Work::Forget => Ok(Outcome::Done),
        }
    }

    fn learn(&mut self, broadcast: Broadcast) {
        match broadcast {
            Broadcast::Lexicon(lexicon) => self.learn_lexicon(&lexicon),
            Broadcast::Question(question) => self.survey = Some(Survey::new(&question)),
            Broadcast::Pipeline(pipeline, kind) if pipeline.is_for_token_ids() => {
                (self.takes_token_ids, self.kind) = (true, kind);
            }
            Broadcast::Pipeline(pipeline, kind) => {
                (self.survey, self.kind) = (None, kind);
                self.learn_lexicon(pipeline.lexicon());
                self.encoder = Some(Encoder::new(&pipeline));
            }
            Broadcast::Fit(settings, split) => {
                self.end_training();
                (self.fit, self.model) = (Some((settings, split)), None);
            }
            Broadcast::Model(model) => {
                self.end_training();
                self.model = Some(Describer::new(self.kind, model, self.instructions));
            }
        }
    }

    fn end_training(&mut self) {
        self.chains.clear();
        self.sampler = Sampler::new(self.instructions);
    }

    /// Builds the segmenter once, because that is slow and a job has only one lexicon.
    fn learn_lexicon(&mut self, lexicon: &Lexicon) {
        self.segmenter
            .get_or_insert_with(|| Segmenter::new(lexicon));
    }

    fn load(&mut self, shards: &[u64], texts: Vec<Bytes>) -> Result<Outcome> {
        let segmenter = known(&self.segmenter, "lexicon")?;
        // Each piece of a shard costs a little in every later round, so there are only enough to
        // keep the threads busy.
        let pieces = rayon::current_num_threads().div_ceil(shards.len().max(1));
        let segment = |(&first, text): (&u64, Bytes)| {
            let records: Vec<Record> = frames::decode_all(&text)?;
            drop(text);
            let size = records.len().div_ceil(pieces).max(1);
            let pieces = records.par_chunks(size).enumerate();
            let pieces =
                pieces.map(|(i, piece)| segmenter.segment(first + (i * size) as u64, piece));
            let years = records.iter().map(|record| record.year).collect();
            Ok((first, pieces.collect(), years))
        };
        let loaded: Result<Vec<_>> = shards.par_iter().zip(texts).map(segment).collect();
        for (first, pieces, years) in loaded? {
            self.segmented.insert(first, pieces);
            self.years.insert(first, years);
        }
        Ok(Outcome::Done)
    }

    fn load_token_ids(&mut self, shards: &[u64], attached: Vec<Bytes>) -> Result<Outcome> {
        for (&first, bytes) in shards.iter().zip(attached) {
            let mut documents = Documents::of_kind(self.kind, first);
            for words in frames::decode_all::<Vec<u32>>(&bytes)? {
                documents.push(&words);
            }
            documents.shrink_to_fit();
            self.years.insert(first, vec![None; documents.len()]);
            self.documents.insert(first, Arc::new(documents));
        }
        Ok(Outcome::Done)
    }

    fn survey(&self, shards: &[u64]) -> Result<Outcome> {
        let survey = known(&self.survey, "question")?;
        let pieces = held(&self.segmented, shards)?.into_par_iter().flatten();
        let tallies = pieces.map(|piece| survey.tally(piece)).collect();
        Ok(Outcome::Tallies(tallies))
    }

    /// Turns those of the shards that are still segments into word ids. Returns what `export`
    /// makes of each one's texts.
    fn encode<T: Send>(
        &mut self,
        shards: &[u64],
        export: fn(Vec<Sentences>) -> T,
    ) -> Result<Vec<T>> {
        let segmented: Vec<_> = shards
            .iter()
            .filter_map(|shard| self.segmented.remove_entry(shard))
            .collect();
        if segmented.is_empty() {
            return Ok(Vec::new());
        }
        let (encoder, kind) = (known(&self.encoder, "pipeline")?, self.kind);
        let encode = |(first, pieces): &(u64, Vec<Segmented>)| {
            let texts = pieces.par_iter();
            let texts: Vec<_> = texts
                .flat_map_iter(|piece| encoder.sentences(piece))
                .collect();
            let mut documents = Documents::of_kind(kind, *first);
            for sentences in &texts {
                documents.push_sentences(sentences.iter());
            }
            documents.shrink_to_fit();
            ((*first, Arc::new(documents)), export(texts))
        };
        let (documents, exported): (Vec<_>, _) = segmented.par_iter().map(encode).unzip();
        self.documents.extend(documents);
        if let Some(kept) = &mut self.kept {
            kept.extend(segmented);
        }
        Ok(exported)
    }

    fn start(&mut self, shards: &[u64], attached: &[Bytes]) -> Result<Outcome> {
        let (settings, split) = known(&self.fit, "fit")?;
        let documents = held(&self.documents, shards)?;
        let encoded = attached.get(shards.len());
        let themes = encoded.map(|encoded| ThemeClusters::of(encoded, self.themes.take()));
        self.themes = themes.transpose()?;
        let clusters = (self.themes.as_mut()).map(|themes| themes.topics(shards, &documents));
        let start = |(index, all): (usize, &Arc<Documents>)| {
            let documents =
                split.map_or_else(|| all.clone(), |split| split.training_part(all).into());
            let clusters = clusters.as_ref().map(|of| of[index].clone());
            let saved = attached.get(index).filter(|bytes| !bytes.is_empty());
            let saved = saved.map(|bytes| {
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(u16::from_le_bytes)
                    .collect()
            });
            Ok(match (saved, clusters) {
                (None, None) => Chain::start(documents, settings),
                (None, Some(clusters)) => Chain::start_in_clusters(documents, settings, clusters)?,
                (Some(saved), None) => Chain::resume(documents, settings, saved)?,
                (Some(saved), Some(clusters)) => {
                    Chain::resume(documents, settings, saved)?.in_clusters(clusters)?
                }
            })
        };
        let chains: Result<Vec<_>> = documents.into_par_iter().enumerate().map(start).collect();
        self.chains.extend(shards.iter().copied().zip(chains?));
        Ok(Outcome::Done)
    }

    fn sweep(&mut self, shards: &[u64], plan: &Plan) -> Result<Outcome> {
        held(&self.chains, shards)?;
        let mut chains: Vec<_> = self
            .chains
            .iter_mut()
            .filter_map(|(shard, chain)| shards.binary_search(shard).is_ok().then_some(chain))
            .collect();
        Ok(Outcome::Delta(self.sampler.sweep(plan, &mut chains)?))
    }

    fn save(&self, shards: &[u64]) -> Result<Outcome> {
        let bytes = |chain: &Chain| {
            let pairs = chain.assignments().into_iter().map(u16::to_le_bytes);
            Bytes::from(pairs.collect::<Vec<_>>().into_flattened())
        };
        let chains = held(&self.chains, shards)?.into_par_iter();
        Ok(Outcome::Assignments(chains.map(bytes).collect()))
    }
}

fn token_frames(texts: Vec<Sentences>) -> Bytes {
    frames::encode_all(texts.into_iter().map(TokenIds::from)).into()
}

fn size(documents: &Documents) -> ShardSize {
    ShardSize {
        documents: documents.with_tokens(),
        tokens: documents.tokens(),
    }
}

fn known<'a, T>(value: &'a Option<T>, what: &str) -> Result<&'a T> {
    let missing = || format!("the worker was never told the {what}").into();
    value.as_ref().ok_or_else(missing)
}

fn held<'a, T>(map: &'a BTreeMap<u64, T>, shards: &[u64]) -> Result<Vec<&'a T>> {
    let missing = |shard| format!("the worker does not hold the shard at document {shard}").into();
    let get = |shard| map.get(shard).ok_or_else(|| missing(shard));
    shards.iter().map(get).collect()
}
