//! Topics of a matrix of counts, for scikit-learn and Spark.
//!
//! A row is trained on as a text whose words are its columns' numbers. So it takes the one path
//! that all text takes, and gives the model of `mine --pretokenized`.

mod matrix;
mod topics;

use std::sync::Arc;

use redian_coordinator::{BareModel, JobFolder, Spool};
use redian_model::{ColumnModel, layout};
use redian_proto::JobSpec;

pub use matrix::{MAX_ROW_TOKENS, Matrix};
pub use topics::ColumnTopics;

use crate::{Control, Error, Event, Options, Result, Stage, job, mine};

/// What a token takes in training: a word and a topic.
const TOKEN_BYTES: u64 = 6;

/// Empty rows take no part, as empty lines take none.
pub fn fit(matrix: &Matrix, options: &Options, control: &Control) -> Result<ColumnTopics> {
    let spec = spec(options)?;
    let pool = Arc::new(options.thread_pool()?);
    let training = mine::Training::new(spec, &pool, control)?;
    match matrix.tokens() {
        0 => {
            return Err(Error::usage(
                "every row is empty; there is nothing to model",
            ));
        }
        tokens if tokens > training.policy.memory / TOKEN_BYTES => {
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
        let mut spool = Spool::create(scratch.path(), &training.spec)?;
        for record in matrix.records() {
            control.check()?;
            spool.record(&record)?;
        }
        spool.finish()?;
        BareModel::ask_for(scratch.path())?;
        let model = scratch.path().join(layout::MODEL);
        let folder = JobFolder::open(scratch.path(), vec![model.clone()])?;
        training.run(folder, None)?;
        adopt(BareModel::read(&model)?, matrix.width())
    })
}

pub(crate) fn spec(options: &Options) -> Result<JobSpec> {
    let mut options = options.clone();
    options.vocabulary.pretokenized = true;
    job::spec(&options)
}

pub(crate) fn adopt(bare: BareModel, width: u32) -> Result<ColumnTopics> {
    let column = |word: &String| matrix::column_of(word).filter(|&column| column < width);
    let columns: Option<_> = bare.words.iter().map(column).collect();
    ColumnTopics::new(ColumnModel {
        width,
        columns: columns.ok_or_else(|| Error::Failed("a word is no column".into()))?,
        model: bare.model,
        sweeps: bare.sweeps,
    })
}
