//! A segment's likelihood under every topic.
//!
//! It is Π β / (n_k + Vβ + j), which depends on the length alone, times a ratio 1 + (n_kw + i) / β for each token. A
//! ratio is from 1 to 2⁴⁵ and a segment has at most 20, so scaled doubles hold every product, and no logarithm is taken.

use std::array::from_fn;

use rayon::prelude::*;

use crate::Table;
use crate::rows::BLOCK_WORDS;
use crate::segments::{LONGEST_SEGMENT, Segment};
use crate::simd::{LANES, Lanes, Simd, lanes_of};

/// This many scaled ratios can be multiplied in single precision without overflow.
const GROUP: usize = 4;
const GROUP_SCALE: f64 = power_of_two(-60);
/// Every likelihood is multiplied by this. The least, (10⁻⁴ / 10¹²)²⁰, is then far from underflow.
const SCALE: f64 = power_of_two(500);
/// A word gets a dense row of ratios if that takes at most this many vectors more than it has
/// counts.
const SPARE_VECTORS: usize = 8;
/// The row of ones, for words that have no other.
const NO_ROW: usize = 0;

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// A double for each of sixteen topics.
pub(crate) type Doubles = [f64; LANES];

#[inline(always)]
pub(super) fn times(values: &Doubles, factors: Lanes) -> Doubles {
    from_fn(|lane| values[lane] * f64::from(factors.0[lane]))
}

/// One table's counts, laid out for weighing. Every method must be given that same table.
#[derive(Default)]
pub(crate) struct Likelihoods {
    /// The number of vectors in a row.
    width: usize,
    /// By word: where its row starts in `ratios`.
    rows: Vec<usize>,
    ratios: Vec<Lanes>,
    /// 1 / β, by topic.
    steps: Vec<Lanes>,
    /// 1 / (β + i), by the i earlier tokens of a word and by topic.
    repeated_steps: Vec<Vec<f64>>,
    /// A row for each length: the likelihood of words that have no count.
    unseen: Vec<Doubles>,
    /// The same, by topic, with the segment left out of the topic's total.
    unseen_without: Vec<[f64; LONGEST_SEGMENT]>,
}

impl Likelihoods {
    /// `beta` is each topic's.
    pub fn fill(&mut self, table: &Table, beta: &[f64]) {
        self.width = table.topics().div_ceil(LANES);
        self.steps = lanes_of(beta.iter().map(|beta| 1.0 / beta));
        let steps = |earlier| {
            beta.iter()
                .map(|beta| 1.0 / (beta + earlier as f64))
                .collect()
        };
        self.repeated_steps = (0..LONGEST_SEGMENT).map(steps).collect();
        self.fill_unseen(table, beta);
        self.fill_ratios(table);
    }

    fn fill_unseen(&mut self, table: &Table, beta: &[f64]) {
        self.unseen = vec![[0.0; LANES]; LONGEST_SEGMENT * self.width];
        self.unseen_without = vec![[0.0; LONGEST_SEGMENT]; table.topics()];
        for (topic, (&total, &beta)) in table.totals.iter().zip(beta).enumerate() {
            let smoothing = table.words() as f64 * beta;
            let (mut with, mut without) = (SCALE, SCALE);
            for before in 0..LONGEST_SEGMENT {
                with *= beta / ((total + before as u64) as f64 + smoothing);
                without *= beta / (total.saturating_sub(before as u64 + 1) as f64 + smoothing);
                self.unseen[before * self.width + topic / LANES][topic % LANES] = with;
                self.unseen_without[topic][before] = without;
            }
        }
    }

    fn fill_ratios(&mut self, table: &Table) {
        const ONES: Lanes = Lanes([1.0; LANES]);
        let (width, steps) = (self.width, &self.steps);
        let mut with_row = Vec::new();
        self.rows.clear();
        self.rows.extend((0..table.words()).map(|word| {
            if table.rows.row(word).len() + SPARE_VECTORS < width {
                return NO_ROW;
            }
            with_row.push(word);
            with_row.len() * width
        }));
        self.ratios.resize((1 + with_row.len()) * width, ONES);
        let (ones, rows) = self.ratios.split_at_mut(width);
        ones.fill(ONES);
        let rows = rows.par_chunks_mut(width).zip(with_row);
        rows.with_min_len(256).for_each(|(row, word)| {
            row.fill(ONES);
            for (topic, count) in table.rows.row(word) {
                let (vector, lane) = (topic / LANES, topic % LANES);
                row[vector].0[lane] += count as f32 * steps[vector].0[lane];
            }
        });
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Prefetches the start of a word's row or counts.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, table: &Table, word: u32) {
        let word = word as usize;
        if self.rows[word] == NO_ROW {
            let block = &table.rows.blocks[word / BLOCK_WORDS];
            let start = block.cells(word % BLOCK_WORDS).start;
            simd.prefetch(block.topics.as_ptr().wrapping_add(start));
            simd.prefetch(block.counts.as_ptr().wrapping_add(start));
            simd.prefetch(block.counts.as_ptr().wrapping_add(start + LANES));
        } else {
            let row = self.ratios.as_ptr().wrapping_add(self.rows[word]);
            (0..self.width.min(SPARE_VECTORS)).for_each(|at| simd.prefetch(row.wrapping_add(at)));
        }
    }

    /// Fills `out` with the likelihoods of a segment that is not in the counts, all times one factor. Returns its
    /// likelihood under `own`, on the same scale, supposing that it is counted there and must first be left out.
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &self,
        simd: S,
        table: &Table,
        Segment { words, places }: Segment,
        own: usize,
        out: &mut [Doubles],
    ) -> f64 {
        let (length, own_vector, own_lane) = (words.len(), own / LANES, own % LANES);
        let own_step = self.steps[own_vector].0[own_lane];
        let mut staying = self.unseen_without[own][length - 1];
        let (mut rows, mut filled) = ([NO_ROW; LONGEST_SEGMENT + 1], 0);
        // A bit for each token that its row alone does not account for.
        let mut special = 0u32;
        for (at, (&word, place)) in words.iter().zip(places).enumerate() {
            let row = self.rows[word as usize];
            let ratio = self.ratios[row + own_vector].0[own_lane];
            staying *= left_out(ratio, place.repeat, own_step);
            rows[filled] = row;
            let is_special = (place.repeat > 0) | (row == NO_ROW);
            filled += usize::from(!is_special);
            special |= u32::from(is_special) << at;
        }
        rows[filled] = NO_ROW;

        let out = &mut out[..self.width];
        let unseen = &self.unseen[(length - 1) * self.width..][..self.width];
        let mut groups = rows.as_chunks::<GROUP>().0[..filled.div_ceil(GROUP)].iter();
        match groups.next() {
            None => out.copy_from_slice(unseen),
            Some(&first) => {
                let first = self.group(first);
                for vector in 0..self.width {
                    out[vector] = times(&unseen[vector], product(simd, first, vector));
                }
                staying *= GROUP_SCALE;
            }
        }
        for &rows in groups {
            let rows = self.group(rows);
            for (vector, out) in out.iter_mut().enumerate() {
                *out = times(out, product(simd, rows, vector));
            }
            staying *= GROUP_SCALE;
        }

        while special != 0 {
            let at = special.trailing_zeros() as usize;
            special &= special - 1;
            let (word, repeat) = (words[at] as usize, places[at].repeat);
            let (row, earlier) = (self.rows[word], f32::from(repeat));
            if repeat > 0 {
                let ratios = self.ratios[row..].iter().zip(&self.steps);
                for (out, (ratio, step)) in out.iter_mut().zip(ratios) {
                    let added = simd.mul(simd.load(&step.0), simd.splat(earlier));
                    *out = times(out, simd.store(simd.add(simd.load(&ratio.0), added)));
                }
            }
            if row == NO_ROW {
                let steps = &self.repeated_steps[usize::from(repeat)][..];
                let probabilities = &mut out.as_flattened_mut()[..steps.len()];
                let mut own_count = 0;
                for (topic, count) in table.rows.row(word) {
                    probabilities[topic] *= 1.0 + f64::from(count) * steps[topic];
                    own_count = if topic == own { count } else { own_count };
                }
                staying *= left_out(1.0 + own_count as f32 * own_step, repeat, own_step);
            }
        }
        staying
    }

    #[inline(always)]
    fn group(&self, [a, b, c, d]: [usize; GROUP]) -> [&[Lanes]; GROUP] {
        let row = |start: usize| &self.ratios[start..][..self.width];
        [row(a), row(b), row(c), row(d)]
    }
}

/// The product of one vector from each row, times [`GROUP_SCALE`].
#[inline(always)]
fn product<S: Simd>(simd: S, [a, b, c, d]: [&[Lanes]; GROUP], vector: usize) -> Lanes {
    let first = simd.mul(simd.load(&a[vector].0), simd.load(&b[vector].0));
    let second = simd.mul(simd.load(&c[vector].0), simd.load(&d[vector].0));
    simd.store(simd.mul(simd.mul(first, simd.splat(GROUP_SCALE as f32)), second))
}

/// A token's ratio without itself and its word's earlier tokens in the segment.
#[inline(always)]
fn left_out(ratio: f32, repeat: u8, step: f32) -> f64 {
    let ratio = ratio - f32::from(repeat + 1) * step;
    f64::from(if ratio > 1.0 { ratio } else { 1.0 })
}
