//! Reading texts and their labels.

use std::collections::HashMap;
use std::path::PathBuf;

use redian_job::input::for_each_record;
use redian_job::{Control, Error, Event, Result};
use redian_model::classifier::MAX_CLASSES;
use redian_records::{ReadOptions, Record, Summary};

use crate::PassageOptions;
use crate::labels::{Spellings, key};
use crate::passages::Splitter;

/// Texts that all have a label.
#[derive(Default)]
pub(crate) struct Labelled {
    pub records: Vec<Record>,
    /// In sorted order.
    pub labels: Vec<String>,
    /// By record: its label's place.
    pub classes: Vec<usize>,
}

impl Labelled {
    /// Leaves out texts without a label, and says so.
    pub fn read(
        inputs: &[PathBuf],
        options: &ReadOptions,
        passages: &PassageOptions,
        control: &Control,
    ) -> Result<Self> {
        let (mut records, mut spellings) = (Vec::new(), Spellings::default());
        let mut unlabelled = Tally::default();
        let mut keep = |record: Record| {
            let Some(label) = &record.label else {
                unlabelled.add(&record);
                return Ok(());
            };
            check_class_count(spellings.add(label), &record)?;
            records.push(record);
            Ok(())
        };
        let mut splitter = Splitter::new(passages);
        let summary = for_each_record(inputs, options, control, |record| match &mut splitter {
            Some(splitter) => splitter.push(record).into_iter().try_for_each(&mut keep),
            None => keep(record),
        })?;
        (splitter.iter_mut().flat_map(Splitter::finish)).try_for_each(keep)?;
        announce(&summary, control);
        check_labelled(records.len() as u64, &unlabelled, inputs, control)?;

        let labels = spellings.settle(control);
        let places: HashMap<String, usize> = labels.iter().map(|it| key(it)).zip(0..).collect();
        let class = |record: &Record| Some(places[&key(record.label.as_ref()?)]);
        Ok(Self {
            classes: records.iter().filter_map(class).collect(),
            records,
            labels,
        })
    }

    pub fn need_two_classes(self, inputs: &[PathBuf]) -> Result<Self> {
        match &self.labels[..] {
            [only] => Err(Error::Failed(format!(
                "every text in {} has the label “{only}”, and a classifier needs at least two \
                 classes; add texts of another class",
                named(inputs)
            ))),
            _ => Ok(self),
        }
    }

    /// By class.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.labels.len()];
        self.classes.iter().for_each(|&class| sizes[class] += 1);
        sizes
    }
}

/// The places of the texts to train on: those of which something is known. Warns of the others.
pub(crate) fn with_words<T>(
    texts: &[Vec<T>],
    records: &[Record],
    classes: &[usize],
    control: &Control,
) -> Result<Vec<usize>> {
    let (empty, full): (Vec<_>, Vec<_>) = (0..texts.len()).partition(|&at| texts[at].is_empty());
    if full.iter().all(|&place| classes[place] == classes[full[0]]) {
        return Err(Error::Failed(
            "fewer than two classes have a text with a known word; check the texts with \
             `redian tokens`, lower --min-df, or take --features-from a run on similar texts"
                .into(),
        ));
    }
    let mut wordless = Tally::default();
    empty
        .into_iter()
        .for_each(|place| wordless.add(&records[place]));
    wordless.warn("without a known word are left out", control);
    Ok(full)
}

/// Counts the texts that have some problem, and remembers the first.
#[derive(Default)]
pub(crate) struct Tally {
    count: u64,
    first: String,
}

impl Tally {
    pub fn add(&mut self, record: &Record) {
        if self.count == 0 {
            self.first.clone_from(&record.id);
        }
        self.count += 1;
    }

    /// In the warning, `trouble` comes after the word "texts".
    pub fn warn(&self, trouble: &str, control: &Control) {
        if self.count > 0 {
            let Self { count, first } = self;
            let others = match count - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            control.emit(Event::Warning(format!("texts {trouble}: {first}{others}")));
        }
    }
}

pub(crate) fn check_labelled(
    labelled: u64,
    unlabelled: &Tally,
    inputs: &[PathBuf],
    control: &Control,
) -> Result<()> {
    if labelled == 0 {
        return Err(Error::Failed(format!(
            "no text in {} has a label; give each a `label` field or column, name another column \
             with --column label=HEADER, or put each class's files in a subfolder of its own",
            named(inputs)
        )));
    }
    unlabelled.warn("without a label are left out", control);
    Ok(())
}

/// `record` is the one that brought the classes to this count.
pub(crate) fn check_class_count(classes: usize, record: &Record) -> Result<()> {
    if classes <= MAX_CLASSES {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "{}: there are more than {MAX_CLASSES} different labels, which is the limit; merge some, \
         or name the right column with --column label=HEADER",
        record.source
    )))
}

/// What `mine` adds, on duplicates, years and abstracts, does not bear on a classifier.
pub(crate) fn announce(summary: &Summary, control: &Control) {
    let [files, records, more] = ["file", "record", "more record"].map(|noun| {
        move |count: u64| format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
    });
    let all_files = files(summary.kinds.values().map(|counts| counts.0).sum());
    let mut text = format!("Read {} from {all_files}", records(summary.records));
    for (kind, counts) in &summary.kinds {
        text += &format!("\n  {kind}: {}, {}", files(counts.0), records(counts.1));
    }
    if summary.passed_over > 0 {
        text += &format!("\n  Passed over: {}", files(summary.passed_over));
    }
    if summary.dropped > 0 {
        text += &format!("\n  Broken or empty: {}", more(summary.dropped));
    }
    control.emit(Event::Summary(text));
}

pub(crate) fn named(inputs: &[PathBuf]) -> String {
    match inputs {
        [only] if only.as_os_str() != "-" => only.display().to_string(),
        [first, _, ..] => format!("{} and the other inputs", first.display()),
        _ => "the input".to_owned(),
    }
}
