//! Sentences as text again, for an encoder to read.

use std::ops::Range;

/// A sentence with its stop words, in lower case unless the text was tokens already.
#[derive(Debug, PartialEq, Eq)]
pub struct Wording<'a> {
    pub record: usize,
    /// An empty one stands for any punctuation.
    pub pieces: Vec<&'a str>,
    /// The place of its first word among the record's.
    pub first_word: usize,
    /// The pieces that each of its words is made of.
    pub words: Vec<Range<usize>>,
}
