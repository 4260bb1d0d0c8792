//! `export`: the model as NumPy files, written a row at a time.

use std::io::{self, Write};
use std::path::Path;

use redian_analysis::RunView;
use redian_job::files::{Followed, write_file};
use redian_job::{Control, Error, Event, Result, Stage};
use redian_model::StagedRun;

const WORDS: &str = "vocabulary.txt";
const IDS: &str = "ids.txt";
const TOPIC_WORDS: &str = "topic_words.npy";
const DOC_TOPICS: &str = "doc_topics.npy";
const ALPHA: &str = "alpha.npy";

/// Writes five files in `out`, which may hold others, or four for an embedded topic model, which has
/// no α. Only an earlier export's are replaced.
pub fn export(run: &Path, out: &Path, control: &Control) -> Result<()> {
    let view = RunView::open(run)?;
    let saved = view.model();
    let (model, words) = (&saved.fitted().model, saved.fitted().pipeline.words());
    let (topics, documents) = (view.revision().width() as u64, saved.document_count());
    check_replaceable(out)?;
    let staged = StagedRun::amend(out)?;
    control.emit(Event::Stage(Stage::Export));
    let progress = Followed::new(control, 2 * view.document_blocks() + topics);
    let rows = || {
        let blocks = progress.steps(saved.documents()?);
        Ok::<_, Error>(
            blocks.flat_map(|block| match block.and_then(|block| Ok(block()?)) {
                Ok(rows) => rows.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }),
        )
    };

    let lines = |name, lines: &mut dyn Iterator<Item = Result<String>>| {
        write_file(&staged, name, |file| {
            for line in lines {
                writeln!(file, "{}", line?.replace(breaks_a_line, " ")).map_err(Error::Output)?;
            }
            Ok(())
        })
    };
    lines(WORDS, &mut words.iter().cloned().map(Ok))?;
    lines(IDS, &mut rows()?.map(|row| Ok(row?.id)))?;

    let array = |name, shape: &[u64], rows: &mut dyn Iterator<Item = Result<Vec<f64>>>| {
        write_file(&staged, name, |file| {
            file.write_all(&npy_header(shape)).map_err(Error::Output)?;
            for row in rows {
                write_floats(file, &row?).map_err(Error::Output)?;
            }
            Ok(())
        })
    };
    let has_alpha = saved.fitted().model_kind().has_priors();
    if has_alpha {
        array(
            ALPHA,
            &[topics],
            &mut [Ok(view.by_number(model.alpha().to_vec()))].into_iter(),
        )?;
    }
    // A number that an edit has vacated keeps its row and its column.
    let uniform = || vec![1.0 / words.len() as f64; words.len()];
    let phi = (0..topics as usize).map(|number| {
        Ok(view
            .revision()
            .topic(number)
            .map_or_else(uniform, |it| model.word_probabilities(it)))
    });
    array(
        TOPIC_WORDS,
        &[topics, words.len() as u64],
        &mut progress.steps(phi),
    )?;
    let mut theta = rows()?.map(|row| Ok(view.by_number(model.topic_weights(&row?.topics))));
    array(DOC_TOPICS, &[documents, topics], &mut theta)?;
    staged.commit()?;
    // Another model's would pass for this one's.
    let stale = out.join(ALPHA);
    if !has_alpha && stale.exists() {
        std::fs::remove_file(&stale).map_err(Error::io("remove", &stale))?;
    }
    Ok(())
}

fn check_replaceable(out: &Path) -> Result<()> {
    let exists = |name: &&str| out.join(name).exists();
    let has_all = |names: &[&str]| names.iter().all(exists);
    let is_export =
        has_all(&[TOPIC_WORDS, ALPHA]) || has_all(&[WORDS, IDS, TOPIC_WORDS, DOC_TOPICS]);
    match [WORDS, IDS, TOPIC_WORDS, DOC_TOPICS, ALPHA]
        .into_iter()
        .find(exists)
    {
        Some(name) if !is_export => Err(Error::Failed(format!(
            "{} would be overwritten, and is not from an earlier export; name another folder with --out",
            out.join(name).display()
        ))),
        _ => Ok(()),
    }
}

/// Python's `splitlines` breaks at more than line feeds.
fn breaks_a_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Version 1.0 of the `.npy` format, for little-endian doubles in row order.
fn npy_header(shape: &[u64]) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    // With the ten bytes before it, a multiple of 64, and room for any two lengths.
    const LENGTH: u16 = 118;
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let description = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape})}}");
    let padded = format!("{description:<0$}\n", usize::from(LENGTH) - 1);
    [MAGIC, &LENGTH.to_le_bytes(), padded.as_bytes()].concat()
}

fn write_floats(file: &mut impl Write, values: &[f64]) -> io::Result<()> {
    let bytes: Vec<[u8; 8]> = values.iter().map(|value| value.to_le_bytes()).collect();
    file.write_all(bytes.as_flattened())
}
