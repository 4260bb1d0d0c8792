//! Parquet, a row at a time, and of its columns only those that are used.

use std::fs::File;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType};
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};
use parquet::record::{Field, Row};
use parquet::schema::types::Type;
use serde_json::{Map, Value};

use super::parquet_depth::schema_depth;
use super::table::Header;
use super::{Format, object};
use crate::collector::{Collector, Place};
use crate::error::{Step, Stop, guarded};
use crate::fields;
use crate::inputs::InputFile;
use crate::limits::{check_expansion, check_nesting};
use crate::source::Source;
use crate::values::year_of_day;

/// With the first byte of a page header, since text may start with the gene PAR1.
pub(super) const MARK: &[u8] = b"PAR1\x15";

pub(super) fn read(file: &InputFile, source: Source, out: &mut Collector) -> Step {
    // The index is at the end, so a stream has to be held whole.
    let (size, reader) = if source.is_plain_file {
        open(File::open(&file.path)?)
    } else {
        open(Bytes::from(source.into_memory()?))
    }?;
    let groups = reader.metadata().row_groups().iter();
    let mut chunks = groups.clone().flat_map(|group| group.columns());
    if chunks.any(|chunk| {
        matches!(
            chunk.compression(),
            Compression::BROTLI(_) | Compression::LZO
        )
    }) {
        let reason =
            "Parquet compressed by Brotli or LZO is not read; write it with snappy or zstd";
        return Err(Stop::Unusable(reason.into()));
    }
    let unpacked = groups.fold(0u64, |sum, group| {
        sum.saturating_add(group.total_byte_size().unsigned_abs())
            .saturating_add(group.num_rows().unsigned_abs())
    });
    check_expansion(size, unpacked)?;
    out.set_format(Format::general("Parquet"), None);
    out.set_packed_size(size);
    let used = used_columns(reader.metadata().file_metadata().schema(), out)?;
    let is_uuid = |column: &&Arc<Type>| {
        matches!(
            column.get_basic_info().logical_type_ref(),
            Some(LogicalType::Uuid)
        )
    };
    let uuids = Vec::from_iter(
        used.get_fields()
            .iter()
            .filter(is_uuid)
            .map(|column| column.name().to_owned()),
    );
    let mut rows = guarded(|| reader.get_row_iter(Some(used))).map_err(Stop::damage)?;
    let mut number = 0;
    while let Some(row) = guarded(|| rows.next().transpose()).map_err(Stop::damage)? {
        number += 1;
        out.record(
            Place::Numbered {
                number,
                line: number,
            },
            object::build(object(row, &uuids), out.columns),
        )?;
    }
    Ok(())
}

/// The file's size and its reader.
fn open(file: impl ChunkReader + 'static) -> Step<(u64, Box<dyn FileReader>)> {
    let damaged = |cause: &str| {
        Stop::Unusable(format!(
            "a Parquet file that is cut off or damaged ({cause}); write it again"
        ))
    };
    let depth = schema_depth(&file).ok_or_else(|| damaged("its schema cannot be read"))?;
    check_nesting(depth, 1)?;
    let size = file.len();
    let reader = guarded(|| SerializedFileReader::new(file)).map_err(|cause| damaged(&cause))?;
    Ok((size, Box::new(reader)))
}

fn used_columns(schema: &Type, out: &mut Collector) -> Step<Type> {
    let columns = if schema.is_group() {
        schema.get_fields()
    } else {
        &[]
    };
    let names: Vec<String> = columns
        .iter()
        .map(|column| column.name().to_owned())
        .collect();
    let leads_to_choice = |name: &str| {
        out.columns
            .dotted()
            .any(|path| path.split('.').next() == Some(name))
    };
    let header = Header::new(&names, out.columns);
    if !header.has_text() && !names.iter().any(|name| leads_to_choice(name)) {
        return Err(Stop::Unusable(fields::no_text_column(&names)));
    }
    out.columns.note_header(&names);
    let is_used = |&place: &usize| header.reads(place) || leads_to_choice(&names[place]);
    let used = (0..columns.len())
        .filter(is_used)
        .map(|place| columns[place].clone())
        .collect();
    if out.columns.dotted().next().is_none() {
        header.announce(1, out)?;
    }
    guarded(|| {
        Type::group_type_builder(schema.name())
            .with_fields(used)
            .build()
    })
    .map_err(Stop::damage)
}

fn object(row: Row, uuids: &[String]) -> Map<String, Value> {
    let entry = |(name, field)| match field {
        Field::Bytes(bytes) if uuids.contains(&name) => (name, uuid(bytes.data()).into()),
        field => (name, value(field)),
    };
    row.into_columns().into_iter().map(entry).collect()
}

fn uuid(bytes: &[u8]) -> String {
    let digits = |(place, byte)| match place {
        4 | 6 | 8 | 10 => format!("-{byte:02x}"),
        _ => format!("{byte:02x}"),
    };
    bytes.iter().enumerate().map(digits).collect()
}

/// As text, 12.000 could be twelve thousand.
fn decimal(text: &str) -> Value {
    match text.trim_end_matches('0').strip_suffix('.') {
        Some("") => 0.into(),
        Some(whole) => whole.into(),
        None if text.contains('.') => text.parse::<f64>().ok().into(),
        None => text.into(),
    }
}

fn value(field: Field) -> Value {
    const MILLISECONDS_A_DAY: i64 = 86_400_000;
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.into(),
        Field::Bytes(bytes) => String::from_utf8_lossy(bytes.data()).into(),
        Field::Float(number) => number.into(),
        Field::Double(number) => number.into(),
        // Of a date, only the year is ever used.
        Field::Date(day) => year_of_day(day.into()).into(),
        Field::TimestampMillis(time) => year_of_day(time.div_euclid(MILLISECONDS_A_DAY)).into(),
        Field::TimestampMicros(time) => {
            year_of_day(time.div_euclid(1000 * MILLISECONDS_A_DAY)).into()
        }
        Field::Group(row) => object(row, &[]).into(),
        Field::ListInternal(list) => list.elements().iter().cloned().map(value).collect(),
        Field::MapInternal(map) => {
            let entry = |(key, item): &(Field, Field)| {
                (object::text(value(key.clone())), value(item.clone()))
            };
            map.entries().iter().map(entry).collect()
        }
        Field::Decimal(_) => decimal(&field.to_string()),
        Field::TimeMillis(_) | Field::TimeMicros(_) => Value::Null,
        scalar => scalar.to_string().into(),
    }
}
