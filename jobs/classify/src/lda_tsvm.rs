//! The two topic models of LDA-TSVM, followed sweep by sweep.

use std::sync::Arc;

use rayon::prelude::*;
use redian_classify::lda_tsvm::{self, Membership, TargetSweep, Topics, label_entropy};
use redian_classify::{Domains, Svm};
use redian_job::{Error, Event, Options, Result, Stage};
use redian_lda::{Inferencer, InstructionSet, TopicModel};
use redian_proto::{Numbering, TokenCounts};
use redian_text::{Pipeline, Tokenizer};
use redian_train::LocalJob;

use crate::domains::Corpus;
use crate::job::Job;
use crate::options::{TRANSFER_TOPICS, within};
use crate::transfer::MethodResult;
use crate::{Findings, TransferOptions, topics};

const WORDS_A_TOPIC: usize = 8;
/// The kept texts are imbalanced if one class has this share of them, and had less of the source.
const IMBALANCED: f64 = 0.9;

/// Which part of the source was kept.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selected {
    /// The nearest first.
    pub topics: Vec<SourceTopic>,
    /// The sweeps of the source's model and of the target's at which the labels were purest.
    pub sweeps: (usize, usize),
    /// A class that nearly all kept texts have, and its share of them.
    pub lopsided: Option<(String, f64)>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceTopic {
    pub topic: usize,
    pub distance: f64,
    pub kept: bool,
    /// The number of texts whose strongest topic it is.
    pub texts: usize,
    /// Their commonest label, and its share.
    pub label: Option<(String, f64)>,
    pub words: String,
}

/// Both domains in one vocabulary, so that their topics can be compared.
pub(crate) struct Texts<'a> {
    labels: &'a [String],
    pipeline: Pipeline,
    source: Vec<Vec<u32>>,
    /// The labelled ones first.
    target: Vec<Vec<u32>>,
}

impl<'a> Texts<'a> {
    pub fn new(
        corpus: &'a Corpus,
        places: &[Vec<usize>; 3],
        tokenizer: &Tokenizer,
    ) -> Result<Self> {
        let pipeline = tokenizer.learn()?.pipeline;
        let mut all = tokenizer.encode(&pipeline);
        let mut take = |place: &usize| std::mem::take(&mut all[*place]);
        Ok(Self {
            labels: &corpus.labels,
            source: places[0].iter().map(&mut take).collect(),
            target: places[1..].iter().flatten().map(take).collect(),
            pipeline,
        })
    }
}

pub(crate) fn carry(
    svm: &Svm,
    domains: &Domains,
    texts: &Texts,
    options: &TransferOptions,
    job: &Job,
) -> Result<MethodResult> {
    let usual = |topics: usize| topics.min(*TRANSFER_TOPICS.end());
    let source_topics = (options.source_topics).unwrap_or(usual((5 * svm.classes).div_ceil(2)));
    let target_topics = options.target_topics.unwrap_or(usual(svm.classes));
    let keep = options.keep_topics;
    within("--keep-topics", keep, 1..=source_topics)?;
    if keep.is_none() && domains.labelled.len() < 2 {
        return Err(Error::Failed(
            "one labelled target text is too few to choose how many source topics to keep; label \
             more, or give --keep-topics"
                .into(),
        ));
    }
    let fitter = Fitter {
        words: texts.pipeline.words().len(),
        instructions: InstructionSet::from_env()?,
        options,
        job,
    };

    let mut purest: Option<(f64, Sweep, Vec<Option<Membership>>)> = None;
    fitter.follow("source", &texts.source, source_topics, |sweep| {
        let members = fitter.members(&sweep, &texts.source);
        let classes = domains.source.iter().map(|sample| sample.class);
        let entropy = label_entropy(members.iter().copied().zip(classes));
        if purest.as_ref().is_none_or(|(least, ..)| entropy <= *least) {
            purest = Some((entropy, sweep, members));
        }
    })?;
    let (_, source, members) = purest.expect("a fit has a sweep");
    let source_phi = fitter.phi(&source);
    let mut topics = Topics {
        source: members,
        target: Vec::new(),
    };
    fitter.follow("target", &texts.target, target_topics, |sweep| {
        topics.target.push(TargetSweep {
            members: fitter.members(&sweep, &texts.target[..domains.labelled.len()]),
            distances: lda_tsvm::distances(&source_phi, &fitter.phi(&sweep)),
        });
    })?;

    let train = |svm: &Svm, places: &[usize]| lda_tsvm::train(svm, domains, &topics, places, keep);
    let all: Vec<usize> = (0..domains.labelled.len()).collect();
    let selection = job.stage(Stage::Transfer, svm, |svm| train(svm, &all))?;
    let comparison = job.stage(Stage::Baselines, svm, |svm| {
        domains.compare(svm, |svm, places| Ok(train(svm, places)?.trained.model))
    })?;
    let selected = describe(&selection, &topics, &source, domains, texts);
    Ok((selection.trained, Findings::LdaTsvm(selected), comparison))
}

fn describe(
    selection: &lda_tsvm::Selection,
    topics: &Topics,
    source: &Sweep,
    domains: &Domains,
    texts: &Texts,
) -> Selected {
    let sizes = |among: &[usize]| {
        let mut sizes = vec![0; texts.labels.len()];
        for (member, sample) in topics.source.iter().zip(domains.source) {
            sizes[sample.class] += usize::from(member.is_some_and(|it| among.contains(&it.topic)));
        }
        sizes
    };
    let commonest = |among: &[usize]| {
        let sizes = sizes(among);
        let (&most, label) = sizes.iter().zip(texts.labels).max()?;
        let share = most as f64 / sizes.iter().sum::<usize>() as f64;
        (most > 0).then(|| (label.clone(), share))
    };
    let word = |id: usize| texts.pipeline.words()[source.numbering.tokens()[id] as usize].as_str();
    let names = topics::names(&source.model, WORDS_A_TOPIC, word);
    let topic = |(place, &topic): (usize, &usize)| SourceTopic {
        topic,
        distance: topics.target[selection.sweep].distances[topic],
        kept: place < selection.kept,
        texts: sizes(&[topic]).iter().sum(),
        label: commonest(&[topic]),
        words: names[topic].clone(),
    };
    let lopsided = |among: &[usize]| commonest(among).filter(|(_, share)| *share >= IMBALANCED);
    Selected {
        topics: selection.ranking.iter().enumerate().map(topic).collect(),
        sweeps: (source.number, selection.sweep + 1),
        lopsided: lopsided(&selection.ranking[..selection.kept])
            .filter(|_| lopsided(&selection.ranking).is_none()),
    }
}

/// A domain's model after a sweep. It knows only the words of its own domain.
struct Sweep {
    number: usize,
    model: Arc<TopicModel>,
    /// From the ids of the joint vocabulary to the model's own.
    numbering: Arc<Numbering>,
}

struct Fitter<'a> {
    /// The size of the joint vocabulary.
    words: usize,
    instructions: InstructionSet,
    options: &'a TransferOptions,
    job: &'a Job,
}

impl Fitter<'_> {
    /// Trains on one domain's texts, and shows `each` the model after every sweep.
    fn follow(
        &self,
        domain: &str,
        texts: &[Vec<u32>],
        topics: usize,
        mut each: impl FnMut(Sweep),
    ) -> Result<()> {
        let mut counts = TokenCounts::default();
        texts.iter().for_each(|text| counts.add(text));
        // Any order of equally common words would do. Releases have used that of their digits.
        let numbering = Arc::new(counts.numbering(&Default::default(), |id| id.to_string()));
        let words = numbering.tokens().len();
        let with_words = texts.iter().filter(|text| !text.is_empty()).count();
        if topics > words.min(with_words) {
            return Err(Error::Failed(format!(
                "the {domain} has {with_words} texts with {words} different words, too few for \
                 {topics} topics; add texts, or lower --{domain}-topics or --min-df"
            )));
        }
        let options = Options {
            topics: Some(redian_proto::Topics::One(topics)),
            // The paper's 11 for five topics, and its 26 for two.
            alpha: Some(50.0 / topics as f64 + 1.0),
            fixed_priors: true,
            sweeps: self.options.sweeps,
            seed: self.options.seed,
            ..Options::default()
        };

        let title = format!("Fitting {topics} topics to the {domain}");
        self.job.control.emit(Event::Summary(title));
        let mut number = 0;
        let mut observer = |model| {
            number += 1;
            each(Sweep {
                number,
                model: Arc::new(model),
                numbering: numbering.clone(),
            });
        };
        let (job, scratch) = (self.job, self.job.scratch_folder()?);
        LocalJob::new(redian_job::spec(&options)?, &job.pool, &job.control)?
            .fit_tokens(
                texts.iter(),
                &numbering,
                scratch.path(),
                Some(&mut observer),
            )
            .map(drop)
    }

    /// For texts of the model's own domain.
    fn members(&self, sweep: &Sweep, texts: &[Vec<u32>]) -> Vec<Option<Membership>> {
        let inferencer = Inferencer::new(Arc::clone(&sweep.model), self.instructions);
        let member = |words: &Vec<u32>| {
            let words = sweep.numbering.word_ids(words);
            let theta = || sweep.model.topic_weights(&inferencer.infer(&words));
            (!words.is_empty()).then(|| Membership::of(&theta()))
        };
        texts.par_iter().map(member).collect()
    }

    /// Over the joint vocabulary.
    fn phi(&self, sweep: &Sweep) -> Vec<Vec<f64>> {
        let row = |topic| {
            let mut row = vec![0.0; self.words];
            let own = sweep.model.word_probabilities(topic);
            for (&joint, probability) in sweep.numbering.tokens().iter().zip(own) {
                row[joint as usize] = probability;
            }
            row
        };
        (0..sweep.model.topics()).into_par_iter().map(row).collect()
    }
}
