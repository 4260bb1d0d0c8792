//! Years grouped into periods.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::order::heat_ranks;
use crate::{Ranking, Year};

/// A number from here up is a year, and a smaller one is a length.
const FIRST_YEAR: i32 = 1000;
const LAST_YEAR: i32 = 2199;
const CURE: &str =
    "give a length in years (5), the years in which periods start (2010,2015,2020), or none";

/// How the user divides the years.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
#[non_exhaustive]
pub enum Periods {
    #[default]
    None,
    /// Of so many years, counted back from the last year, so that the latest period is whole.
    Length(u16),
    /// Starting in these years, which rise. Earlier papers are in no period.
    Starts(Vec<i32>),
}

/// A period that has documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Period {
    pub start: i32,
    pub end: i32,
    pub documents: u64,
}

/// A topic among one period's documents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InPeriod {
    pub share: f64,
    /// Those in which it is the strongest topic.
    pub documents: u64,
    /// From 1, by this share times its divergence. The background has none.
    pub heat_rank: Option<usize>,
}

impl Periods {
    /// The first and last year of each period, for papers from `first` to `last`.
    fn spans(&self, first: i32, last: i32) -> Vec<(i32, i32)> {
        match self {
            Self::None => Vec::new(),
            &Self::Length(length) => {
                let length = length.max(1);
                let ends = (first..=last).rev().step_by(length.into());
                let mut spans =
                    Vec::from_iter(ends.map(|end| (first.max(end + 1 - i32::from(length)), end)));
                spans.reverse();
                spans
            }
            Self::Starts(starts) => {
                let ends = starts.iter().skip(1).map(|next| last.min(next - 1));
                starts.iter().copied().zip(ends.chain([last])).collect()
            }
        }
    }

    fn from_numbers(mut numbers: Vec<i32>) -> Result<Self, String> {
        numbers.sort_unstable();
        numbers.dedup();
        let is_year = |year: &i32| (FIRST_YEAR..=LAST_YEAR).contains(year);
        match numbers[..] {
            [length @ 1..FIRST_YEAR] => Ok(Self::Length(length as u16)),
            [_, ..] if numbers.iter().all(is_year) => Ok(Self::Starts(numbers)),
            _ => Err(CURE.to_owned()),
        }
    }
}

impl Ranking {
    /// Sums the years up into these periods, in place of any earlier ones.
    pub fn divide(&mut self, periods: &Periods) {
        let spans = match (self.years.first(), self.years.last()) {
            (Some(first), Some(last)) => periods.spans(first.year, last.year),
            _ => Vec::new(),
        };
        let hotspots = &mut self.hotspots;
        hotspots.sort_by_key(|hotspot| hotspot.topic);
        for of in hotspots.iter_mut() {
            of.periods.clear();
            (of.in_language.iter_mut()).for_each(|own| own.period_shares.clear());
        }
        self.periods.clear();
        for (start, end) in spans {
            let places = self.years.partition_point(|it| it.year < start)
                ..self.years.partition_point(|it| it.year <= end);
            let size = |years: &[Year]| {
                years[places.clone()]
                    .iter()
                    .map(|it| it.documents)
                    .sum::<u64>()
            };
            let documents = size(&self.years);
            if documents == 0 {
                continue;
            }
            let mean = |years: &[Year], share: &dyn Fn(usize) -> f64| {
                let sums = places
                    .clone()
                    .map(|it| share(it) * years[it].documents as f64);
                (size(years) > 0).then(|| sums.sum::<f64>() / size(years) as f64)
            };
            for of in hotspots.iter_mut() {
                of.periods.push(InPeriod {
                    share: mean(&self.years, &|it| of.course[it].share).unwrap_or_default(),
                    documents: places.clone().map(|it| of.course[it].documents).sum(),
                    heat_rank: None,
                });
                if let Some(own) = &mut of.in_language {
                    let years = &self.literatures[usize::from(own.is_chinese)].years;
                    let share = mean(years, &|it| own.yearly_shares[it].unwrap_or(0.0));
                    own.period_shares.push(share);
                }
            }
            let period = self.periods.len();
            let ranks = heat_ranks(hotspots, |of| {
                of.own_period_share(period).unwrap_or(0.0) * of.jsd
            });
            (hotspots.iter_mut().zip(ranks))
                .for_each(|(of, rank)| of.periods[period].heat_rank = rank);
            self.periods.push(Period {
                start,
                end,
                documents,
            });
        }
        hotspots.sort_by_key(|hotspot| hotspot.rank);
    }
}

impl FromStr for Periods {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("none") {
            return Ok(Self::None);
        }
        let numbers = text
            .split([',', '，', '、'])
            .map(|part| part.trim().parse());
        Self::from_numbers(numbers.collect::<Result<_, _>>().map_err(|_| CURE)?)
    }
}

impl fmt::Display for Periods {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => formatter.write_str("none"),
            Self::Length(length) => write!(formatter, "{length}"),
            Self::Starts(starts) => {
                formatter.write_str(&Vec::from_iter(starts.iter().map(i32::to_string)).join(","))
            }
        }
    }
}

/// As TOML and JSON have it.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "give a length in years, a list of years, or \"none\""
)]
enum Written {
    Number(i32),
    List(Vec<i32>),
    Text(String),
}

impl From<Periods> for Written {
    fn from(periods: Periods) -> Self {
        match periods {
            Periods::None => Self::Text(periods.to_string()),
            Periods::Length(length) => Self::Number(length.into()),
            Periods::Starts(starts) => Self::List(starts),
        }
    }
}

impl TryFrom<Written> for Periods {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Number(number) => Self::from_numbers(vec![number]),
            Written::List(numbers) => Self::from_numbers(numbers),
            Written::Text(text) => text.parse(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_count_back_from_the_last_year_and_starts_are_kept() {
        let spans = |text: &str| text.parse::<Periods>().map(|of| of.spans(2008, 2020));
        assert_eq!(
            spans("5").unwrap(),
            [(2008, 2010), (2011, 2015), (2016, 2020)]
        );
        assert_eq!(spans("2015， 2010").unwrap(), [(2010, 2014), (2015, 2020)]);
        assert_eq!(spans("2015").unwrap(), [(2015, 2020)]);
        assert_eq!(spans(" NONE").unwrap(), []);
        for wrong in ["", "0", "-5", "2.5", "5,10", "2010,", "5,2010", "20100"] {
            assert!(spans(wrong).is_err(), "{wrong}");
        }
    }
}
