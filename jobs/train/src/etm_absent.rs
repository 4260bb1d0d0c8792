//! What stands in for the embedded topic model in a build without the feature `neural`.

use std::convert::Infallible;
use std::marker::PhantomData;

use redian_coordinator::scheduler::Prepared;
use redian_coordinator::{JobFolder, Timing};
use redian_job::{Control, Error, Options, Result};
use redian_lda::TopicCounts;
use redian_model::Embedded;
use redian_text::Segmented;

fn absent() -> Error {
    Error::Failed(
        "this redian was built without the cargo feature `neural`, which an embedded topic model \
         needs; build it with its default features"
            .into(),
    )
}

pub fn needs_spellings(_: &Options) -> Result<bool> {
    Err(absent())
}

pub fn train(
    _: Prepared,
    _: Vec<Segmented>,
    _: &Options,
    _: &JobFolder,
    _: &mut Timing,
    _: &Control,
) -> Result<()> {
    Err(absent())
}

pub struct Reader<'a>(Infallible, PhantomData<&'a Embedded>);

impl Reader<'_> {
    pub fn new(_: &Embedded) -> Result<Self> {
        Err(absent())
    }

    pub fn infer(&self, _: &[u32]) -> TopicCounts {
        match self.0 {}
    }
}
