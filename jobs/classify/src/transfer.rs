//! `transfer`: a classifier for a target domain that has few labels or none.

use std::path::Path;

use redian_classify::{
    Comparison, Domains, ENOUGH_TEXTS, Sample, SelfTrained, Svm, Trained, divergence, self_train,
};
use redian_job::{Control, Event, Result, Stage, listed};
use redian_model::classifier::Classifier;

use crate::domains::{read, with_words};
use crate::evidence::summarise;
use crate::features::{learn_terms, segment};
use crate::job::Job;
use crate::{ClassSummary, Selected, TransferMethod, TransferOptions, lda_tsvm, shares};

/// If self-training multiplies a class's texts by this much, it may have absorbed another class.
const SUSPECT_GROWTH: usize = 2;

/// A classifier for the target that has been saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transfer {
    /// KL(source ‖ target) of the words, in bits.
    pub divergence: f64,
    /// Their `texts` are the unlabelled target's, as the classifier labels them.
    pub classes: Vec<ClassSummary>,
    pub findings: Findings,
    /// If at least two target texts are labelled.
    pub comparison: Option<Comparison>,
    /// What self-training has to say of classes that the target may lack.
    doubts: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Findings {
    SelfTrain,
    LdaTsvm(Selected),
}

impl Transfer {
    /// The name of each way of training, and the held-out texts that it got right; the method first.
    pub fn contenders(&self) -> Option<[(&'static str, usize); 4]> {
        let comparison = self.comparison?;
        let method = match self.findings {
            Findings::SelfTrain => "self-train",
            Findings::LdaTsvm(_) => "lda-tsvm",
        };
        Some([
            (method, comparison.method),
            ("target alone", comparison.target_alone),
            ("source alone", comparison.source_alone),
            ("both", comparison.both),
        ])
    }

    /// Reasons not to trust the classifier.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.doubts.clone();
        if let Findings::LdaTsvm(selected) = &self.findings
            && let Some((label, share)) = &selected.lopsided
        {
            warnings.push(format!(
                "{:.0}% of the source texts that were kept are “{label}”, so the classifier will \
                 lean to that class; raise --keep-topics, or use --method self-train",
                100.0 * share
            ));
        }
        if let Some([(method, right), baselines @ ..]) = self.contenders() {
            let inputs = [
                "the labelled target",
                "the source",
                "the source and the labelled target",
            ];
            let best = baselines.into_iter().zip(inputs).max_by_key(|(it, _)| it.1);
            if let Some(((baseline, more), inputs)) = best.filter(|(it, _)| it.1 > right) {
                warnings.push(format!(
                    "the baseline “{baseline}” beats {method}, with {more} held-out texts right \
                     against {right}; `redian classify train` on {inputs} may serve better"
                ));
            }
        }
        warnings
    }
}

/// What a method gives.
pub(crate) type MethodResult = (Trained, Findings, Option<Comparison>);

/// Trains a classifier for the target, and saves it as the file `out`.
pub fn transfer(out: &Path, options: &TransferOptions, control: &Control) -> Result<Transfer> {
    options.validate()?;
    let settings = options.vocabulary.text_settings()?;
    Job::run(out, options.threads, options.seed, control, |job| {
        let corpus = read(options, control)?;
        let shares = shares::parse(&options.class_share, &corpus.labels)?;
        control.emit(Event::Stage(Stage::Text));
        let tokenizer = segment(&corpus.records, &settings, control)?;
        let mut bits = 0.0;
        let (features, rows) =
            learn_terms(&corpus.records, &tokenizer, &settings, |texts, words| {
                let (source, target) = texts.split_at(corpus.parts[0].end);
                bits = divergence(&word_counts(source, words), &word_counts(target, words));
            })?;

        let places = with_words(&corpus, &rows, options, control)?;
        let samples = |places: &[usize]| -> Vec<Sample> {
            let sample = |&place: &usize| Sample::new(&rows[place], corpus.classes[place]);
            places.iter().map(sample).collect()
        };
        let unlabelled: Vec<_> = places[2].iter().map(|&place| &rows[place][..]).collect();
        let domains = Domains {
            source: &samples(&places[0]),
            labelled: &samples(&places[1]),
            unlabelled: &unlabelled,
        };
        let mut svm = job.svm(rows.len(), features.count(), corpus.labels.len())?;
        svm.c = options.c.unwrap_or(svm.c);
        let mut doubts = Vec::new();
        let (trained, findings, comparison) = match options.method {
            TransferMethod::SelfTrain => {
                let (found, comparison) = by_self_training(&svm, &domains, shares.as_deref(), job)?;
                doubts = doubt(&found, &domains, &corpus.labels, shares.is_some());
                (found.trained, Findings::SelfTrain, comparison)
            }
            TransferMethod::LdaTsvm => {
                let texts = lda_tsvm::Texts::new(&corpus, &places, &tokenizer)?;
                lda_tsvm::carry(&svm, &domains, &texts, options, job)?
            }
        };
        job.check_convergence(&trained);

        let sizes = predicted_sizes(&trained, &domains, corpus.labels.len());
        let transfer = Transfer {
            divergence: bits,
            classes: summarise(&corpus.labels, &sizes, &features, &trained.model),
            findings,
            comparison,
            doubts,
        };
        let classifier = Classifier {
            labels: corpus.labels,
            features,
            weights: trained.model.into_weights(),
        };
        Ok((classifier, transfer))
    })
}

fn by_self_training(
    svm: &Svm,
    domains: &Domains,
    shares: Option<&[f64]>,
    job: &Job,
) -> Result<(SelfTrained, Option<Comparison>)> {
    let found = job.stage(Stage::Transfer, svm, |svm| self_train(svm, domains, shares))?;
    let with_labels = |svm: &Svm, places: &[usize]| {
        let domains = Domains {
            labelled: &domains.pick(places),
            ..*domains
        };
        Ok(self_train(svm, &domains, shares)?.trained.model)
    };
    let comparison = job.stage(Stage::Baselines, svm, |svm| {
        domains.compare(svm, with_labels)
    })?;
    Ok((found, comparison))
}

/// Self-training cannot tell a class that the target lacks from one that looks different there.
fn doubt(
    found: &SelfTrained,
    domains: &Domains,
    labels: &[String],
    has_shares: bool,
) -> Vec<String> {
    let may_lack = |class| !has_shares && domains.labelled.iter().all(|it| it.class != class);
    let cure = |label| format!("if the target has none, say so with --class-share \"{label}=0\"");
    let mut doubts = Vec::new();
    if !found.scarce.is_empty() {
        let mut doubt = format!(
            "the target has fewer than {ENOUGH_TEXTS} texts of {}, too few to learn from alone, so \
             the classifier still rests on the source; add target texts",
            listed(found.scarce.iter().map(|&class| &labels[class]))
        );
        if let [class] = found.scarce[..]
            && may_lack(class)
        {
            doubt += &format!(", or {}", cure(&labels[class]));
        }
        doubts.push(doubt);
    }
    let sizes = predicted_sizes(&found.trained, domains, labels.len());
    for (class, label) in labels.iter().enumerate() {
        let (before, after) = (found.first_sizes[class], sizes[class]);
        if after >= ENOUGH_TEXTS.max(SUSPECT_GROWTH * before) && may_lack(class) {
            doubts.push(format!(
                "“{label}” grew from {before} to {after} target texts in self-training, and may have \
                 taken over a part of another class; read the words that speak for it, and {}",
                cure(label)
            ));
        }
    }
    doubts
}

/// By class, of the unlabelled target.
fn predicted_sizes(trained: &Trained, domains: &Domains, classes: usize) -> Vec<usize> {
    let mut sizes = vec![0; classes];
    let predictions = (domains.unlabelled.iter()).filter_map(|row| trained.model.predict(row));
    predictions.for_each(|prediction| sizes[prediction.class] += 1);
    sizes
}

fn word_counts(texts: &[Vec<u32>], words: usize) -> Vec<u64> {
    let mut counts = vec![0; words];
    for &word in texts.iter().flatten() {
        counts[word as usize] += 1;
    }
    counts
}
