//! What the user did to a RUN after it was first mined, for the page and the method to disclose.

use std::collections::{BTreeMap, HashMap, HashSet};

use redian_edits::Edit;
use redian_model::{GivenTheme, Result};
use redian_types::Selection;
use serde::{Deserialize, Serialize};

use crate::RunView;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct History {
    pub edits: Vec<Edit>,
    /// How many topics have a name from the user.
    pub renamed: usize,
    pub shown: Selection,
    /// With the topics' numbers.
    pub given: Vec<GivenTheme>,
    pub updates: Vec<Update>,
    /// By topic number. A paper that has changed its topic since it was checked does not count.
    pub checked: BTreeMap<usize, Agreement>,
}

/// What one `redian update` changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Update {
    /// Without their folders.
    pub inputs: Vec<String>,
    /// The documents before, and after.
    pub before: u64,
    pub after: u64,
    /// The earlier documents whose main topic is still the same.
    pub stayed: u64,
    pub new_words: u64,
    /// The commonest few.
    pub examples: Vec<String>,
    /// By number.
    pub new_topics: Vec<usize>,
    /// By number: how many of the added documents it got.
    pub gains: BTreeMap<usize, u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub checked: u64,
    pub fitting: u64,
}

impl Agreement {
    /// The 95% interval of the part that fits, by Wilson's method.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.96;
        let (count, fitting) = (self.checked as f64, self.fitting as f64);
        let margin = Z * (fitting * (count - fitting) / count + Z * Z / 4.0).sqrt();
        [-margin, margin]
            .map(|margin| ((fitting + Z * Z / 2.0 + margin) / (count + Z * Z)).clamp(0.0, 1.0))
    }
}

impl History {
    pub(crate) fn of(view: &RunView) -> Result<Self> {
        let (log, themes) = (view.log(), view.trained().themes());
        let mut checked = BTreeMap::<usize, Agreement>::new();
        if !log.checked.is_empty() {
            let ids = HashSet::<&str>::from_iter(log.checked.iter().map(|it| it.id.as_str()));
            let topics = RunView::gather(view.model(), |row, topic| {
                ids.get(row.id.as_str())
                    .map(|&id| (id, view.numbers()[topic]))
            })?;
            let topics = HashMap::<&str, usize>::from_iter(topics.into_iter().flatten());
            for paper in log
                .checked
                .iter()
                .filter(|it| topics.get(it.id.as_str()) == Some(&it.topic))
            {
                let sum = checked.entry(paper.topic).or_default();
                (sum.checked, sum.fitting) = (sum.checked + 1, sum.fitting + u64::from(paper.fits));
            }
        }
        let numbered = |given: &GivenTheme| GivenTheme {
            topic: given.topic.map(|topic| {
                themes
                    .and_then(|it| it.numbers.get(usize::from(topic)))
                    .copied()
                    .unwrap_or(topic)
            }),
            ..given.clone()
        };
        Ok(Self {
            edits: log.edits.clone(),
            renamed: view.revision().names().len(),
            shown: log.show.clone(),
            given: themes
                .iter()
                .flat_map(|themes| &themes.given)
                .map(numbered)
                .collect(),
            updates: view.updates.clone(),
            checked,
        })
    }

    pub fn agreement(&self) -> Option<Agreement> {
        let add = |a: Agreement, b: Agreement| Agreement {
            checked: a.checked + b.checked,
            fitting: a.fitting + b.fitting,
        };
        self.checked.values().copied().reduce(add)
    }
}
