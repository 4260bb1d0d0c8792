//! From passages of the corpus to a vector for each word.

use std::ops::Range;

use super::Transformer;
use crate::math::add_scaled;
use crate::{Observer, Stopped, Vectors};

/// The observer is called after so many passages for each thread.
const PASSAGES_A_ROUND: usize = 32;

/// What the encoder reads at once.
#[derive(Debug, Default, Hash)]
pub struct Passage {
    /// It begins with `[CLS]` and ends with `[SEP]`.
    pub pieces: Vec<u32>,
    pub occurrences: Vec<Occurrence>,
}

#[derive(Debug, Hash)]
pub struct Occurrence {
    pub word: u32,
    /// In the passage. Not empty.
    pub pieces: Range<usize>,
    /// The text and the place in it, if a [`Sample`] is to be kept.
    pub sampled: Option<(usize, usize)>,
}

/// One use of a word, with its own vector.
pub struct Sample {
    pub text: usize,
    pub place: usize,
    /// Whether it is the first thing in its passage.
    pub opens: bool,
    pub vector: Vec<f32>,
}

/// An occurrence's vector is the mean of its pieces' states, and a word's is the mean of its
/// occurrences'. Also gives each word's samples. The observer counts pieces.
pub fn word_vectors(
    transformer: &Transformer,
    passages: &[Passage],
    words: usize,
    observer: &mut Observer,
) -> Result<(Vectors, Vec<Vec<Sample>>), Stopped> {
    let dimensions = transformer.dimensions();
    let mut counts = vec![0_usize; words];
    for occurrence in passages.iter().flat_map(|passage| &passage.occurrences) {
        counts[occurrence.word as usize] += 1;
    }
    let total = passages.iter().map(|it| it.pieces.len() as u64).sum();

    let (mut values, mut done) = (vec![0.0; words * dimensions], 0);
    let mut samples = Vec::from_iter((0..words).map(|_| Vec::new()));
    for round in passages.chunks(PASSAGES_A_ROUND * rayon::current_num_threads()) {
        observer(done, total)?;
        let texts = Vec::from_iter(round.iter().map(|passage| &passage.pieces[..]));
        let states = transformer.map(&texts, |states| states.to_vec());
        for (passage, states) in round.iter().zip(&states) {
            let rows = Vec::from_iter(states.chunks(dimensions));
            done += rows.len() as u64;
            for occurrence in &passage.occurrences {
                let (word, own) = (occurrence.word as usize, &rows[occurrence.pieces.clone()]);
                let mut vector = vec![0.0; dimensions];
                (own.iter()).for_each(|row| add_scaled(&mut vector, 1.0 / own.len() as f32, row));
                add_scaled(
                    &mut values[word * dimensions..],
                    1.0 / counts[word] as f32,
                    &vector,
                );
                if let Some((text, place)) = occurrence.sampled {
                    samples[word].push(Sample {
                        text,
                        place,
                        opens: occurrence.pieces.start == 1,
                        vector,
                    });
                }
            }
        }
    }
    observer(total, total)?;
    Ok((Vectors { dimensions, values }, samples))
}
