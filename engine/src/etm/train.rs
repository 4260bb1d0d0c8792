//! From a job's records to a saved embedded topic model.

use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;
use redian_coordinator::{JobFolder, Timing};
use redian_hotspots::{Cooccurrence, best_matches, is_chinese, terms_by_year};
use redian_lda::TopicModel;
use redian_model::{Embedded, Fitted, SavedModel, Senses, Stability, VectorSource};
use redian_neural::etm::{Etm, Trained};
use redian_neural::{Stopped, Vectors};
use redian_proto::Topics;

use super::corpus::Corpus;
use super::encoder_files::file_name;
use super::source::Source;
use super::{Reader, encoded, senses};
use crate::mine::Training;
use crate::{Control, Error, Event, Options, Result, Stage, vectors};

/// The words of each topic whose coherence is measured.
const COHERENCE_WORDS: usize = 10;

/// Trains on the records in the folder `job`, and writes to the folder `model`.
pub(crate) fn train(
    training: Training,
    options: &Options,
    job: &Path,
    model: &Path,
) -> Result<Timing> {
    let (started, control) = (Instant::now(), &training.control.clone());
    let (fit, memory) = (options.fit(), training.policy.memory);
    // A wrong call is told of before the work.
    Source::new(options, false)?;
    let (mut fitted, text) = prepare(training, job)?;
    let folder = JobFolder::open(job, vec![model.to_owned()])?;
    let corpus = Corpus::read(&folder, &fitted.pipeline, control)?;
    let documents = corpus.texts.iter().filter(|text| !text.is_empty()).count();
    fitted.settings = fit.settings(fitted.model.topics());
    let mut etm = Etm::new(fitted.settings.topics, documents, fitted.settings.seed);
    etm.epochs = fit.sweeps.map_or(etm.epochs, |sweeps| sweeps as usize);

    let (source, vectors, found) = word_vectors(options, &corpus, &fitted, control)?;
    check_memory(&etm, &vectors, memory)?;
    let choose = |text: &Vec<u32>| senses::choose(&found, text);
    let texts: Vec<Vec<u32>> = corpus.texts.par_iter().map(choose).collect();
    if options.senses {
        senses::name(&found, &corpus.texts, &texts, &vectors, &mut fitted);
        control.emit(Event::Summary(format!(
            "Words of several senses: {}. See `sense` in vocabulary.csv.",
            found.len()
        )));
    }

    control.emit(Event::Stage(Stage::Train));
    let (topics, trained) = fit_once(etm, &texts, &vectors, control)?;
    fitted.stability = stability(etm, fit.seeds(), &topics, &texts, &vectors, control)?;
    let train = started.elapsed().saturating_sub(text);

    control.emit(Event::Stage(Stage::Infer));
    let mut cooccurrence = Cooccurrence::new(&topics.top_words(COHERENCE_WORDS));
    texts.iter().for_each(|text| cooccurrence.add(text));
    fitted.coherence = cooccurrence.coherence();
    fitted.terms_by_year = terms_by_year(texts.iter().map(Vec::as_slice), &corpus.years);
    (fitted.model, fitted.sweeps) = (topics, etm.epochs as u32);
    fitted.embedded = Some(Embedded {
        source,
        dimensions: vectors.dimensions,
        tokens: texts.iter().map(|text| text.len() as u64).sum(),
        inputs: trained.inputs,
        means: trained.means,
        senses: options.senses.then_some(found),
    });
    let reader = Reader::new(fitted.embedded.as_ref().expect("it was just set"))?;
    let infer = |text: &Vec<u32>| (!text.is_empty()).then(|| reader.infer(text));
    let blocks = corpus.texts.chunks(4096);
    folder.write_documents(
        0,
        &fitted,
        blocks.map(|texts| Ok(texts.par_iter().map(infer).collect())),
    )?;
    let documents = started.elapsed().saturating_sub(text + train);
    Ok(Timing {
        text,
        train,
        documents,
    })
}

/// An LDA job learns the vocabulary, and chooses K unless it is given. Its topics are not used.
fn prepare(mut training: Training, job: &Path) -> Result<(Fitted, std::time::Duration)> {
    let fit = &mut training.spec.fits[0];
    let passes: fn(&Event) -> bool = if let Topics::One(_) = fit.topics {
        (fit.sweeps, fit.seeds) = (Some(1), Some(1));
        |event| {
            matches!(
                event,
                Event::Stage(Stage::Text) | Event::Progress { .. } | Event::Warning(_)
            )
        }
    } else {
        fit.sweeps = None;
        |event| {
            !matches!(
                event,
                Event::Stage(Stage::Train | Stage::Compare | Stage::Infer)
            )
        }
    };
    training.control = training.control.filtered(passes);
    let draft = job.join("lda");
    let timing = training.run(JobFolder::open(job, vec![draft.clone()])?, None)?;
    Ok((SavedModel::open(&draft)?.into_fitted(), timing.text))
}

fn word_vectors(
    options: &Options,
    corpus: &Corpus,
    fitted: &Fitted,
    control: &Control,
) -> Result<(VectorSource, Vectors, Vec<Senses>)> {
    let (words, texts) = (fitted.pipeline.words(), &corpus.texts);
    let kept = fitted.vocabulary[..words.len()].iter();
    let chinese: u64 = kept
        .filter(|it| is_chinese(&it.word))
        .map(|it| it.count)
        .sum();
    Ok(match Source::new(options, 2 * chinese > fitted.tokens())? {
        Source::Word2Vec => {
            let vectors = vectors::learn(texts, words.len(), fitted.settings.seed, control)?;
            (VectorSource::Word2Vec, vectors, Vec::new())
        }
        Source::File(path) => {
            let vectors = vectors::read(&path, texts, words, control)?;
            (VectorSource::File(file_name(&path)), vectors, Vec::new())
        }
        Source::Encoder(files) => {
            let (vectors, senses) = encoded::read(&files, corpus, fitted, options.senses, control)?;
            (VectorSource::Encoder(files.name()), vectors, senses)
        }
    })
}

fn check_memory(etm: &Etm, vectors: &Vectors, limit: u64) -> Result<()> {
    let needed = etm.memory(vectors.words(), vectors.dimensions);
    if needed <= limit {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "an embedded topic model of {} topics and {} words needs about {} MB, and there are {}; \
         lower --topics, raise --min-df, or use --model lda",
        etm.topics,
        vectors.words(),
        needed.div_ceil(1_000_000),
        limit / 1_000_000
    )))
}

fn fit_once(
    etm: Etm,
    texts: &[Vec<u32>],
    vectors: &Vectors,
    control: &Control,
) -> Result<(TopicModel, Trained)> {
    control.emit(Event::Model { topics: etm.topics });
    let mut shown = 0;
    let mut observer = |done, limit| {
        if done > std::mem::replace(&mut shown, done) {
            let (done, limit) = (done as u32, limit as u32);
            control.emit(Event::Sweep { done, limit });
        }
        control.check().map_err(|_| Stopped)
    };
    let mut trained =
        (etm.train(texts, vectors, &mut observer)).map_err(|Stopped| Error::Cancelled)?;
    let phi = std::mem::take(&mut trained.word_probabilities);
    Ok((
        TopicModel::from_probabilities(&phi, &trained.shares)?,
        trained,
    ))
}

fn stability(
    etm: Etm,
    seeds: u32,
    model: &TopicModel,
    texts: &[Vec<u32>],
    vectors: &Vectors,
    control: &Control,
) -> Result<Option<Stability>> {
    if seeds < 2 {
        return Ok(None);
    }
    control.emit(Event::Stage(Stage::Compare));
    let mut cosines = vec![0.0; etm.topics];
    for other in 1..seeds {
        let seed = etm.seed.wrapping_add(other.into());
        let (rival, _) = fit_once(Etm { seed, ..etm }, texts, vectors, control)?;
        for (mean, best) in cosines
            .iter_mut()
            .zip(best_matches(model, &rival, |_, _| true))
        {
            *mean += best.map_or(0.0, |(_, cosine)| cosine) / f64::from(seeds - 1);
        }
    }
    Ok(Some(Stability { seeds, cosines }))
}
