//! What the steps of one training job share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;
use redian_classify::{Stopped, Svm, Trained, Watch};
use redian_job::{Control, Error, Event, Result, Stage, memory, thread_pool};
use redian_model::classifier::{Classifier, StagedClassifier};
use tempfile::TempDir;

/// Each fold that chooses C has its own copy of a weight.
const BYTES_A_WEIGHT: u64 = 24;
/// The most that choosing C or self-training holds for each pair of a text and a class.
const BYTES_A_SCORE: u64 = 40;

#[derive(Clone)]
pub(crate) struct Job {
    pub pool: Arc<ThreadPool>,
    pub scratch: PathBuf,
    pub control: Control,
    pub seed: u64,
}

impl Job {
    /// Does the work on a pool of its own, and saves the classifier that it gives as `out`.
    pub fn run<T: Send>(
        out: &Path,
        threads: Option<NonZeroUsize>,
        seed: Option<u64>,
        control: &Control,
        work: impl FnOnce(&Self) -> Result<(Classifier, T)> + Send,
    ) -> Result<T> {
        let pool = Arc::new(thread_pool(threads)?);
        let staged = StagedClassifier::begin(out)?;
        let job = Self {
            pool,
            scratch: staged.scratch_dir(),
            control: control.clone(),
            seed: seed.unwrap_or(redian_lda::DEFAULT_SEED),
        };
        let (classifier, outcome) = job.pool.install(|| work(&job))?;
        control.check()?;
        staged.commit(&classifier)?;
        Ok(outcome)
    }

    pub fn scratch_folder(&self) -> Result<TempDir> {
        tempfile::tempdir_in(&self.scratch).map_err(Error::io("write in", &self.scratch))
    }

    /// A stage of work with an SVM, which shows its progress and can be stopped.
    pub fn stage<T>(
        &self,
        stage: Stage,
        svm: &Svm,
        work: impl FnOnce(&Svm) -> Result<T, Stopped>,
    ) -> Result<T> {
        self.control.emit(Event::Stage(stage));
        let progress = |done, total| {
            let total = Some(total);
            self.control.emit(Event::Progress { done, total });
        };
        let watch = Watch {
            progress: &progress,
            is_cancelled: &|| self.control.is_cancelled(),
        };
        work(&Svm { watch, ..*svm }).map_err(|Stopped| Error::Cancelled)
    }

    /// Sets up an SVM, unless it would not fit in memory.
    pub fn svm(&self, texts: usize, features: usize, classes: usize) -> Result<Svm<'static>> {
        let a_class = features as u64 * BYTES_A_WEIGHT + texts as u64 * BYTES_A_SCORE;
        let (needed, limit) = (a_class * classes as u64, memory::limit()?);
        if needed > limit {
            return Err(Error::Failed(format!(
                "{classes} classes with {features} features and {texts} texts need about {} MB, and \
                 the limit is {} MB; raise --min-df, or use fewer classes or texts",
                needed.div_ceil(1_000_000),
                limit / 1_000_000
            )));
        }
        Ok(Svm {
            seed: self.seed,
            ..Svm::new(features, classes)
        })
    }

    pub fn check_convergence(&self, trained: &Trained) {
        if !trained.converged {
            let warning = "the SVM reached its limit of passes before it settled; lower --c";
            self.control.emit(Event::Warning(warning.into()));
        }
    }
}
