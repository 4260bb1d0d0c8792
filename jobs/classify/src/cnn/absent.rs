//! What stands in for `sentence-cnn` in a build without the feature `neural`.

use std::convert::Infallible;
use std::marker::PhantomData;

use redian_classify::Linear;
use redian_job::{Error, Result};
use redian_model::classifier::{Features, Network};
use redian_records::Record;
use redian_text::Sentences;

use super::features::Row;
use super::job::Job;
use super::train::{Fit, TrainingProcedure};

fn absent() -> Error {
    Error::Failed(
        "this redian was built without the cargo feature `neural`, which sentence-cnn needs; build \
         it with its default features"
            .into(),
    )
}

pub(super) fn check_built() -> Result<()> {
    Err(absent())
}

pub(super) fn fit(
    _: &TrainingProcedure,
    _: Option<&Features>,
    _: &[Record],
    _: &[usize],
    _: &Job,
) -> Result<Fit> {
    Err(absent())
}

pub(super) fn telling_words(_: &Network, _: &Linear, _: usize) -> Vec<Vec<usize>> {
    unreachable!("this build trains no network")
}

pub(super) struct Reader<'a>(Infallible, PhantomData<&'a Network>);

impl Reader<'_> {
    pub fn new(_: &Network) -> Result<Self> {
        Err(absent())
    }

    pub fn rows(&self, _: Vec<Sentences>) -> Vec<Row> {
        match self.0 {}
    }
}
