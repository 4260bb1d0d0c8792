//! Sentences as segments: runs of words that share one topic.

/// The most words in a segment.
pub const LONGEST_SEGMENT: usize = 20;

/// The warm-up's smoothing is multiplied by the mean length of a segment to these powers, at its start and its end.
const SMOOTHING_POWERS: (f64, f64) = (1.5, 0.5);

/// A token's place in its segment.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    /// The number of tokens from this one to the segment's end.
    left: u8,
    /// The number of earlier tokens of the same word in the segment.
    pub repeat: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Segment<'a> {
    pub words: &'a [u32],
    pub places: &'a [Place],
}

/// Cuts a sentence into the fewest segments, of even length so that none is a stray word. Adds its tokens' places, and
/// returns the number of segments.
pub(crate) fn cut(mut sentence: &[u32], places: &mut Vec<Place>) -> usize {
    let segments = sentence.len().div_ceil(LONGEST_SEGMENT);
    for parts in (1..=segments).rev() {
        let words;
        (words, sentence) = sentence.split_at(sentence.len().div_ceil(parts));
        places.extend(words.iter().enumerate().map(|(at, word)| Place {
            left: (words.len() - at) as u8,
            repeat: words[..at].iter().filter(|&other| other == word).count() as u8,
        }));
    }
    segments
}

/// The segments of tokens that were [`cut`].
#[inline(always)]
pub(crate) fn of<'a>(
    mut words: &'a [u32],
    mut places: &'a [Place],
) -> impl Iterator<Item = Segment<'a>> {
    std::iter::from_fn(move || {
        let length = usize::from(places.first()?.left);
        Some(Segment {
            words: words.split_off(..length)?,
            places: places.split_off(..length)?,
        })
    })
}

/// The factor on the warm-up's smoothing. A segment can enter a topic only if all its words can, so
/// longer segments need more. For LDA it is 1.
pub(crate) fn more_smoothing(tokens: u64, draws: u64, sweep: u32, warm_sweeps: u32) -> f64 {
    if draws == 0 || sweep > warm_sweeps {
        return 1.0;
    }
    let length = (tokens as f64 / draws as f64).clamp(1.0, LONGEST_SEGMENT as f64);
    let ((first, last), done) = (SMOOTHING_POWERS, f64::from(sweep) / f64::from(warm_sweeps));
    libm::pow(length, first + (last - first) * done)
}
