//! How a caller follows a job, and stops it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    Read,
    Upload,
    Text,
    Choose,
    Train,
    Compare,
    Infer,
    Download,
    Report,
    Export,
    Count,
    Features,
    Tune,
    Svm,
    Classify,
    Transfer,
    Baselines,
    Filter,
    Word2Vec,
    Embeddings,
    Network,
    Encode,
    Cluster,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Read => "Reading records",
            Self::Upload => "Uploading records",
            Self::Text => "Preparing the text",
            Self::Cluster => "Finding clusters of similar papers",
            Self::Choose => "Choosing the number of topics",
            Self::Train => "Training",
            Self::Compare => "Comparing with other seeds",
            Self::Infer => "Finding each document's topics",
            Self::Download => "Fetching the model",
            Self::Report => "Ranking the hotspots",
            Self::Export => "Exporting",
            Self::Count => "Counting the words",
            Self::Features => "Turning topics into features",
            Self::Tune => "Choosing C",
            Self::Svm => "Training the SVM",
            Self::Classify => "Classifying",
            Self::Transfer => "Adapting to the target",
            Self::Baselines => "Comparing with the baselines",
            Self::Filter => "Filtering by topics",
            Self::Word2Vec => "Learning word vectors",
            Self::Embeddings => "Reading word vectors",
            Self::Network => "Training the network",
            Self::Encode => "Reading the texts with the encoder",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A stage begins, and the one before it has ended.
    Stage(Stage),
    /// How far the stage has come, in a unit of its own, such as records. May be sent often.
    Progress { done: u64, total: Option<u64> },
    /// A model begins to train; a job may have many.
    Model { topics: usize },
    /// A sweep has ended. Training may settle before the limit.
    Sweep { done: u32, limit: u32 },
    /// Something to know, such as what was read.
    Summary(String),
    /// Something is amiss, and the job goes on.
    Warning(String),
    /// Nothing will happen until this is over.
    Waiting(String),
}

/// Clones share the observer and the flag. The default observes nothing.
#[derive(Clone, Default)]
pub struct Control {
    observer: Option<Arc<dyn Fn(Event) + Send + Sync>>,
    cancelled: Arc<AtomicBool>,
}

impl Control {
    pub fn new(observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            observer: Some(Arc::new(observer)),
            cancelled: Arc::default(),
        }
    }

    /// For a part of a job: it is cancelled with the whole, and passes on only some events.
    pub fn filtered(&self, passes: fn(&Event) -> bool) -> Self {
        let whole = self.clone();
        Self {
            cancelled: Arc::clone(&self.cancelled),
            ..Self::new(move |event| {
                if passes(&event) {
                    whole.emit(event);
                }
            })
        }
    }

    pub fn emit(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// Asks the job to end soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// For jobs to call between steps.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}
