//! Checks each edit against the topics that the edits before it left, and applies them to one
//! document or one word. Topics go by the numbers that the user sees.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use redian_lda::{MAX_TOPICS, TopicCounts};
use redian_model::{Error, Result, SavedModel};
use redian_text::{VocabularyEntry, fold_term};

use crate::{ChosenPairs, Edit, Part};

pub struct Replay {
    pub steps: Vec<Step>,
    /// By trained topic: its number.
    pub trained: Vec<u16>,
    /// By number. A vacant number has 0.
    pub alpha: Vec<f64>,
    /// By number: the trained topic that it comes from.
    pub origins: Vec<usize>,
    /// The topics that were merged into or split, with any name that an update has kept.
    pub reshaped: BTreeMap<u16, Option<String>>,
    pub names: BTreeMap<usize, String>,
    pub pairs: ChosenPairs,
    /// Folded, and in lower case.
    pub hidden: BTreeSet<String>,
    /// Known if the model reserves one, or an edit needed it.
    pub background: Option<u16>,
    is_reserved: bool,
    /// What became of each vacant number.
    vacated: BTreeMap<usize, String>,
}

pub enum Step {
    /// The first stays.
    Merge(Vec<u16>),
    /// The parts' numbers, and each word's weights in the parts.
    Split(Vec<u16>, HashMap<u32, Vec<f32>>),
    /// With α as it then was, which helps to decide a document's main topic.
    Drop(u16, Vec<f64>),
    Move(String, u16, Vec<f64>),
}

pub fn word_key(word: &str) -> String {
    Vec::from_iter(fold_term(word).to_lowercase().split_whitespace()).join(" ")
}

impl Replay {
    pub fn new(saved: &SavedModel) -> Self {
        let model = &saved.fitted().model;
        let trained = match saved.themes().filter(|themes| !themes.numbers.is_empty()) {
            Some(themes) => themes.numbers.clone(),
            None => (0..model.topics() as u16).collect(),
        };
        let width = trained.last().map_or(0, |&last| usize::from(last) + 1);
        let (mut alpha, mut origins) = (vec![0.0; width], vec![0; width]);
        for (topic, &number) in trained.iter().enumerate() {
            (alpha[usize::from(number)], origins[usize::from(number)]) =
                (model.alpha()[topic], topic);
        }
        Self {
            steps: Vec::new(),
            background: saved.themes().map(|_| trained[0]),
            is_reserved: saved.themes().is_some(),
            trained,
            alpha,
            origins,
            reshaped: BTreeMap::new(),
            names: BTreeMap::new(),
            pairs: ChosenPairs::default(),
            hidden: BTreeSet::new(),
            vacated: BTreeMap::new(),
        }
    }

    /// The numbers in use, rising.
    pub fn numbers(&self) -> Vec<usize> {
        (0..self.alpha.len())
            .filter(|&number| self.alpha[number] > 0.0)
            .collect()
    }

    /// Fails with [`Error::Edit`] if the edit does not fit.
    pub fn push(&mut self, edit: &Edit, saved: &SavedModel) -> Result<()> {
        if edit.regroups() && self.background.is_none() {
            self.background = Some(self.trained[redian_hotspots::background_topic(saved)?]);
        }
        match edit {
            Edit::Merge { topics, name } => self.merge(topics, name.clone()),
            Edit::Split { topic, parts } => {
                self.split(*topic, parts, saved.fitted().pipeline.words())
            }
            Edit::Drop { topic } => self.drop(*topic),
            Edit::Rename { topic, name } => self.rename(*topic, name),
            Edit::Names { names } => {
                self.names.clear();
                names
                    .iter()
                    .try_for_each(|it| self.rename(it.topic, &it.name))
            }
            Edit::HideWord { words } => {
                self.hidden.extend(words.iter().map(|word| word_key(word)));
                Ok(())
            }
            Edit::Move { id, topic } => self.theme(*topic, "given a paper").map(|topic| {
                self.steps
                    .push(Step::Move(id.clone(), topic, self.alpha.clone()));
            }),
            Edit::Pair { topics } => (topics.iter())
                .try_for_each(|&topic| self.theme(topic, "paired").map(drop))
                .map(|()| self.pairs.pair(*topics)),
            Edit::Unpair { topic } => {
                (self.theme(*topic, "paired")).map(|_| self.pairs.unpair(*topic))
            }
        }
        .map_err(Error::Edit)
    }

    /// A hidden word takes its plural, its acronym and its synonyms with it.
    pub fn hide_other_forms(&mut self, vocabulary: &[VocabularyEntry]) {
        for entry in vocabulary.iter().filter(|entry| !entry.forms.is_empty()) {
            let keys = || {
                entry
                    .forms
                    .iter()
                    .chain([&entry.word])
                    .map(|form| word_key(form))
            };
            if !self.hidden.is_empty() && keys().any(|key| self.hidden.contains(&key)) {
                self.hidden.extend(keys());
            }
        }
    }

    fn topic(&self, topic: usize) -> Result<u16, String> {
        match (self.alpha.get(topic), self.vacated.get(&topic)) {
            (Some(&alpha), _) if alpha > 0.0 => Ok(topic as u16),
            (_, Some(fate)) => Err(format!(
                "there is no topic {topic} any more: it was {fate}; hotspots.csv lists the topics"
            )),
            _ => Err(format!(
                "there is no topic {topic}; hotspots.csv lists the topics"
            )),
        }
    }

    pub fn theme(&self, topic: usize, action: &str) -> Result<u16, String> {
        match self.topic(topic)? {
            number if Some(number) == self.background => Err(format!(
                "topic {topic} is the background, which the others are measured against, and cannot be {action}; choose another topic"
            )),
            number => Ok(number),
        }
    }

    fn rename(&mut self, topic: usize, name: &str) -> Result<(), String> {
        self.topic(topic)?;
        match Vec::from_iter(name.split_whitespace()).join(" ") {
            name if name.is_empty() => self.names.remove(&topic),
            name => self.names.insert(topic, name),
        };
        Ok(())
    }

    fn merge(&mut self, topics: &[usize], name: Option<String>) -> Result<(), String> {
        let topics: BTreeSet<u16> = topics
            .iter()
            .map(|&topic| self.theme(topic, "merged"))
            .collect::<Result<_, _>>()?;
        let topics = Vec::from_iter(topics);
        let Some((kept, others)) = topics
            .split_first()
            .filter(|(_, others)| !others.is_empty())
        else {
            return Err("a merge needs two different topics".into());
        };
        for other in others.iter().map(|&other| usize::from(other)) {
            self.alpha[usize::from(*kept)] += std::mem::take(&mut self.alpha[other]);
            self.vacated.insert(other, format!("merged into {kept}"));
            self.pairs.merge(usize::from(*kept), other);
            if let Some(name) = self.names.remove(&other) {
                self.names.entry(usize::from(*kept)).or_insert(name);
            }
        }
        self.reshaped.insert(*kept, name);
        self.steps.push(Step::Merge(topics));
        Ok(())
    }

    fn split(&mut self, topic: usize, parts: &[Part], vocabulary: &[String]) -> Result<(), String> {
        self.theme(topic, "split")?;
        if parts.len() < 2 || parts[0].topic != topic {
            return Err(
                "a split needs two parts at least, of which the first has the topic's number"
                    .into(),
            );
        }
        let ids = HashMap::from_iter(vocabulary.iter().map(String::as_str).zip(0u32..));
        let (share, mut weights) = (self.alpha[topic] / parts.len() as f64, HashMap::default());
        for (place, part) in parts.iter().enumerate() {
            let is_taken = self.topic(part.topic).is_ok() || self.vacated.contains_key(&part.topic);
            if part.topic >= 2 * MAX_TOPICS || (place > 0 && is_taken) {
                return Err(format!(
                    "a new part cannot have the number {}; give it the next unused one",
                    part.topic
                ));
            }
            let width = self.alpha.len().max(part.topic + 1);
            self.alpha.resize(width, 0.0);
            self.origins.resize(width, 0);
            (self.alpha[part.topic], self.origins[part.topic]) = (share, self.origins[topic]);
            self.reshaped.insert(part.topic as u16, part.name.clone());
            let words = part
                .weighted_words()
                .ok_or("a part's words are written as `parsing 100; treebank 83`")?;
            // An update may have changed the vocabulary.
            for (id, weight) in words
                .into_iter()
                .filter_map(|(word, weight)| Some((*ids.get(word)?, weight)))
            {
                weights.entry(id).or_insert_with(|| vec![0.0; parts.len()])[place] = weight as f32;
            }
        }
        self.steps.push(Step::Split(
            parts.iter().map(|part| part.topic as u16).collect(),
            weights,
        ));
        Ok(())
    }

    fn drop(&mut self, topic: usize) -> Result<(), String> {
        let number = self.theme(topic, "dropped")?;
        if self.numbers().len() <= 2 {
            return Err(format!(
                "topic {topic} is the last theme, and a run needs one"
            ));
        }
        self.steps.push(Step::Drop(number, self.alpha.clone()));
        self.alpha[topic] = 0.0;
        self.names.remove(&topic);
        self.pairs.forget(topic);
        self.vacated.insert(topic, "dropped".into());
        Ok(())
    }

    /// A document's counts by number, or the dropped topic that took the document with it.
    /// `on_split` hears of each split: its step, the part that was chosen, and the count that went there.
    pub fn document(
        &self,
        id: Option<&str>,
        trained: &TopicCounts,
        words: &[u32],
        mut on_split: impl FnMut(usize, usize, f32),
    ) -> Result<BTreeMap<u16, f32>, u16> {
        let mut counts = BTreeMap::from_iter(
            trained
                .0
                .iter()
                .map(|&(topic, count)| (self.trained[usize::from(topic)], count)),
        );
        let shift = |counts: &mut BTreeMap<u16, f32>, from: u16, to: u16| {
            let count = counts.remove(&from)?;
            *counts.entry(to).or_default() += count;
            Some(count)
        };
        for (place, step) in self.steps.iter().enumerate() {
            match step {
                Step::Merge(topics) => {
                    for &other in &topics[1..] {
                        shift(&mut counts, other, topics[0]);
                    }
                }
                Step::Split(parts, weights) if counts.contains_key(&parts[0]) => {
                    let part = best_part(words, weights, parts.len());
                    on_split(
                        place,
                        part,
                        shift(&mut counts, parts[0], parts[part]).unwrap_or_default(),
                    );
                }
                Step::Drop(topic, alpha) if counts.contains_key(topic) => {
                    if self.main_topic(&counts, alpha) == *topic {
                        return Err(*topic);
                    }
                    counts.remove(topic);
                }
                Step::Move(moved, topic, alpha) if id == Some(moved) => {
                    let main = self.main_topic(&counts, alpha);
                    shift(&mut counts, main, *topic);
                    // A paper with few words may be led by a larger prior alone.
                    let main = self.main_topic(&counts, alpha);
                    if main != *topic {
                        let lead =
                            alpha[usize::from(main)] as f32 + counts.get(&main).unwrap_or(&0.0);
                        counts.insert(*topic, lead + 1.0);
                    }
                }
                _ => {}
            }
        }
        Ok(counts)
    }

    fn main_topic(&self, counts: &BTreeMap<u16, f32>, alpha: &[f64]) -> u16 {
        let mut weights = alpha.to_vec();
        (counts.iter())
            .for_each(|(&topic, &count)| weights[usize::from(topic)] += f64::from(count));
        let passed_over = self
            .background
            .filter(|_| self.is_reserved)
            .map(usize::from);
        let [main] = redian_hotspots::strongest_but(&weights, passed_over);
        main.map_or(0, |(topic, _)| topic as u16)
    }

    /// A word's counts by number. `shares` tells how a split's step divides the word among its parts.
    pub fn word<'a>(
        &self,
        trained: impl Iterator<Item = (usize, u32)>,
        shares: impl Fn(usize) -> &'a [f64],
    ) -> Vec<(u16, u32)> {
        let mut cells = Vec::from_iter(trained.map(|(topic, count)| (self.trained[topic], count)));
        for (place, step) in self.steps.iter().enumerate() {
            match step {
                Step::Merge(topics) => (cells.iter_mut().filter(|cell| topics.contains(&cell.0)))
                    .for_each(|cell| cell.0 = topics[0]),
                Step::Split(parts, _) => {
                    let count: u32 = cells
                        .extract_if(.., |cell| cell.0 == parts[0])
                        .map(|cell| cell.1)
                        .sum();
                    let (shares, mut sum, mut given) = (shares(place), 0.0, 0);
                    let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
                    for (&part, share) in parts.iter().zip(shares).filter(|_| count > 0) {
                        sum += share;
                        let so_far = (f64::from(count) * (sum / total)).round() as u32;
                        cells.push((part, so_far - std::mem::replace(&mut given, so_far)));
                    }
                }
                Step::Drop(topic, _) => cells.retain(|cell| cell.0 != *topic),
                Step::Move(..) => {}
            }
        }
        cells
    }
}

/// Of equals, the first.
fn best_part(words: &[u32], weights: &HashMap<u32, Vec<f32>>, parts: usize) -> usize {
    let mut listed = Vec::from_iter(
        words
            .iter()
            .copied()
            .filter(|word| weights.contains_key(word)),
    );
    listed.sort_unstable();
    let mut sums = vec![0.0; parts];
    for run in listed.chunk_by(u32::eq) {
        let frequency = 1.0 + libm::logf(run.len() as f32);
        (sums.iter_mut().zip(&weights[&run[0]]))
            .for_each(|(sum, weight)| *sum += frequency * weight);
    }
    (0..parts)
        .rev()
        .max_by(|&a, &b| sums[a].total_cmp(&sums[b]))
        .unwrap_or(0)
}
