//! Topics of a matrix of counts, for scikit-learn and Spark.
//!
//! A row's columns are its token ids, numbered as the text pipeline numbers words. So a matrix gives
//! the model that `mine --pretokenized` gives of the same words.

mod matrix;
mod topics;

use std::sync::Arc;

use redian_coordinator::BareModel;
use redian_job::{Control, Error, Event, Options, Result, Stage, memory};
use redian_model::ColumnModel;
use redian_proto::{JobSpec, Numbering, TokenCounts};

pub use matrix::{MAX_ROW_TOKENS, Matrix};
pub use topics::ColumnTopics;

use crate::LocalJob;

/// What a token takes in training: a word and a topic.
const TOKEN_BYTES: u64 = 6;

/// Empty rows take no part, as empty lines take none.
pub fn fit(matrix: &Matrix, options: &Options, control: &Control) -> Result<ColumnTopics> {
    let spec = spec(options)?;
    let pool = Arc::new(options.thread_pool()?);
    let job = LocalJob::new(spec.clone(), &pool, control)?;
    match matrix.tokens() {
        0 => {
            return Err(Error::usage(
                "every row is empty; there is nothing to model",
            ));
        }
        tokens if tokens > memory::limit()? / TOKEN_BYTES => {
            return Err(Error::Usage(format!(
                "the counts add up to {tokens} tokens, too many for this machine's memory at \
                 {TOKEN_BYTES} bytes each; give fewer rows, or use Spark"
            )));
        }
        _ => {}
    }
    let scratch = tempfile::tempdir().map_err(Error::temporary)?;
    pool.install(|| {
        control.emit(Event::Stage(Stage::Read));
        let mut counts = TokenCounts::default();
        for document in matrix.documents() {
            control.check()?;
            counts.add(&document);
        }
        let numbering = counts.numbering(&spec.text, |column| column);
        let trained = job.fit_tokens(matrix.documents(), &numbering, scratch.path(), None)?;
        adopt(trained, &numbering, matrix.width())
    })
}

#[doc(hidden)]
pub fn spec(options: &Options) -> Result<JobSpec> {
    let mut options = options.clone();
    options.vocabulary.pretokenized = true;
    let spec = redian_job::spec(&options)?;
    let fit = spec.resolve(&spec.fits[0]);
    if fit.starts_from_themes() || fit.chooses_by_themes() {
        return Err(Error::usage(
            "a matrix of counts is fitted as plain LDA; to start from themes, mine the texts",
        ));
    }
    Ok(spec)
}

#[doc(hidden)]
pub fn adopt(bare: BareModel, numbering: &Numbering, width: u32) -> Result<ColumnTopics> {
    ColumnTopics::new(ColumnModel {
        width,
        columns: numbering.tokens().to_vec(),
        model: bare.model,
        sweeps: bare.sweeps,
    })
}
