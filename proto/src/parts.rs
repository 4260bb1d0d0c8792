//! A corpus that stays with the workers. Each brings one part, whose shards are pinned to it.

use std::collections::BTreeMap;

use redian_records::{Details, Dropped, Fingerprint, Notice, Paper, Record, Summary};
use redian_text::recurring::SentenceKeys;
use serde::{Deserialize, Serialize};

/// Which part a worker has. The parts, in order, are the corpus.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rank {
    /// The same for workers that were started together, and higher for those started later.
    pub attempt: u64,
    pub part: u32,
    pub parts: u32,
}

#[deprecated(note = "renamed to `Rank`")]
pub type Seat = Rank;

/// What a worker tells the coordinator of its part.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub seat: Rank,
    /// The number of listings that follow.
    pub shards: u32,
    /// A checksum of all that the part holds. After a restart, a job resumes only if these are
    /// unchanged.
    pub digest: u64,
    /// The number of columns, if the documents are rows of counts.
    pub width: u32,
    pub read: Summary,
    pub warnings: Vec<String>,
    pub fault: Option<Fault>,
}

/// Why the parts make no job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub message: String,
    pub is_wrong_call: bool,
}

/// What the coordinator learns of a shard.
#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    pub documents: u32,
    /// Empty for rows of counts.
    pub entries: Vec<Entry>,
    /// One for each record among the entries.
    pub screenings: Vec<Screening>,
    /// By the places of their records in `entries`, if the job keeps a corpus.
    pub details: BTreeMap<u32, Details>,
}

/// What screening needs of a paper's text, which may stay with a worker.
#[derive(Default, Serialize, Deserialize)]
pub struct Screening {
    pub notice: Option<Notice>,
    pub sentences: SentenceKeys,
    /// Why the user's selection leaves it out, if it does.
    pub unselected: Option<String>,
}

impl Screening {
    pub fn of(paper: &Paper, removes_notices: bool) -> Self {
        Self {
            notice: removes_notices.then(|| Notice::of_paper(paper)).flatten(),
            sentences: if removes_notices {
                SentenceKeys::of(&paper.record)
            } else {
                SentenceKeys::default()
            },
            unselected: paper.unselected.clone(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Entry {
    /// Without its abstract and text, unless the job keeps a corpus.
    Record(Box<Record>, Option<Fingerprint>),
    Dropped(Dropped),
}

/// A shard's place in the corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placement {
    /// The number of its first document.
    pub first: u64,
    /// The indices within the shard of its duplicates and notices, in rising order.
    pub duplicates: Vec<u32>,
}
