//! Reading the source and the target of a transfer.

use std::ops::Range;

use redian_job::input::for_each_record;
use redian_job::{Control, Error, Event, Result, Stage, listed};
use redian_records::Record;

use crate::TransferOptions;
use crate::features::Row;
use crate::labels::find;
use crate::texts::{Labelled, Tally, announce, named};

/// The source's texts, the target's labelled ones and its others, in one list.
pub(crate) struct Corpus {
    pub records: Vec<Record>,
    pub labels: Vec<String>,
    /// For the records of the first two parts.
    pub classes: Vec<usize>,
    pub parts: [Range<usize>; 3],
}

pub(crate) fn read(options: &TransferOptions, control: &Control) -> Result<Corpus> {
    control.emit(Event::Stage(Stage::Read));
    let mut read_options = options.vocabulary.read_options(&options.input);
    let labelled = |inputs| Labelled::read(inputs, &read_options, &Default::default(), control);
    let Labelled {
        mut records,
        labels,
        mut classes,
    } = labelled(&options.source)?.need_two_classes(&options.source)?;
    let source = records.len();
    if !options.labelled.is_empty() {
        let target = labelled(&options.labelled)?;
        let in_source = match_labels(&labels, &target.labels, options, control)?;
        classes.extend(target.classes.iter().map(|&class| in_source[class]));
        records.extend(target.records);
    }

    let names_label = |pair: &String| {
        (pair.split_once('=')).is_some_and(|(field, _)| field.trim().eq_ignore_ascii_case("label"))
    };
    read_options.columns.retain(|pair| !names_label(pair));
    let summary = for_each_record(&options.target, &read_options, control, |mut record| {
        record.label = None;
        records.push(record);
        Ok(())
    })?;
    announce(&summary, control);
    Ok(Corpus {
        parts: [
            0..source,
            source..classes.len(),
            classes.len()..records.len(),
        ],
        records,
        labels,
        classes,
    })
}

/// The place of each of the target's labels among the source's.
fn match_labels(
    source: &[String],
    target: &[String],
    options: &TransferOptions,
    control: &Control,
) -> Result<Vec<usize>> {
    let lacking = |these: &[String], those: &[String]| {
        let is_lacking = |label: &&String| find(those, label).is_none();
        Some(listed(these.iter().filter(is_lacking))).filter(|list| !list.is_empty())
    };
    let (source_name, target_name) = (named(&options.source), named(&options.labelled));
    if let Some(foreign) = lacking(target, source) {
        return Err(Error::Failed(format!(
            "the source and the target have different labels: {target_name} has {foreign}, and \
             {source_name} only {}; give both the same labels",
            listed(source)
        )));
    }
    if let Some(missing) = lacking(source, target) {
        control.emit(Event::Warning(format!(
            "{target_name} has no text of the source's {missing}, which the target is still taken \
             to have; label some, or take out of the source what the target lacks"
        )));
    }
    Ok(target.iter().filter_map(|it| find(source, it)).collect())
}

/// For each part of the corpus, the places of its texts that have a word.
pub(crate) fn with_words(
    corpus: &Corpus,
    rows: &[Row],
    options: &TransferOptions,
    control: &Control,
) -> Result<[Vec<usize>; 3]> {
    let mut wordless = Tally::default();
    let places = corpus.parts.clone().map(|part| {
        let (empty, full): (Vec<_>, Vec<_>) = part.partition(|&place| rows[place].is_empty());
        for place in empty {
            wordless.add(&corpus.records[place]);
        }
        full
    });
    let [source, _, target] = &places;
    let class = |place: usize| corpus.classes[place];
    let lacking = if source.iter().all(|&place| class(place) == class(source[0])) {
        format!("fewer than two classes in {} have", named(&options.source))
    } else if target.is_empty() {
        format!("no text in {} has", named(&options.target))
    } else {
        wordless.warn("without a word are left out", control);
        return Ok(places);
    };
    Err(Error::Failed(format!(
        "{lacking} a word left after filtering; check the texts with `redian tokens`, or lower --min-df"
    )))
}
