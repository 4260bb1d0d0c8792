//! θ ← θ ∘ Σ_w c_w φ_w / (φ_w · θ) + α, from a uniform θ. The step is blind to θ's scale, so nothing normalises it.
//!
//! A topic's *gain* is that sum. While it stays at g < 1, the topic's expected count tends to α g / (1 − g). A topic
//! for which that is small is *settled*: it keeps that count, and leaves the columns that are iterated.

use crate::simd::{LANES, Lanes, Simd, Vectorised};

const MOST_STEPS: usize = 50;
/// The steps end when no count moves by more than this part of the document's tokens.
const TOLERANCE: f32 = 3e-4;
/// A settled topic has at most this count, now and in the limit, and this gain.
const SETTLED_COUNT: f32 = 0.06;
const SETTLED_GAIN: f32 = 0.7;
/// The first steps are far from the limit.
const PLAIN_STEPS: usize = 2;

pub(crate) struct FixedPoint {
    /// A row for each of the document's distinct words.
    pub phi: Vec<Lanes>,
    pub repeats: Vec<Lanes>,
    pub alpha: Vec<Lanes>,
    pub stops_early: bool,
}

/// What is kept for the columns of `phi`.
struct Columns {
    topics: Vec<u16>,
    theta: Vec<Lanes>,
    gains: Vec<Lanes>,
    counts: Vec<Lanes>,
}

impl Vectorised for FixedPoint {
    /// Each topic's expected count. That of a settled one is given as zero.
    type Output = Vec<Lanes>;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> Vec<Lanes> {
        let width = self.alpha.len();
        let mut columns = Columns {
            topics: Vec::from_iter(0..(width * LANES) as u16),
            theta: vec![Lanes([1.0; LANES]); width],
            gains: vec![Lanes::ZERO; width],
            counts: vec![Lanes::ZERO; width],
        };
        // For each word, the settled topics' part of φ_w · θ.
        let mut settled = vec![Lanes::ZERO; self.repeats.len()];
        let mut shares = settled.clone();
        let tolerance = TOLERANCE * self.repeats.iter().flat_map(|lanes| lanes.0).sum::<f32>();
        for step in 1..=MOST_STEPS {
            self.multiply(simd, &columns.theta, &mut shares);
            for ((share, settled), repeats) in shares.iter_mut().zip(&settled).zip(&self.repeats) {
                let total = simd.add(simd.load(&share.0), simd.load(&settled.0));
                *share = simd.store(simd.div(simd.load(&repeats.0), total));
            }
            self.find_gains(simd, &shares, &mut columns.gains);
            let hurries = self.stops_early && step > PLAIN_STEPS;
            if self.update(simd, &mut columns, hurries, tolerance) && hurries {
                break;
            }
            if self.stops_early && step >= PLAIN_STEPS {
                self.settle(simd, &mut columns, &mut settled, &mut shares);
            }
        }
        let mut expected = vec![Lanes::ZERO; width];
        for (column, &topic) in columns.topics.iter().enumerate() {
            *at(&mut expected, topic.into()) = *at(&mut columns.counts, column);
        }
        expected
    }
}

#[inline(always)]
fn at(vectors: &mut [Lanes], index: usize) -> &mut f32 {
    &mut vectors[index / LANES].0[index % LANES]
}

impl FixedPoint {
    /// Each row's product with `theta`.
    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, theta: &[Lanes], products: &mut [Lanes]) {
        // A lane without a word keeps an earlier sum, which is never zero.
        let mut sums = [Lanes([1.0; LANES]); LANES];
        for (rows, products) in self.phi.chunks(LANES * theta.len()).zip(products) {
            for (row, sums) in rows.chunks(theta.len()).zip(&mut sums) {
                let mut sum = simd.splat(0.0);
                for (phi, theta) in row.iter().zip(theta) {
                    sum = simd.add(sum, simd.mul(simd.load(&phi.0), simd.load(&theta.0)));
                }
                *sums = simd.store(sum);
            }
            let mut totals = simd.transpose(&sums);
            for lane in (1..LANES).rev() {
                totals[lane & (lane - 1)] = simd.add(totals[lane & (lane - 1)], totals[lane]);
            }
            *products = simd.store(totals[0]);
        }
    }

    #[inline(always)]
    fn find_gains<S: Simd>(&self, simd: S, shares: &[Lanes], gains: &mut [Lanes]) {
        let mut column = 0;
        while column < gains.len() {
            column += match gains.len() - column {
                4.. => self.spread::<S, 4>(simd, shares, column, gains),
                3 => self.spread::<S, 3>(simd, shares, column, gains),
                2 => self.spread::<S, 2>(simd, shares, column, gains),
                _ => self.spread::<S, 1>(simd, shares, column, gains),
            };
        }
    }

    /// Sums the rows, each by its share, in several columns at once so that the additions overlap.
    #[inline(always)]
    fn spread<S: Simd, const COLUMNS: usize>(
        &self,
        simd: S,
        shares: &[Lanes],
        first: usize,
        out: &mut [Lanes],
    ) -> usize {
        let width = out.len();
        let mut sums = [simd.splat(0.0); COLUMNS];
        for (rows, shares) in self.phi.chunks(LANES * width).zip(shares) {
            for (row, &share) in rows.chunks(width).zip(&shares.0) {
                for (sum, phi) in sums.iter_mut().zip(&row[first..][..COLUMNS]) {
                    *sum = simd.add(*sum, simd.mul(simd.load(&phi.0), simd.splat(share)));
                }
            }
        }
        for (out, sum) in out[first..].iter_mut().zip(sums) {
            *out = simd.store(sum);
        }
        COLUMNS
    }

    /// Takes the step, and returns whether it was within the tolerance. In a hurry it goes half as far again.
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        simd: S,
        columns: &mut Columns,
        hurries: bool,
        tolerance: f32,
    ) -> bool {
        let (mut close, tolerance) = (u32::MAX, simd.splat(tolerance * tolerance));
        for (index, alpha) in self.alpha.iter().enumerate() {
            let theta = simd.load(&columns.theta[index].0);
            let counts = simd.mul(simd.load(&columns.gains[index].0), theta);
            let mut next = simd.add(counts, simd.load(&alpha.0));
            let change = simd.sub(next, theta);
            close &= simd.bits(simd.at_most(simd.mul(change, change), tolerance));
            if hurries {
                // Both are zero in a column that only pads the last vector.
                let both = simd.add(simd.add(next, theta), simd.splat(f32::MIN_POSITIVE));
                next = simd.mul(next, simd.div(simd.add(next, next), both));
            }
            (columns.counts[index], columns.theta[index]) = (simd.store(counts), simd.store(next));
        }
        close.count_ones() == LANES as u32
    }

    /// Removes the settled topics' columns, if the rows become short enough to repay that.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        columns: &mut Columns,
        settled: &mut [Lanes],
        spare: &mut [Lanes],
    ) {
        let width = self.alpha.len();
        if width == 1 {
            return;
        }
        let (one, most) = (simd.splat(1.0), simd.splat(SETTLED_COUNT));
        let mut masks = Vec::with_capacity(width);
        for (index, alpha) in self.alpha.iter().enumerate() {
            let gain = simd.load(&columns.gains[index].0);
            let stays_small = simd.at_most(
                simd.mul(simd.load(&alpha.0), gain),
                simd.mul(most, simd.sub(one, gain)),
            );
            let is_small = simd.at_most(simd.load(&columns.counts[index].0), most);
            let falls = simd.at_most(gain, simd.splat(SETTLED_GAIN));
            masks.push(!(simd.bits(stays_small) & simd.bits(is_small) & simd.bits(falls)) as u16);
        }
        let alive: usize = masks.iter().map(|mask| mask.count_ones() as usize).sum();
        let narrower = alive.div_ceil(LANES);
        if alive == 0 || 2 * narrower > width {
            return;
        }
        let mut kept = Vec::with_capacity(alive);
        for (index, mut mask) in masks.into_iter().enumerate() {
            while mask != 0 {
                kept.push(index * LANES + mask.trailing_zeros() as usize);
                mask &= mask - 1;
            }
        }

        let mut limits = Vec::with_capacity(width);
        for (alpha, gain) in self.alpha.iter().zip(&columns.gains) {
            limits
                .push(simd.store(simd.div(simd.load(&alpha.0), simd.sub(one, simd.load(&gain.0)))));
        }
        kept.iter()
            .for_each(|&column| *at(&mut limits, column) = 0.0);
        self.multiply(simd, &limits, spare);
        for (settled, more) in settled.iter_mut().zip(spare) {
            *settled = simd.store(simd.add(simd.load(&settled.0), simd.load(&more.0)));
        }

        for rows in [
            &mut self.phi,
            &mut self.alpha,
            &mut columns.theta,
            &mut columns.gains,
            &mut columns.counts,
        ] {
            keep_columns(rows, width, &kept);
        }
        columns.topics = kept.iter().map(|&column| columns.topics[column]).collect();
    }
}

/// Narrows each row of `width` vectors to the `kept` columns, padded with zeros.
#[inline(always)]
fn keep_columns(rows: &mut Vec<Lanes>, width: usize, kept: &[usize]) {
    let mut narrowed = Vec::with_capacity(rows.len() / width * kept.len().div_ceil(LANES));
    for row in rows.chunks_exact(width) {
        let row: &[f32] = bytemuck::cast_slice(row);
        for columns in kept.chunks(LANES) {
            let mut lanes = Lanes::ZERO;
            (lanes.0.iter_mut().zip(columns)).for_each(|(lane, &column)| *lane = row[column]);
            narrowed.push(lanes);
        }
    }
    *rows = narrowed;
}
