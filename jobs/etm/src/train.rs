//! From a job's records to a saved embedded topic model.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;
use redian_coordinator::scheduler::Prepared;
use redian_coordinator::{JobFolder, Timing};
use redian_encoder::files::file_name;
use redian_hotspots::{Cooccurrence, Replicates, diversity, is_chinese, terms_by_year};
use redian_job::{Control, Error, Event, Options, Result, Stage, memory};
use redian_lda::TopicModel;
use redian_model::{Choice, Embedded, Fitted, Senses, VectorSource};
use redian_neural::etm::{Etm, Trained, topical_vectors};
use redian_neural::{Stopped, Vectors};
use redian_text::Segmented;

use crate::corpus::{Corpus, Words};
use crate::source::Source;
use crate::{Reader, encoded, senses, vectors};

/// The words of each topic whose coherence is measured.
const COHERENCE_WORDS: usize = 10;

/// Whether the word vectors will come from an encoder, which reads the texts as they are spelled.
/// Refuses a wrong call, before the work.
pub fn needs_spellings(options: &Options) -> Result<bool> {
    Ok(matches!(Source::new(options, false)?, Source::Encoder(_)))
}

/// Trains on the token ids that a job has saved in `folder`, and writes the folder's model. Adds
/// its time to `timing`.
pub fn train(
    prepared: Prepared,
    spellings: Vec<Segmented>,
    options: &Options,
    folder: &JobFolder,
    timing: &mut Timing,
    control: &Control,
) -> Result<()> {
    let (started, fit) = (Instant::now(), options.fit());
    let mut words = Words {
        pipeline: Arc::unwrap_or_clone(prepared.vocabulary.pipeline),
        entries: Arc::unwrap_or_clone(prepared.vocabulary.entries),
    };
    let corpus = Corpus::read(folder, spellings, control)?;
    let documents = corpus.texts.iter().filter(|text| !text.is_empty()).count();
    let settings = fit.settings(prepared.topics);
    let mut etm = Etm::new(settings.topics, documents, settings.seed);
    etm.epochs = fit.sweeps.map_or(etm.epochs, |sweeps| sweeps as usize);

    let (source, mut vectors, found) = word_vectors(options, &corpus, &words, etm.seed, control)?;
    check_memory(&etm, &vectors, memory::limit()?)?;
    let choose = |text: &Vec<u32>| senses::choose(&found, text);
    let texts: Vec<Vec<u32>> = corpus.texts.par_iter().map(choose).collect();
    if options.senses {
        senses::name(&found, &corpus.texts, &texts, &vectors, &mut words);
        control.emit(Event::Summary(format!(
            "Words of several senses: {}. See `sense` in vocabulary.csv.",
            found.len()
        )));
    }

    if let VectorSource::Encoder(_) = source {
        let learned = vectors::learn(&texts, vectors.words(), etm.seed, control)?;
        vectors = topical_vectors(&vectors, &learned, &texts, Embedded::TOPICAL_DIMENSIONS);
    }

    control.emit(Event::Stage(Stage::Train));
    let (model, trained) = fit_once(etm, &texts, &vectors, control)?;
    if fit.seeds() > 1 {
        control.emit(Event::Stage(Stage::Compare));
    }
    let mut replicates = Replicates::default();
    while let Some(seed) = replicates.next_seed(etm.seed, fit.seeds()) {
        let (replicate, _) = fit_once(Etm { seed, ..etm }, &texts, &vectors, control)?;
        replicates.add(&model, &replicate);
    }
    timing.train += started.elapsed();

    let started = Instant::now();
    control.emit(Event::Stage(Stage::Infer));
    let mut cooccurrence = Cooccurrence::new(&model.top_words(COHERENCE_WORDS));
    texts.iter().for_each(|text| cooccurrence.add(text));
    let embedded = Embedded {
        source,
        dimensions: vectors.dimensions,
        tokens: texts.iter().map(|text| text.len() as u64).sum(),
        inputs: trained.inputs,
        means: trained.means,
        senses: options.senses.then_some(found),
    };
    let coherence = cooccurrence.coherence();
    let choice = prepared.choice.map(|choice| match choice.is_by_graph() {
        true => Choice::by_graph(etm.topics, choice.trained_on, &coherence, diversity(&model)),
        false => choice,
    });
    let fitted = Fitted {
        kind: Default::default(),
        pipeline: words.pipeline,
        vocabulary: words.entries,
        model,
        text_settings: prepared.vocabulary.settings,
        settings,
        sweeps: etm.epochs as u32,
        coherence,
        choice,
        stability: replicates.stability(),
        terms_by_year: terms_by_year(texts.iter().map(Vec::as_slice), &corpus.years),
        phrases: Vec::new(),
        embedded: Some(embedded),
    };
    let reader = Reader::new(fitted.embedded.as_ref().expect("it was just set"))?;
    let infer = |text: &Vec<u32>| (!text.is_empty()).then(|| reader.infer(text));
    let blocks = corpus.texts.chunks(4096);
    folder.write_documents(
        0,
        &fitted,
        blocks.map(|texts| Ok(texts.par_iter().map(infer).collect())),
    )?;
    timing.documents += started.elapsed();
    Ok(())
}

fn word_vectors(
    options: &Options,
    corpus: &Corpus,
    vocabulary: &Words,
    seed: u64,
    control: &Control,
) -> Result<(VectorSource, Vectors, Vec<Senses>)> {
    let (words, texts) = (vocabulary.pipeline.words(), &corpus.texts);
    let kept = vocabulary.entries[..words.len()].iter();
    let tokens: u64 = kept.clone().map(|it| it.count).sum();
    let chinese: u64 = kept
        .filter(|it| is_chinese(&it.word))
        .map(|it| it.count)
        .sum();
    Ok(match Source::new(options, 2 * chinese > tokens)? {
        Source::Word2Vec => {
            let vectors = vectors::learn(texts, words.len(), seed, control)?;
            (VectorSource::Word2Vec, vectors, Vec::new())
        }
        Source::File(path) => {
            let vectors = vectors::read(&path, texts, words, control)?;
            (VectorSource::File(file_name(&path)), vectors, Vec::new())
        }
        Source::Encoder(files) => {
            let (vectors, senses) =
                encoded::read(&files, corpus, vocabulary, options.senses, control)?;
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
