//! Counts the words of a new text that the training papers never had.

use foldhash::HashSet;

use crate::terms::NOTHING;
use crate::{Encoder, Segmented, VocabularyEntry, plurals};

/// The words that training saw and cut, such as stop words and rare words. A pipeline forgets them,
/// and so cannot tell them from new ones.
pub struct CutWords<'a>(HashSet<&'a str>);

impl<'a> CutWords<'a> {
    pub fn new(vocabulary: &'a [VocabularyEntry]) -> Self {
        let cut = vocabulary.iter().filter(|entry| entry.cut.is_some());
        let spellings = cut.flat_map(|entry| entry.forms.iter().chain([&entry.word]));
        Self(spellings.map(String::as_str).collect())
    }
}

impl Encoder {
    /// For each record, how many of its words training never saw. Numbers and single characters do
    /// not count, unless the text is pretokenized, since they would have been cut anyway.
    pub fn unseen_words(&self, shard: &Segmented, cut: &CutWords) -> Vec<usize> {
        let find = |piece: &str| cut.0.contains(piece).then_some(());
        let is_new = |piece: &str| match self.pretokenized {
            true => !piece.is_empty() && find(piece).is_none(),
            false => {
                piece.chars().nth(1).is_some()
                    && piece.chars().any(char::is_alphabetic)
                    && find(piece)
                        .or_else(|| plurals::singular(piece, find))
                        .is_none()
            }
        };
        let spellings = self.matcher.spellings(shard, !self.pretokenized);
        let pieces = shard.pieces.iter().zip(spellings);
        let marks = Vec::from_iter(
            pieces.map(|(piece, known)| u32::from(known == NOTHING && is_new(piece))),
        );
        let mut of_record = Vec::new();
        let count = |record| {
            shard.read(record, &marks, &mut of_record);
            of_record.iter().filter(|&&mark| mark == 1).count()
        };
        (0..shard.len()).map(count).collect()
    }
}
