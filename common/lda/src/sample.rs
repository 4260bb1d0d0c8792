//! The part of a large corpus that an early sweep draws. Topics take shape as well on an eighth of
//! the documents, and the others join in steps as the fit goes on.

use crate::error::{Error, ensure};
use crate::random::GOLDEN_RATIO;
use crate::wire::{Reader, Writer};

pub(crate) const ALL: u8 = 8;

const SIZES: [u8; 3] = [1, 2, 4];
/// Fewer sweeps would leave the last documents no time to settle.
const LEAST_SWEEPS: u32 = 25;

/// How a sample grows over some sweeps.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// The fractions of the sweeps up to which one, two and four eighths are drawn.
    until: [f64; 3],
    /// The least tokens and documents of a sample for each topic, counting 80 topics if there are fewer.
    for_a_topic: (u64, u64),
}

impl Schedule {
    pub const WARM_UP: Self = Self {
        until: [0.45, 0.8, 0.95],
        for_a_topic: (5000, 60),
    };
    /// On a smaller sample, the themes would change more with the seed.
    pub const FROM_CLUSTERS: Self = Self {
        until: [0.55, 0.7, 0.84],
        for_a_topic: (50_000, 600),
    };

    /// The eighths that it starts on, if the corpus is large enough. `documents` is zero until the
    /// first sweep has counted them.
    pub fn least(self, sweeps: u32, topics: usize, tokens: u64, documents: u64) -> Option<u8> {
        SIZES.into_iter().find(|&eighths| {
            let for_a_topic = |all: u64| all / u64::from(ALL / eighths) / topics.max(80) as u64;
            sweeps >= LEAST_SWEEPS
                && for_a_topic(tokens) >= self.for_a_topic.0
                && (documents == 0 || for_a_topic(documents) >= self.for_a_topic.1)
        })
    }

    /// The eighths that are due in one of the `sweeps`.
    pub fn due(self, sweep: u32, sweeps: u32) -> u8 {
        let is_within = |&(_, until): &(u8, f64)| f64::from(sweep) <= f64::from(sweeps) * until;
        let step = SIZES.into_iter().zip(self.until).find(is_within);
        step.map_or(ALL, |(eighths, _)| eighths)
    }
}

/// Of the documents, in eighths.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sample {
    /// What the sweep before drew. Zero if that was none, and this one is not whole.
    pub before: u8,
    pub now: u8,
}

impl Sample {
    pub const WHOLE: Self = Self {
        before: ALL,
        now: ALL,
    };

    /// Multiples of the golden ratio spread each eighth evenly over the corpus, however it is sorted.
    #[inline(always)]
    fn eighth(document: u64) -> u8 {
        (document.wrapping_mul(GOLDEN_RATIO) >> 61) as u8
    }

    #[inline(always)]
    pub fn has(self, document: u64) -> bool {
        Self::eighth(document) < self.now
    }

    pub fn grows(self) -> bool {
        self.before < self.now
    }

    #[inline(always)]
    pub fn is_joined_by(self, document: u64) -> bool {
        (self.before..self.now).contains(&Self::eighth(document))
    }

    /// Whether the plan's table lacks this document, whose random start then counts for nothing.
    #[inline(always)]
    pub fn is_new(self, document: u64) -> bool {
        self.before > 0 && self.is_joined_by(document)
    }

    pub fn write(self, writer: &mut Writer) {
        writer.number(self.before.into());
        writer.number(self.now.into());
    }

    pub fn read(reader: &mut Reader) -> Result<Self, Error> {
        let before = reader.up_to(ALL.into())? as u8;
        let now = reader.up_to(ALL.into())? as u8;
        ensure(before <= now && now > 0, "the sample is out of range")?;
        Ok(Self { before, now })
    }
}
