//! The columns of `papers.parquet`. They are found by name, and one that a file lacks reads as
//! empty. So a new field of a paper is one more line in [`COLUMNS`].

use std::fs::File;
use std::mem::take;
use std::sync::Arc;

use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::errors::Result;
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::record::Field as Cell;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::TypePtr;
use redian_types::Paper;

pub enum Field<'a> {
    Text(&'a mut String),
    OptionalText(&'a mut Option<String>),
    List(&'a mut Vec<String>),
    Year(&'a mut Option<i32>),
    Count(&'a mut Option<u32>),
}

pub type Column = (&'static str, fn(&mut Paper) -> Field);

/// The fields of `redian records`, in its order.
pub const COLUMNS: &[Column] = &[
    ("id", |paper| Field::Text(&mut paper.record.id)),
    ("title", |paper| Field::Text(&mut paper.record.title)),
    ("abstract", |paper| {
        Field::Text(&mut paper.record.r#abstract)
    }),
    ("text", |paper| Field::Text(&mut paper.record.text)),
    ("keywords", |paper| Field::List(&mut paper.record.keywords)),
    ("year", |paper| Field::Year(&mut paper.record.year)),
    ("label", |paper| {
        Field::OptionalText(&mut paper.record.label)
    }),
    ("citations", |paper| {
        Field::Count(&mut paper.record.citations)
    }),
    ("downloads", |paper| {
        Field::Count(&mut paper.record.downloads)
    }),
    ("doi", |paper| Field::OptionalText(&mut paper.record.doi)),
    ("source", |paper| Field::Text(&mut paper.record.source)),
    ("authors", |paper| Field::List(&mut paper.details.authors)),
    ("institutions", |paper| {
        Field::List(&mut paper.details.institutions)
    }),
    ("countries", |paper| {
        Field::List(&mut paper.details.countries)
    }),
    ("references", |paper| {
        Field::List(&mut paper.details.references)
    }),
    ("venue", |paper| {
        Field::OptionalText(&mut paper.details.venue)
    }),
    ("type", |paper| {
        Field::OptionalText(&mut paper.details.r#type)
    }),
    ("database", |paper| {
        Field::OptionalText(&mut paper.details.database)
    }),
    ("keyword_source", |paper| {
        Field::OptionalText(&mut paper.details.keyword_source)
    }),
    ("translations", |paper| {
        Field::List(&mut paper.details.translations)
    }),
];

/// The last column: why the paper was not modelled, or nothing.
pub const DROPPED: &str = "dropped";

pub fn schema(declarations: impl Iterator<Item = String>) -> Result<TypePtr> {
    let declarations = String::from_iter(declarations);
    parse_message_type(&format!("message papers {{ {declarations} }}")).map(Arc::new)
}

impl Field<'_> {
    /// In Parquet's schema language.
    pub fn declaration(&self, name: &str) -> String {
        match self {
            Self::Text(_) => format!("required binary {name} (STRING);"),
            Self::OptionalText(_) => format!("optional binary {name} (STRING);"),
            Self::List(_) => format!(
                "required group {name} (LIST) {{ repeated group list {{ required binary element (STRING); }} }}"
            ),
            Self::Year(_) | Self::Count(_) => format!("optional int64 {name};"),
        }
    }

    /// None if the cell does not fit the field.
    pub fn set(self, cell: Cell) -> Option<()> {
        let text = |cell: &Cell| match cell {
            Cell::Str(text) => Some(text.clone()),
            _ => None,
        };
        match (self, cell) {
            (_, Cell::Null) => {}
            (Self::Text(field), Cell::Str(text)) => *field = text,
            (Self::OptionalText(field), Cell::Str(text)) => *field = Some(text),
            (Self::List(field), Cell::ListInternal(list)) => {
                *field = list.elements().iter().map(text).collect::<Option<_>>()?;
            }
            (Self::Year(field), Cell::Long(year)) => *field = Some(year.try_into().ok()?),
            (Self::Count(field), Cell::Long(count)) => *field = Some(count.try_into().ok()?),
            _ => return None,
        }
        Some(())
    }
}

/// One column of a row group, as Parquet takes it: the values, and levels that say where they lie.
#[derive(Default)]
pub struct ColumnChunk {
    texts: Vec<ByteArray>,
    numbers: Vec<i64>,
    is_numeric: bool,
    /// 1 where there is a value.
    definitions: Vec<i16>,
    /// 1 where a list goes on.
    repetitions: Vec<i16>,
}

impl ColumnChunk {
    /// Moves a field's value in, and returns its bytes of text.
    pub fn push(&mut self, field: Field) -> usize {
        let before = self.texts.len();
        let bytes = |text: String| ByteArray::from(text.into_bytes());
        match field {
            Field::Text(text) => self.texts.push(bytes(take(text))),
            Field::OptionalText(text) => {
                self.definitions.push(text.is_some().into());
                self.texts.extend(text.take().map(bytes));
            }
            Field::List(items) => {
                for place in 0..items.len().max(1) {
                    self.definitions.push((!items.is_empty()).into());
                    self.repetitions.push((place > 0).into());
                }
                self.texts.extend(items.drain(..).map(bytes));
            }
            Field::Year(year) => self.push_number(year.map(Into::into)),
            Field::Count(count) => self.push_number(count.map(Into::into)),
        }
        self.texts[before..].iter().map(ByteArray::len).sum()
    }

    fn push_number(&mut self, number: Option<i64>) {
        self.is_numeric = true;
        self.definitions.push(number.is_some().into());
        self.numbers.extend(number);
    }

    /// As the group's next column.
    pub fn write(self, group: &mut SerializedRowGroupWriter<File>) -> Result<()> {
        let [definitions, repetitions] = [&self.definitions, &self.repetitions]
            .map(|levels| Some(levels.as_slice()).filter(|levels| !levels.is_empty()));
        let mut column = group.next_column()?.expect("the schema has the column");
        match self.is_numeric {
            true => {
                (column.typed::<Int64Type>()).write_batch(&self.numbers, definitions, repetitions)
            }
            false => {
                (column.typed::<ByteArrayType>()).write_batch(&self.texts, definitions, repetitions)
            }
        }?;
        column.close()
    }
}
