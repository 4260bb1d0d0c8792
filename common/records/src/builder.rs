//! Builds a record from its fields, in whatever order a reader finds them.

use std::mem::take;

use crate::details::DetailValues;
use crate::error::quoted;
use crate::fields::{CHOSEN, Field, Slot};
use crate::{Details, Paper, Record, clean, keywords, values};

/// Keywords of this rank or a higher one are a database's index terms.
const INDEX_TERMS_RANK: u8 = 3;

#[derive(Default)]
pub(crate) struct RecordBuilder {
    record: Record,
    pub details: DetailValues,
    /// For each field, the rank of the value that it holds.
    ranks: [Option<u8>; Field::COUNT],
    /// The keywords came as a list, so commas and slashes do not separate them.
    pub keywords_are_listed: bool,
    /// Warnings about values that were guessed at.
    guesses: Vec<(Field, String)>,
    /// Warnings about values that were not understood.
    failures: Vec<(Field, String)>,
}

impl RecordBuilder {
    pub fn set(&mut self, slot: Slot, value: String) {
        let held = self.ranks[slot.field as usize];
        let adds = matches!(slot.field, Field::Abstract | Field::Text | Field::Keywords)
            || slot.field.is_list()
            || slot.field == Field::Type
            || (slot.field == Field::Title && slot.rank == CHOSEN);
        let replaces = held.is_none_or(|held| slot.rank < held);
        if !(replaces || (adds && held == Some(slot.rank))) {
            if matches!(slot.field, Field::Title | Field::Keywords) {
                self.pass_over(value);
            }
            return;
        }
        // A column that the user chose holds its field even where it is empty.
        if value.trim_start().is_empty() && slot.rank != CHOSEN {
            return;
        }
        let replaced = match slot.field {
            _ if !replaces || held.is_none() => Vec::new(),
            Field::Title => vec![take(&mut self.record.title)],
            Field::Keywords => take(&mut self.record.keywords),
            _ => Vec::new(),
        };
        replaced.into_iter().for_each(|it| self.pass_over(it));
        if self.store(slot, value, replaces) {
            self.ranks[slot.field as usize] = Some(slot.rank);
        }
    }

    /// A title or keywords that gave way to others may be their translation.
    fn pass_over(&mut self, value: String) {
        self.details
            .store(Field::Translations.rank(1), value, false);
    }

    /// Returns whether the value was of use.
    fn store(&mut self, slot: Slot, value: String, replaces: bool) -> bool {
        let record = &mut self.record;
        let put = |text: &mut String, value: String| {
            if replaces {
                *text = value;
            } else {
                text.push('\n');
                text.push_str(&value);
            }
        };
        match slot.field {
            Field::Id => record.id = clean::one_line(value),
            Field::Title => put(&mut record.title, value),
            Field::Abstract => put(&mut record.r#abstract, value),
            Field::Text => put(&mut record.text, value),
            Field::Keywords => record.keywords.push(value),
            Field::Label => {
                record.label = Some(clean::one_line(value)).filter(|label| !label.is_empty())
            }
            Field::Year | Field::Citations | Field::Downloads | Field::Doi => {
                return self.parse(slot, &value);
            }
            Field::Translations => return self.details.store(slot, value, false),
            _ => return self.details.store(slot, value, replaces),
        }
        true
    }

    fn parse(&mut self, slot: Slot, value: &str) -> bool {
        fn keep<T>(field: &mut Option<T>, parsed: Option<T>, chosen: bool) -> bool {
            let found = parsed.is_some();
            if found || chosen {
                *field = parsed;
            }
            found
        }
        let (field, chosen, record) = (slot.field, slot.rank == CHOSEN, &mut self.record);
        let found = match field {
            Field::Year => {
                let year = values::year(value).or_else(|| {
                    let year = values::two_digit_year(value)?;
                    let warning = format!(
                        "{} has a year of two digits and is read as {year}; write years in full",
                        quoted(value)
                    );
                    self.guesses.push((field, warning));
                    Some(year)
                });
                keep(&mut record.year, year, chosen)
            }
            Field::Citations => keep(&mut record.citations, values::count(value), chosen),
            Field::Downloads => keep(&mut record.downloads, values::count(value), chosen),
            _ => keep(&mut record.doi, values::doi(value), chosen),
        };
        // Databases keep other things under their DOI tags and their lesser date tags.
        if !found && field != Field::Doi && slot.rank <= 2 && !clean::is_placeholder(value) {
            let warning = format!(
                "{} is not understood as {} and is left empty",
                quoted(value),
                field.name()
            );
            self.failures.push((field, warning));
        }
        found || chosen
    }

    pub fn year(&self) -> Option<i32> {
        self.record.year
    }

    pub fn has(&self, field: Field) -> bool {
        self.ranks[field as usize].is_some()
    }

    /// Whether the id is the user's own, as opposed to a database's number.
    pub fn has_own_id(&self) -> bool {
        self.ranks[Field::Id as usize].is_some_and(|rank| rank <= 2)
    }

    /// The paper, still without a source, and the warnings about its values. `format` is the file's.
    pub fn finish(self, verbatim: bool, format: &str) -> (Paper, Vec<(Field, String)>) {
        let Self {
            mut record,
            details,
            ranks,
            keywords_are_listed,
            guesses: mut warnings,
            failures,
        } = self;
        // A value that could not be read does not matter if another column stood in for it.
        let matters = |field: Field| ranks[field as usize].is_none_or(|rank| rank == CHOSEN);
        warnings.extend(failures.into_iter().filter(|(field, _)| matters(*field)));
        let mut cells = take(&mut record.keywords);
        if !verbatim {
            record.title = clean::title(record.title);
            record.r#abstract = clean::r#abstract(record.r#abstract);
            record.text = clean::prose(record.text);
            cells = cells
                .into_iter()
                .filter(|cell| !clean::is_placeholder(cell))
                .map(clean::strip_markup)
                .collect();
        }
        let listed = keywords_are_listed || cells.len() > 1;
        let split = if listed {
            keywords::split_at_semicolons
        } else {
            keywords::split
        };
        let parts = cells.iter().flat_map(|cell| split(cell));
        record.keywords = parts
            .map(|part| clean::one_line(part.into()))
            .filter(|part| !part.is_empty())
            .collect();
        let mut details = details.finish(&record.id, &record.title, format);
        if !record.keywords.is_empty() && ranks[Field::Keywords as usize] >= Some(INDEX_TERMS_RANK)
        {
            details.keyword_source = Some(Details::INDEX_TERMS.into());
        }
        (Paper::new(record, details), warnings)
    }
}
