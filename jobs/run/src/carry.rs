//! Carries the user's names and edits over to a new model of much the same papers.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use redian_analysis::RunView;
use redian_edits::{Edit, Log, Part};
use redian_job::{Control, Event, Options, Result};
use redian_model::{StagedRun, layout};

use crate::OpenRun;

/// From each earlier topic's number to that of the new topic with its papers.
type Matches = BTreeMap<usize, usize>;

/// The log of the new RUN. `mine --from` takes all edits that still apply, and a plain `mine` only
/// the names of the RUN that it replaces. What is left behind is listed in warnings.
pub fn log_for(run: &StagedRun, options: &Options, control: &Control) -> Log {
    let source = options.from.as_deref().unwrap_or(run.out());
    let warn = |text: String| control.emit(Event::Warning(text));
    if options.from.is_some()
        && redian_model::real_path(source).ok() != redian_model::real_path(run.out()).ok()
    {
        let replaced = OpenRun::new(run.out(), &Control::default())
            .map(|it| it.log.edits)
            .unwrap_or_default();
        list(
            &format!("these edits of {} are discarded", run.out().display()),
            &replaced,
            warn,
        );
    }
    if options.no_edits || !layout::is_run(source) {
        return Log::default();
    }
    carry(source, &run.model_dir(), options.from.is_some(), warn).unwrap_or_else(|error| {
        warn(format!(
            "the names and edits of {} are not carried over: {error}",
            source.display()
        ));
        Log::default()
    })
}

fn list(heading: &str, items: &[impl ToString], warn: impl Fn(String)) {
    if !items.is_empty() {
        warn(format!(
            "{heading}: {}",
            Vec::from_iter(items.iter().map(ToString::to_string)).join("; ")
        ));
    }
}

fn carry(
    source: &Path,
    model: &Path,
    takes_edits: bool,
    warn: impl Fn(String) + Copy,
) -> Result<Log> {
    let (earlier, mut log) = (OpenRun::new(source, &Control::default())?, Log::default());
    if !earlier.log.show.is_empty() {
        warn(format!(
            "all papers are shown again; `redian report` can repeat {}",
            earlier.log.show
        ));
    }
    if !earlier.log.checked.is_empty() {
        warn("the papers that you checked belong to the earlier topics, and their record is not carried over".into());
    }
    if earlier.log.edits.is_empty() {
        return Ok(log);
    }
    let old = earlier.whole_view()?;
    let edits = earlier
        .log
        .edits
        .iter()
        .filter(|edit| !matches!(edit, Edit::Rename { .. } | Edit::Names { .. }));
    let mut left = Vec::new();
    if takes_edits {
        let mut translator = Translator::new(
            &RunView::of_model(&source.join(layout::MODEL))?,
            &RunView::of_model(model)?,
        )?;
        for edit in edits {
            match translator.translate(edit) {
                Some(carried) => log.edits.push(carried),
                None => left.push(edit),
            }
        }
        list(
            "these edits fit no new topic, and are not carried over",
            &left,
            warn,
        );
    } else {
        list(
            "a new mine discards these edits (`mine --from` would keep those that still apply)",
            &Vec::from_iter(edits),
            warn,
        );
    }

    let new = RunView::with_log(model, log.clone(), None)?;
    let (matches, mut lost) = (match_topics(&old, &new)?, Vec::new());
    for (topic, name) in old.revision().names() {
        match matches.get(topic) {
            Some(&topic) => log.edits.push(Edit::Rename {
                topic,
                name: name.clone(),
            }),
            None => lost.push(format!("{topic} \"{name}\"")),
        }
    }
    list(
        "no new topic has the papers of these, so their names are not carried over",
        &lost,
        warn,
    );
    Ok(log)
}

/// A topic matches the new one of which it has most papers, if that has a good part of its own.
/// Nothing matches unless most papers of one model are in the other.
fn match_topics(old: &RunView, new: &RunView) -> Result<Matches> {
    let papers = |view: &RunView| {
        RunView::gather(view.model(), |row, topic| {
            // Ids may be places in files, which change from one download to the next.
            let mut hasher = DefaultHasher::new();
            (row.title.to_lowercase(), row.year).hash(&mut hasher);
            (hasher.finish(), view.numbers()[topic])
        })
    };
    let (before, after) = (
        HashMap::<u64, usize>::from_iter(papers(old)?),
        HashMap::<u64, usize>::from_iter(papers(new)?),
    );
    let (mut overlaps, mut sizes) = (BTreeMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for (from, to) in before
        .iter()
        .filter_map(|(paper, &from)| Some((from, *after.get(paper)?)))
    {
        *overlaps.entry((from, to)).or_default() += 1;
        [(false, from), (true, to)]
            .into_iter()
            .for_each(|topic| *sizes.entry(topic).or_default() += 1);
    }
    if 2 * overlaps.values().sum::<usize>() <= before.len().min(after.len()) {
        return Ok(Matches::new());
    }
    let mut pairs = Vec::from_iter(overlaps.into_iter().filter(|&((from, to), shared)| {
        2 * shared > sizes[&(true, to)] && 5 * shared >= 2 * sizes[&(false, from)]
    }));
    pairs.sort_by_key(|&(_, shared)| shared);
    let mut matches = Matches::from_iter(pairs.into_iter().map(|(pair, _)| pair));
    let [from, to] = [
        old.numbers()[old.background()?],
        new.numbers()[new.background()?],
    ];
    matches.retain(|_, other| *other != to);
    matches.insert(from, to);
    Ok(matches)
}

/// Rewrites edits in turn for the new topics.
struct Translator {
    matches: Matches,
    next_number: usize,
    themes: usize,
    ids: HashSet<String>,
    words: HashSet<String>,
}

impl Translator {
    fn new(old: &RunView, new: &RunView) -> Result<Self> {
        Ok(Self {
            matches: match_topics(old, new)?,
            next_number: new.revision().width(),
            themes: new.numbers().len() - 1,
            ids: RunView::gather(new.model(), |row, _| row.id.clone())?
                .into_iter()
                .collect(),
            words: new
                .trained()
                .fitted()
                .pipeline
                .words()
                .iter()
                .cloned()
                .collect(),
        })
    }

    fn translate(&mut self, edit: &Edit) -> Option<Edit> {
        match edit {
            Edit::Merge { topics, .. } => {
                let merged = BTreeSet::from_iter(
                    topics.iter().filter_map(|topic| self.matches.remove(topic)),
                );
                self.matches.insert(*topics.iter().min()?, *merged.first()?);
                self.themes -= merged.len() - 1;
                (merged.len() > 1).then(|| Edit::Merge {
                    topics: merged.into_iter().collect(),
                    name: None,
                })
            }
            Edit::Split { topic, parts } => {
                let is_known = |part: &Part| {
                    part.weighted_words().is_some_and(|words| {
                        words.iter().any(|(word, _)| self.words.contains(*word))
                    })
                };
                let topic = *self
                    .matches
                    .get(topic)
                    .filter(|_| parts.iter().all(is_known))?;
                let numbers = [topic].into_iter().chain(self.next_number..);
                let carried = Vec::from_iter(parts.iter().zip(numbers).map(|(part, topic)| Part {
                    topic,
                    words: part.words.clone(),
                    name: None,
                }));
                self.matches.extend(
                    parts
                        .iter()
                        .zip(&carried)
                        .map(|(old, new)| (old.topic, new.topic)),
                );
                (self.next_number, self.themes) = (
                    self.next_number + parts.len() - 1,
                    self.themes + parts.len() - 1,
                );
                Some(Edit::Split {
                    topic,
                    parts: carried,
                })
            }
            Edit::Drop { topic } if self.themes > 1 => {
                let topic = self.matches.remove(topic)?;
                self.themes -= 1;
                Some(Edit::Drop { topic })
            }
            Edit::Move { id, topic } if self.ids.contains(id) => Some(Edit::Move {
                id: id.clone(),
                topic: *self.matches.get(topic)?,
            }),
            Edit::Pair {
                topics: [one, other],
            } => Some(Edit::Pair {
                topics: [*self.matches.get(one)?, *self.matches.get(other)?],
            }),
            Edit::Unpair { topic } => Some(Edit::Unpair {
                topic: *self.matches.get(topic)?,
            }),
            Edit::HideWord { .. } => Some(edit.clone()),
            _ => None,
        }
    }
}
