//! What stands in for a sentence encoder in a build without the feature `neural`.

use std::convert::Infallible;
use std::path::Path;

use redian_job::{Control, Error, Result};
use redian_text::Language;
use redian_types::{Embedding, EncoderId, Record};

pub(crate) struct Unloaded(Infallible);

impl Unloaded {
    pub fn open(_: &Path, _: &Control) -> Result<Self> {
        Err(Error::Failed(
            "this redian was built without the cargo feature `neural`, which an encoder needs; \
             build it with its default features"
                .into(),
        ))
    }

    pub fn check_languages(&self, _: &[(Language, &str)], _: &Control) -> Result<()> {
        match self.0 {}
    }

    pub fn load(self, _: &Control) -> Result<Encoder> {
        match self.0 {}
    }
}

pub struct Encoder {
    pub(crate) id: EncoderId,
    absent: Infallible,
}

impl Encoder {
    pub fn at_hand(source: &Path, _: &EncoderId, control: &Control) -> Result<Self> {
        Unloaded::open(source, control)?.load(control)
    }

    pub fn embed(&self, _: &[Record]) -> Vec<Option<Embedding>> {
        match self.absent {}
    }

    pub fn embed_texts(&self, _: &[&str]) -> Vec<Option<Embedding>> {
        match self.absent {}
    }
}
