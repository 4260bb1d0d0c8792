//! `--compare`: the topics' shares in groups of papers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::str::FromStr;

use redian_bibliometrics::{Indexes, Kind, Lists, PaperFacts};
use redian_hotspots::{GroupShare, GroupSums, map_in_order, reserved_background, strongest_but};
use redian_model::{DocumentRow, Error, Result};
use redian_text::Language;
use redian_types::Paper;
use serde::{Deserialize, Serialize};

use crate::RunView;

/// Only the largest groups are compared.
pub const MOST_GROUPS: usize = 30;
const LEAST_PAPERS: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Field {
    Period,
    Country,
    Institution,
    Venue,
    Label,
    Language,
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    pub field: Field,
    /// The largest first, or periods in order.
    pub groups: Vec<Group>,
    /// With those that are too small or too many.
    pub all_groups: usize,
    /// By topic number: its share of the papers that are in any group.
    pub overall: BTreeMap<usize, f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    pub name: String,
    pub documents: u64,
    /// By topic number.
    pub shares: BTreeMap<usize, GroupShare>,
}

impl Field {
    const NAMES: [(Self, &str); 7] = [
        (Self::Period, "period"),
        (Self::Country, "country"),
        (Self::Institution, "institution"),
        (Self::Venue, "venue"),
        (Self::Label, "label"),
        (Self::Language, "language"),
        (Self::File, "file"),
    ];

    /// The columns of the corpus that it needs, besides those that are indexed.
    pub(crate) fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Language => &["title", "abstract", "text"],
            Self::File => &["source"],
            _ => &[],
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES
            .iter()
            .find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(field, _)| *field).ok_or_else(|| {
            format!(
                "cannot compare by \"{text}\"; give {}, or none",
                Self::NAMES.map(|(_, name)| name).join(", ")
            )
        })
    }
}

/// One field's groups, and those of each shown paper.
#[derive(Default)]
struct Membership {
    names: Vec<String>,
    places: HashMap<String, u32>,
    of_paper: Lists,
}

impl Membership {
    fn push(&mut self, name: Option<String>) {
        let place = |name: String| {
            *self.places.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() as u32 - 1
            })
        };
        let own = name.map(place);
        self.of_paper.push(own);
    }
}

/// The groups that only the corpus tells.
pub(crate) struct Groups(BTreeMap<Field, Membership>);

impl Groups {
    pub fn new(fields: &[Field]) -> Self {
        Self(
            fields
                .iter()
                .map(|&field| (field, Membership::default()))
                .collect(),
        )
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.keys().copied()
    }

    pub fn add(&mut self, Paper { record, .. }: &Paper) {
        for (field, groups) in &mut self.0 {
            match field {
                Field::Language => groups.push(Some(Language::of(record).name().to_owned())),
                Field::File => groups.push(Some(
                    record
                        .source
                        .rsplit_once(':')
                        .map_or(&*record.source, |it| it.0)
                        .to_owned(),
                )),
                _ => {}
            }
        }
    }

    pub fn add_indexes(&mut self, indexes: &Indexes) {
        for (field, kind) in [
            (Field::Country, Kind::Country),
            (Field::Institution, Kind::Institution),
            (Field::Venue, Kind::Venue),
        ] {
            if let Some(groups) = self.0.get_mut(&field) {
                (groups.names, groups.of_paper) = (
                    indexes.of(kind).names.clone(),
                    indexes.of(kind).of_paper.clone(),
                );
            }
        }
    }
}

/// None unless two groups are large enough.
pub(crate) fn of(
    view: &RunView,
    field: Field,
    stored: &Groups,
    periods: &[(i32, i32)],
    papers: &[PaperFacts],
) -> Result<Option<Comparison>> {
    let mut own = Membership::default();
    match field {
        Field::Label => RunView::gather(view.model(), |row, _| row.label.clone())?
            .into_iter()
            .for_each(|label| own.push(label)),
        Field::Period => {
            let period = |year| {
                periods
                    .iter()
                    .find(|(start, end)| (*start..=*end).contains(&year))
            };
            let name = |&(start, end): &(i32, i32)| {
                if start == end {
                    start.to_string()
                } else {
                    format!("{start}–{end}")
                }
            };
            papers
                .iter()
                .for_each(|paper| own.push(paper.year.and_then(period).map(name)));
        }
        _ => {}
    }
    let Membership {
        names, of_paper, ..
    } = if own.of_paper.is_empty() {
        &stored.0[&field]
    } else {
        &own
    };
    let mut sizes = vec![0; names.len()];
    of_paper
        .items()
        .iter()
        .for_each(|&group| sizes[group as usize] += 1);
    let mut shown = Vec::from_iter((0..names.len()).filter(|&group| sizes[group] >= LEAST_PAPERS));
    shown.sort_by_key(|&group| (Reverse(sizes[group]), &names[group]));
    shown.truncate(MOST_GROUPS);
    if field == Field::Period {
        shown.sort_by_key(|&group| &names[group]);
    }
    if shown.len() < 2 {
        return Ok(None);
    }

    let (model, reserved) = (
        &view.model().fitted().model,
        reserved_background(view.model()),
    );
    let (mut sums, mut memberships) =
        (GroupSums::new(model.topics(), shown.len()), of_paper.iter());
    let weigh = |rows: &[DocumentRow]| {
        Vec::from_iter(rows.iter().map(|row| model.topic_weights(&row.topics)))
    };
    map_in_order(view.documents()?, weigh, |rows| {
        for (weights, groups) in rows
            .iter()
            .zip(&mut memberships)
            .filter(|(_, groups)| !groups.is_empty())
        {
            let places = groups
                .iter()
                .filter_map(|&group| shown.iter().position(|&it| it == group as usize));
            sums.add(places, weights, strongest_but::<1>(weights, reserved)[0]);
        }
        Ok::<_, Error>(())
    })?;
    let numbers = || view.numbers().iter().copied();
    let group = |(&group, shares): (&usize, Vec<GroupShare>)| Group {
        name: names[group].clone(),
        documents: sizes[group],
        shares: numbers().zip(shares).collect(),
    };
    Ok(Some(Comparison {
        field,
        groups: shown.iter().zip(sums.shares()).map(group).collect(),
        all_groups: names.len(),
        overall: numbers().zip(sums.overall()).collect(),
    }))
}
