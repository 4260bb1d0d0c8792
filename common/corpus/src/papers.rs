//! Writing and reading `papers.parquet`, a row group at a time.

use std::fs::File;
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use parquet::basic::Compression;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::record::reader::RowIter;
use parquet::record::{Field as Cell, Row};
use parquet::schema::types::{Type, TypePtr};
use redian_model::{Error, Result, layout};
use redian_types::Paper;

use crate::columns::{COLUMNS, ColumnChunk, DROPPED, Field, schema};

/// A row group ends at so many rows or bytes of text, which bounds the memory.
const GROUP_ROWS: usize = 16_384;
const GROUP_BYTES: usize = 4 << 20;

type FileWriter = SerializedFileWriter<File>;

/// Writes every column but `dropped`.
pub struct PaperWriter {
    path: PathBuf,
    /// The file is here, or with the thread that compresses the last row group.
    file: Option<FileWriter>,
    compressing: Option<JoinHandle<Result<FileWriter, ParquetError>>>,
    group: Vec<ColumnChunk>,
    rows: usize,
    bytes: usize,
}

impl PaperWriter {
    pub fn create(path: PathBuf) -> Result<Self> {
        let declarations = COLUMNS.iter();
        let declarations =
            declarations.map(|(name, of)| of(&mut Paper::default()).declaration(name));
        let schema = schema(declarations).map_err(unwritable(&path))?;
        Ok(Self {
            file: Some(create(&path, schema)?),
            path,
            compressing: None,
            group: Vec::new(),
            rows: 0,
            bytes: 0,
        })
    }

    pub fn push(&mut self, mut paper: Paper) -> Result<()> {
        self.group.resize_with(COLUMNS.len(), ColumnChunk::default);
        for (chunk, (_, field)) in self.group.iter_mut().zip(COLUMNS) {
            self.bytes += chunk.push(field(&mut paper));
        }
        self.rows += 1;
        if self.rows >= GROUP_ROWS || self.bytes >= GROUP_BYTES {
            self.end_group()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if self.rows > 0 {
            self.end_group()?;
        }
        let file = self.take_file()?;
        file.close().map(drop).map_err(unwritable(&self.path))
    }

    /// Reading records keeps one thread busy, so a second can compress meanwhile.
    fn end_group(&mut self) -> Result<()> {
        let (mut file, chunks) = (self.take_file()?, take(&mut self.group));
        (self.rows, self.bytes) = (0, 0);
        let compress = move || {
            let mut group = file.next_row_group()?;
            (chunks.into_iter()).try_for_each(|chunk| chunk.write(&mut group))?;
            group.close()?;
            Ok(file)
        };
        if rayon::current_num_threads() == 1 {
            self.file = Some(compress().map_err(unwritable(&self.path))?);
        } else {
            let thread = std::thread::Builder::new().spawn(compress);
            self.compressing = Some(thread.map_err(Error::io("write", &self.path))?);
        }
        Ok(())
    }

    fn take_file(&mut self) -> Result<FileWriter> {
        match self.compressing.take() {
            Some(thread) => (thread.join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map_err(unwritable(&self.path)),
            None => (self.file.take())
                .ok_or_else(|| Error::io("write", &self.path)(io::ErrorKind::BrokenPipe.into())),
        }
    }
}

/// The file must be closed before Windows removes its folder.
impl Drop for PaperWriter {
    fn drop(&mut self) {
        let _ = self.compressing.take().map(JoinHandle::join);
    }
}

/// Copies the compressed columns of `from` as they are, and adds `dropped`. `reason` is asked of
/// each row in turn.
pub fn add_reasons(
    from: &Path,
    to: &Path,
    mut reason: impl FnMut() -> Result<String>,
) -> Result<()> {
    let source = File::open(from).map_err(Error::io("read", from))?;
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&source);
    let metadata = metadata.map_err(|error| damaged(from, error))?;
    let dropped = Field::Text(&mut String::new()).declaration(DROPPED);
    let dropped = schema([dropped].into_iter()).map_err(unwritable(to))?;
    let columns = [
        metadata.file_metadata().schema().get_fields(),
        dropped.get_fields(),
    ]
    .concat();
    let schema = Type::group_type_builder(dropped.name()).with_fields(columns);
    let mut file = create(to, Arc::new(schema.build().map_err(unwritable(to))?))?;
    for copied in metadata.row_groups() {
        let mut reasons = ColumnChunk::default();
        for _ in 0..copied.num_rows() {
            reasons.push(Field::Text(&mut reason()?));
        }
        let write = |file: &mut FileWriter| {
            let mut group = file.next_row_group()?;
            for column in copied.columns() {
                let column = ColumnCloseResult {
                    bytes_written: column.compressed_size() as u64,
                    rows_written: copied.num_rows() as u64,
                    metadata: column.clone(),
                    bloom_filter: None,
                    column_index: None,
                    offset_index: None,
                };
                group.append_column(&source, column)?;
            }
            reasons.write(&mut group)?;
            group.close()
        };
        write(&mut file).map_err(unwritable(to))?;
    }
    file.close().map(drop).map_err(unwritable(to))
}

/// Each paper, with the reason that it was dropped. Columns that are not wanted stay empty.
pub fn read(
    path: PathBuf,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<impl Iterator<Item = Result<(Paper, String)>> + use<>> {
    let file = File::open(&path).map_err(Error::io("read", &path))?;
    let reader = SerializedFileReader::new(file).map_err(|error| damaged(&path, error))?;
    let all = reader.metadata().file_metadata().schema();
    let mut columns = all.get_fields().to_vec();
    columns.retain(|column| column.name() == DROPPED || is_wanted(column.name()));
    let wanted = Type::group_type_builder(all.name())
        .with_fields(columns)
        .build();
    let rows =
        wanted.and_then(|wanted| RowIter::from_file_into(Box::new(reader)).project(Some(wanted)));
    // The reader holds a batch of rows, and a row may be large.
    let rows = rows
        .map_err(|error| damaged(&path, error))?
        .with_batch_size(64);
    Ok(rows.map(move |row| {
        let row = row.map_err(|error| damaged(&path, error))?;
        paper(row).ok_or_else(|| damaged(&path, "a column holds values of another type"))
    }))
}

fn paper(row: Row) -> Option<(Paper, String)> {
    let (mut paper, mut reason) = (Paper::default(), String::new());
    for (name, cell) in row.into_columns() {
        set(&mut paper, &mut reason, &name, cell)?;
    }
    Some((paper, reason))
}

fn set(paper: &mut Paper, reason: &mut String, name: &str, cell: Cell) -> Option<()> {
    match COLUMNS.iter().find(|column| column.0 == name) {
        Some((_, field)) => field(paper).set(cell),
        None if name == DROPPED => Field::Text(reason).set(cell),
        // A later release wrote it.
        None => Some(()),
    }
}

/// Snappy is the one codec that every reader has. Dictionaries and statistics only cost time here.
fn create(path: &Path, schema: TypePtr) -> Result<FileWriter> {
    let properties = WriterProperties::builder()
        .set_created_by(layout::PROGRAM.into())
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    let file = File::create(path).map_err(Error::io("write", path))?;
    FileWriter::new(file, schema, Arc::new(properties.build())).map_err(unwritable(path))
}

/// Keeps the kind of an I/O error, by which a full disk is told.
fn unwritable(path: &Path) -> impl FnOnce(ParquetError) -> Error {
    move |error| {
        Error::io("write", path)(match error {
            ParquetError::External(cause) => {
                cause.downcast().map_or_else(io::Error::other, |io| *io)
            }
            other => io::Error::other(other),
        })
    }
}

pub fn damaged(path: &Path, reason: impl ToString) -> Error {
    Error::DamagedCorpus {
        path: path.to_owned(),
        reason: reason.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_fewer_columns_and_an_unknown_one_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("papers.parquet");
        let declarations =
            ["novelty", "title"].map(|name| format!("required binary {name} (STRING);"));
        let mut file = create(&path, schema(declarations.into_iter()).unwrap()).unwrap();
        let mut group = file.next_row_group().unwrap();
        for text in ["high", "热点"] {
            let mut chunk = ColumnChunk::default();
            chunk.push(Field::Text(&mut text.into()));
            chunk.write(&mut group).unwrap();
        }
        group.close().unwrap();
        file.close().unwrap();

        let mut expected = Paper::default();
        expected.record.title = "热点".into();
        let rows = Vec::from_iter(read(path, &|_| true).unwrap().map(Result::unwrap));
        assert_eq!(rows, [(expected, String::new())]);
    }
}
