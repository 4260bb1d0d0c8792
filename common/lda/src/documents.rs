use std::ops::Range;

use crate::ModelKind;
use crate::segments::{self, Place, Segment};

/// One shard's documents, as word ids.
#[derive(Debug, Clone)]
pub struct Documents {
    kind: ModelKind,
    first_number: u64,
    /// Where each document starts in `words`, and where the last one ends.
    bounds: Vec<usize>,
    words: Vec<u32>,
    /// One for each of `words`, in a sentence model.
    places: Vec<Place>,
    /// The number of draws in a sweep: one for each token, or for each segment.
    draws: u64,
    vocabulary_needed: usize,
}

impl Documents {
    /// A shard for LDA, whose first document has this number in the whole corpus.
    pub fn new(first_number: u64) -> Self {
        Self::of_kind(ModelKind::Lda, first_number)
    }

    pub fn of_kind(kind: ModelKind, first_number: u64) -> Self {
        Self {
            kind,
            first_number,
            bounds: vec![0],
            words: Vec::new(),
            places: Vec::new(),
            draws: 0,
            vocabulary_needed: 0,
        }
    }

    /// Adds the next document, as one sentence. An empty one keeps its number, and takes no part in training.
    pub fn push(&mut self, words: &[u32]) {
        self.push_sentences([words]);
    }

    /// Adds the next document. LDA takes no notice of where its sentences end.
    pub fn push_sentences<'a>(&mut self, sentences: impl IntoIterator<Item = &'a [u32]>) {
        let start = self.words.len();
        for sentence in sentences {
            self.words.extend_from_slice(sentence);
            self.draws += match self.kind {
                ModelKind::Lda => sentence.len(),
                ModelKind::Sentence => segments::cut(sentence, &mut self.places),
            } as u64;
        }
        let added = &mut self.words[start..];
        if self.kind == ModelKind::Lda {
            // In order of id, so that a count vector gives the same model as a token list.
            added.sort_unstable();
        }
        if let Some(&largest) = added.iter().max() {
            self.vocabulary_needed = self.vocabulary_needed.max(largest as usize + 1);
        }
        self.bounds.push(self.words.len());
    }

    /// The shard with every document emptied whose number is not `kept`.
    pub(crate) fn part(&self, kept: impl Fn(u64) -> bool) -> Self {
        let mut part = Self::of_kind(self.kind, self.first_number);
        for index in 0..self.len() {
            match self.kind {
                _ if !kept(self.number(index)) => part.push(&[]),
                ModelKind::Lda => part.push(self.get(index)),
                ModelKind::Sentence => part.push_sentences(self.segments(index).map(|s| s.words)),
            }
        }
        part
    }

    /// Gives back the room kept for further documents.
    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
        self.places.shrink_to_fit();
        self.bounds.shrink_to_fit();
    }

    pub fn kind(&self) -> ModelKind {
        self.kind
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn tokens(&self) -> u64 {
        self.words.len() as u64
    }

    /// The word ids of the shard's `index`-th document: sorted for LDA, and otherwise in reading order.
    pub fn get(&self, index: usize) -> &[u32] {
        self.words_of(index..index + 1)
    }

    /// The place of a document's first token among the shard's.
    pub(crate) fn start(&self, index: usize) -> usize {
        self.bounds[index]
    }

    pub(crate) fn words_of(&self, documents: Range<usize>) -> &[u32] {
        &self.words[self.bounds[documents.start]..self.bounds[documents.end]]
    }

    /// Appends a topic for each of a document's tokens, with one draw for each token or segment.
    pub(crate) fn assign(
        &self,
        index: usize,
        mut draw: impl FnMut() -> u16,
        topics: &mut Vec<u16>,
    ) {
        match self.kind {
            ModelKind::Lda => topics.extend(self.get(index).iter().map(|_| draw())),
            ModelKind::Sentence => (self.segments(index))
                .for_each(|segment| topics.resize(topics.len() + segment.words.len(), draw())),
        }
    }

    pub(crate) fn draws(&self) -> u64 {
        self.draws
    }

    /// A document's segments, in a sentence model.
    #[inline(always)]
    pub(crate) fn segments(&self, index: usize) -> impl Iterator<Item = Segment<'_>> {
        let tokens = self.bounds[index]..self.bounds[index + 1];
        segments::of(&self.words[tokens.clone()], &self.places[tokens])
    }

    /// The topic of each of a document's segments, given those of its tokens.
    #[inline(always)]
    pub(crate) fn drawn(&self, index: usize, mut topics: &[u16]) -> impl Iterator<Item = u16> {
        (self.segments(index)).map_while(move |one| Some(topics.split_off(..one.words.len())?[0]))
    }

    /// The number of documents that have a word.
    pub fn with_tokens(&self) -> u64 {
        self.bounds
            .windows(2)
            .filter(|bounds| bounds[0] < bounds[1])
            .count() as u64
    }

    pub(crate) fn number(&self, index: usize) -> u64 {
        self.first_number + index as u64
    }

    /// One more than the largest word id.
    pub(crate) fn vocabulary_needed(&self) -> usize {
        self.vocabulary_needed
    }

    /// Cuts the shard into consecutive ranges of about `tokens` tokens, and at most `longest` documents.
    pub(crate) fn split(&self, tokens: usize, longest: usize) -> Vec<Range<usize>> {
        let even = self
            .words
            .len()
            .div_ceil(self.words.len().div_ceil(tokens).max(1));
        let mut ranges = Vec::new();
        let mut start = 0;
        while start < self.len() {
            let full = self
                .bounds
                .partition_point(|&bound| bound < self.bounds[start] + even);
            let end = full.clamp(start + 1, self.len().min(start + longest));
            ranges.push(start..end);
            start = end;
        }
        ranges
    }
}
