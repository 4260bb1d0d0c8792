//! A sentence encoder. All but its weights are read first, so that a wrong one is refused at once.

use std::path::Path;

use redian_job::{Control, Error, Event, Result};
use redian_neural::encoder::{
    Config, Modules, Pooling, Precision, SentenceEncoder, SentenceTokenizer,
};
use redian_text::{Language, for_encoder};
use redian_types::{Embedding, EncoderId, Record};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::MULTILINGUAL;
use crate::files::{EncoderFiles, Purpose};

/// To be raised whenever the same text and files would give another embedding.
const METHOD_VERSION: u64 = 1;
/// An encoder that does not know this share of a language's words is refused, or warned of.
const FOREIGN: f64 = 0.33;
const PARTLY_FOREIGN: f64 = 0.2;
/// A language is tested if one paper in so many has it, on the starts of so many papers.
const ONE_PAPER_IN: usize = 20;
const TESTED: (usize, usize) = (100, 600);

pub(crate) struct Unloaded {
    files: EncoderFiles,
    config: Config,
    tokenizer: SentenceTokenizer,
    pooling: Pooling,
    /// Of the files so far.
    checksum: Xxh3,
}

impl Unloaded {
    pub fn open(source: &Path, control: &Control) -> Result<Self> {
        Self::of(EncoderFiles::new(source, Purpose::Themes)?, control)
    }

    fn of(mut files: EncoderFiles, control: &Control) -> Result<Self> {
        let modules = files.parse(&["modules.json"], control, |_, json| Modules::parse(json))?;
        files.within = modules.pooling;
        let pooling = files.parse(&["config.json"], control, |_, json| Pooling::parse(json))?;
        files.within = modules.transformer;
        let config = files.config(control)?;
        let text = |name| files.parse(&[name], control, |_, text| Ok(text.to_owned()));
        let settings = [
            text("sentence_bert_config.json")?,
            text("tokenizer_config.json")?,
        ];
        let mut checksum = Xxh3::with_seed(METHOD_VERSION);
        checksum.update(&[pooling as u8]);
        let tokenizer = files.parse(&["tokenizer.json", "vocab.txt"], control, |path, text| {
            let settings = settings.each_ref().map(String::as_str);
            settings
                .iter()
                .chain([&text])
                .for_each(|it| checksum.update(it.as_bytes()));
            match path.ends_with("vocab.txt") {
                true => SentenceTokenizer::from_list(text, settings, &config),
                false => SentenceTokenizer::from_json(text, settings, &config),
            }
        })?;
        Ok(Self {
            files,
            config,
            tokenizer,
            pooling,
            checksum,
        })
    }

    /// `texts` are a random sample, each with its language.
    pub fn check_languages(&self, texts: &[(Language, &str)], control: &Control) -> Result<()> {
        // The cure for a refusal is this very model.
        if self.files.name() == MULTILINGUAL {
            return Ok(());
        }
        let mut languages = Vec::from_iter(texts.iter().map(|it| it.0));
        languages.sort_by_key(|it| it.code());
        let common = languages
            .chunk_by(|a, b| a == b)
            .filter(|it| ONE_PAPER_IN * it.len() >= texts.len());
        for language in common.map(|it| it[0]) {
            let own = texts.iter().filter(|it| it.0 == language).take(TESTED.0);
            let counts = own.map(|it| {
                self.tokenizer
                    .foreign_words(for_encoder::start(it.1, TESTED.1))
            });
            let [foreign, all] = counts.fold([0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
            let share = foreign as f64 / all.max(1) as f64;
            let message = format!(
                "{} does not know {:.0}% of the words of the papers in {}. Give --encoder a model \
                 of all the papers' languages, such as {MULTILINGUAL}",
                self.files.name(),
                100.0 * share,
                language.name()
            );
            if share >= FOREIGN {
                return Err(Error::Failed(message));
            } else if share >= PARTLY_FOREIGN {
                control.emit(Event::Warning(message));
            }
        }
        Ok(())
    }

    pub fn load(mut self, control: &Control) -> Result<Encoder> {
        let weights = self.files.weights(control)?;
        self.checksum.update(&xxh3_64(&weights.bytes).to_le_bytes());
        let transformer = self.files.load(&self.config, weights, Precision::Int8)?;
        Ok(Encoder {
            id: EncoderId {
                name: self.files.name(),
                checksum: self.checksum.digest(),
            },
            model: SentenceEncoder::new(self.tokenizer, transformer, self.pooling),
        })
    }
}

pub struct Encoder {
    pub(crate) id: EncoderId,
    model: SentenceEncoder,
}

impl Encoder {
    /// The encoder that a model was trained with, if `source` has it without a download.
    pub fn at_hand(source: &Path, wanted: &EncoderId, control: &Control) -> Result<Self> {
        let encoder =
            Unloaded::of(EncoderFiles::new(source, Purpose::NewTexts)?, control)?.load(control)?;
        if encoder.id.checksum != wanted.checksum {
            return Err(Error::Failed(format!(
                "{} has changed since training",
                source.display()
            )));
        }
        Ok(encoder)
    }

    /// None where the numbers overflow. Runs on the caller's rayon pool.
    pub fn embed(&self, records: &[Record]) -> Vec<Option<Embedding>> {
        let texts = Vec::from_iter(records.iter().map(for_encoder::text));
        self.embed_texts(&Vec::from_iter(texts.iter().map(String::as_str)))
    }

    pub fn embed_texts(&self, texts: &[&str]) -> Vec<Option<Embedding>> {
        self.model
            .embed(texts)
            .iter()
            .map(|it| Embedding::new(it))
            .collect()
    }
}
