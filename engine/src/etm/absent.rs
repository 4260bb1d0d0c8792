//! What stands in for the embedded topic model in a build without the feature `neural`.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::path::Path;

use redian_coordinator::Timing;
use redian_lda::TopicCounts;
use redian_model::Embedded;

use crate::mine::Training;
use crate::{Error, Options, Result};

fn absent() -> Error {
    Error::Failed(
        "this redian was built without the cargo feature `neural`, which an embedded topic model \
         needs; build it with its default features"
            .into(),
    )
}

pub(crate) fn train(_: Training, _: &Options, _: &Path, _: &Path) -> Result<Timing> {
    Err(absent())
}

pub(crate) struct Reader<'a>(Infallible, PhantomData<&'a Embedded>);

impl Reader<'_> {
    pub fn new(_: &Embedded) -> Result<Self> {
        Err(absent())
    }

    pub fn infer(&self, _: &[u32]) -> TopicCounts {
        match self.0 {}
    }
}
