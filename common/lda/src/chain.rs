use std::ops::Range;
use std::sync::Arc;

use crate::error::ensure;
use crate::kernel::{dense, sparse::WordOrder};
use crate::random::Stream;
use crate::{Documents, Error, ModelKind, Settings};

/// A document starts in a few random topics and not in all, so that words which occur together start together.
const STARTING_TOPICS: usize = 3;
/// The part of the tokens that start in a random topic of their word instead. With many topics, or
/// in short texts, a word takes long to gather in a few topics by itself.
const BY_WORD_OF_MANY_TOPICS: f32 = 0.7;
const BY_WORD_IN_SHORT_TEXT: f32 = 0.5;
const SHORT_TEXT_TOKENS: usize = 16;

/// One shard's assignments under one fit: a topic for each token.
#[derive(Debug)]
pub struct Chain {
    pub(crate) documents: Arc<Documents>,
    pub(crate) topics: usize,
    pub(crate) assignments: Vec<u16>,
    /// The topic of each document's cluster. Empty after a random start.
    pub(crate) clusters: Vec<u16>,
    /// The sparse kernel's order of visits; empty where another kernel runs.
    pub(crate) word_orders: Vec<WordOrder>,
}

impl Chain {
    /// The assignments before the first sweep.
    pub fn start(documents: Arc<Documents>, settings: &Settings) -> Self {
        let mut assignments = Vec::with_capacity(documents.tokens() as usize);
        for index in 0..documents.len() {
            let mut stream = Stream::new(settings.seed, 0, documents.number(index));
            let topics: [u16; STARTING_TOPICS] =
                std::array::from_fn(|_| stream.below(settings.topics) as u16);
            let by_word = match documents.kind() {
                ModelKind::Sentence => 0.0,
                _ if !dense::suits(settings.topics) => BY_WORD_OF_MANY_TOPICS,
                _ if documents.get(index).len() <= SHORT_TEXT_TOKENS => BY_WORD_IN_SHORT_TEXT,
                _ => 0.0,
            };
            let mut words = documents.get(index).iter();
            let draw = || match words.next() {
                Some(&word) if by_word > 0.0 && stream.unit() < by_word => {
                    Stream::new(settings.seed, u32::MAX, word.into()).below(settings.topics) as u16
                }
                _ => topics[stream.below(STARTING_TOPICS)],
            };
            documents.assign(index, draw, &mut assignments);
        }
        Self::new(documents, settings.topics, assignments)
    }

    /// Goes on from saved [`assignments`](Self::assignments).
    pub fn resume(
        documents: Arc<Documents>,
        settings: &Settings,
        assignments: Vec<u16>,
    ) -> Result<Self, Error> {
        ensure(
            assignments.len() as u64 == documents.tokens(),
            "the assignments do not match the shard's tokens",
        )?;
        let known = assignments
            .iter()
            .all(|&topic| usize::from(topic) < settings.topics);
        ensure(
            known,
            "an assignment names a topic that the fit does not have",
        )?;
        if documents.kind() == ModelKind::Sentence {
            let mut rest = assignments.as_slice();
            let mut segments = (0..documents.len()).flat_map(|index| documents.segments(index));
            let whole = segments.all(|segment| {
                let own;
                (own, rest) = rest.split_at(segment.words.len());
                own.iter().all(|&topic| topic == own[0])
            });
            ensure(whole, "the words of a segment differ in topic")?;
        }
        Ok(Self::new(documents, settings.topics, assignments))
    }

    fn new(documents: Arc<Documents>, topics: usize, assignments: Vec<u16>) -> Self {
        let word_orders = if documents.kind() == ModelKind::Sentence || dense::suits(topics) {
            Vec::new()
        } else {
            WordOrder::cover(&documents)
        };
        Self {
            documents,
            topics,
            assignments,
            clusters: Vec::new(),
            word_orders,
        }
    }

    /// Each token's topic, in the order of [`Documents::get`].
    pub fn assignments(&self) -> Vec<u16> {
        self.assignments.clone()
    }
}

/// Consecutive documents of a chain: what one thread samples at a time.
pub(crate) struct Chunk<'a> {
    pub documents: &'a Documents,
    /// Of the whole chain.
    pub clusters: &'a [u16],
    pub range: Range<usize>,
    pub assignments: &'a mut [u16],
}

impl<'a> Chunk<'a> {
    /// `ranges` must be consecutive, from the shard's first document on.
    pub fn cut(
        documents: &'a Documents,
        clusters: &'a [u16],
        mut assignments: &'a mut [u16],
        ranges: impl IntoIterator<Item = Range<usize>>,
    ) -> impl Iterator<Item = Self> {
        ranges.into_iter().map(move |range| {
            let (own, rest) = std::mem::take(&mut assignments)
                .split_at_mut(documents.words_of(range.clone()).len());
            assignments = rest;
            Self {
                documents,
                clusters,
                range,
                assignments: own,
            }
        })
    }

    /// A chunk for each document.
    pub fn into_documents(self) -> impl Iterator<Item = Self> {
        let ranges = self.range.map(|index| index..index + 1);
        Self::cut(self.documents, self.clusters, self.assignments, ranges)
    }
}
