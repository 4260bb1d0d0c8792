//! A topic's stage: what its share has done in the last five years or so.
//!
//! A stage needs a significant slope, as a trend does, and yearly shares that agree with it. So it
//! never contradicts the curve. It describes the past and forecasts nothing.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::columns::Totals;
use crate::growth::{self, Trend};

const RECENT_YEARS: f64 = 5.0;
/// How far back a peak is sought, and a slope that five years of few papers cannot prove.
const LONG_YEARS: f64 = 11.0;
/// In a large corpus nearly every slope is significant, so a fall must reach this factor too.
const LEAST_FALL: f64 = 1.1;
/// A rise must be this part of the whole curve's height, or it would not show beside the rest.
const LEAST_RISE: f64 = 0.15;
/// A peak is so many times the shares on either side.
const PEAK: f64 = 1.25;
/// An emerging topic is now so many times what it was until the recent years.
const EMERGING: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stage {
    /// Rising, from next to nothing.
    Emerging,
    Rising,
    Steady,
    /// It rose, and has fallen since.
    Peaked,
    Falling,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Emerging => "emerging",
            Self::Rising => "rising",
            Self::Steady => "steady",
            Self::Peaked => "peaked",
            Self::Falling => "falling",
        })
    }
}

/// Each topic's stage, and its slope over the recent years.
pub fn of_topics(years: &[(i32, &Totals)], least_documents: u64) -> Vec<(Stage, f64)> {
    let curves = Curves::pooled(years, least_documents);
    let (topics, end) = (curves.topics(), curves.points.len());
    let recent = curves.start(end, RECENT_YEARS).min(end.saturating_sub(3))..end;
    let long = curves.start(end, LONG_YEARS).min(recent.start)..end;
    let peaks = Vec::from_iter((0..topics).map(|topic| curves.highest(topic, long.clone())));
    let before_peak = |topic: usize| curves.start(peaks[topic] + 1, LONG_YEARS)..peaks[topic] + 1;

    let lately = curves.test(|_| recent.clone());
    let over_long = curves.test(|_| long.clone());
    let to_peak = curves.test(before_peak);
    let from_peak = curves.test(|topic| peaks[topic]..end);

    let stage = |topic: usize| {
        let shares = |range: Range<usize>| range.map(|point| curves.share(topic, point));
        let least = |range| shares(range).fold(f64::INFINITY, f64::min);
        let most = |range| shares(range).fold(0.0, f64::max);
        let [first, last, peak] =
            [recent.start, end - 1, peaks[topic]].map(|point| curves.share(topic, point));
        let trend = match (lately[topic], over_long[topic]) {
            // The longer slope counts if the recent years continue it at half its pace or more.
            ((Trend::Steady, slope), (trend, long)) if 2.0 * slope * long >= long * long => trend,
            ((trend, _), _) => trend,
        };
        let has_risen =
            to_peak[topic].0 == Trend::Rising && peak >= PEAK * least(before_peak(topic));
        let has_fallen = from_peak[topic].0 == Trend::Falling && peak >= PEAK * last;
        let ends_high = last - first >= LEAST_RISE * most(0..end)
            && 2.0 * last >= first + most(recent.clone())
            && !(has_fallen && recent.contains(&peaks[topic]));
        let ends_low = first >= LEAST_FALL * last && 2.0 * last <= first + least(recent.clone());
        // One lower year, which may be incomplete, makes no peak unless the share has halved.
        let is_one_dip = peaks[topic] + 2 == end && peak < 2.0 * last;
        let earlier = first.max(curves.mean_share(topic, 0..recent.start + 1));
        match trend {
            Trend::Rising if ends_high && last >= EMERGING * earlier => Stage::Emerging,
            Trend::Rising if ends_high => Stage::Rising,
            _ if has_risen && has_fallen && !is_one_dip => Stage::Peaked,
            Trend::Falling if ends_low => Stage::Falling,
            _ => Stage::Steady,
        }
    };
    (0..topics)
        .map(|topic| (stage(topic), lately[topic].1))
        .collect()
}

/// Every topic's share over time.
struct Curves {
    /// A mean year and its papers, in rising order. There is at least one.
    points: Vec<(f64, Totals)>,
}

impl Curves {
    /// Joins each year with too few papers to the years before it. Any that are left over at the
    /// start are ignored.
    fn pooled(years: &[(i32, &Totals)], least_documents: u64) -> Self {
        let all: u64 = years.iter().map(|(_, totals)| totals.documents).sum();
        let least = least_documents.min(all / 3);
        let empty = || (0.0, Totals::new(years[0].1.weights.len()));
        let (mut points, mut pool) = (Vec::new(), empty());
        for &(year, totals) in years.iter().rev() {
            pool.0 += f64::from(year) * totals.documents as f64;
            pool.1.merge(totals);
            if pool.1.documents >= least {
                pool.0 /= pool.1.documents as f64;
                points.push(std::mem::replace(&mut pool, empty()));
            }
        }
        points.reverse();
        Self { points }
    }

    fn topics(&self) -> usize {
        self.points[0].1.weights.len()
    }

    fn share(&self, topic: usize, point: usize) -> f64 {
        self.points[point].1.share(topic)
    }

    fn mean_share(&self, topic: usize, range: Range<usize>) -> f64 {
        let points = || self.points[range.clone()].iter().map(|(_, totals)| totals);
        points().map(|of| of.weights[topic]).sum::<f64>()
            / points().map(|of| of.documents).sum::<u64>() as f64
    }

    /// The first point of the `years` that end before point `end`.
    fn start(&self, end: usize, years: f64) -> usize {
        let earliest = self.points[end - 1].0 - years + 0.5;
        self.points.partition_point(|&(year, _)| year < earliest)
    }

    fn highest(&self, topic: usize, range: Range<usize>) -> usize {
        let by_share =
            |&a: &usize, &b: &usize| self.share(topic, a).total_cmp(&self.share(topic, b));
        range.max_by(by_share).unwrap_or_default()
    }

    /// Each topic's trend and slope over its own range of points, corrected over the topics.
    fn test(&self, range: impl Fn(usize) -> Range<usize>) -> Vec<(Trend, f64)> {
        let line = |topic| {
            let points = self.points[range(topic)].iter();
            growth::test(&Vec::from_iter(points.map(|(year, of)| (*year, of))), topic)
        };
        let (slopes, p_values): (Vec<_>, Vec<_>) = (0..self.topics()).map(line).unzip();
        let adjusted = slopes.into_iter().zip(growth::adjust(p_values));
        adjusted
            .map(|(slope, p)| (growth::trend(slope, p), slope))
            .collect()
    }
}
