//! `--embeddings`: word vectors from the corpus, or from a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use redian_job::{Control, Error, Event, Result, Stage, listed};
use redian_neural::{Stopped, Vectors, Word2Vec, vector_file};

/// A file that has vectors for a smaller share of the tokens is refused.
const LEAST_COVERAGE: f64 = 0.25;
/// Below this, it is warned of.
const GOOD_COVERAGE: f64 = 0.75;
const BUFFER_BYTES: usize = 1 << 16;

pub fn learn(texts: &[Vec<u32>], words: usize, seed: u64, control: &Control) -> Result<Vectors> {
    control.emit(Event::Stage(Stage::Word2Vec));
    let word2vec = Word2Vec::new(texts.iter().map(Vec::len).sum(), seed);
    let mut observer = |done, total| follow(done, Some(total), control);
    (word2vec.train(texts, words, &mut observer)).map_err(|Stopped| Error::Cancelled)
}

/// The vectors of `words`, which must cover enough of `texts`.
pub fn read(
    path: &Path,
    texts: &[Vec<u32>],
    words: &[String],
    control: &Control,
) -> Result<Vectors> {
    control.emit(Event::Stage(Stage::Embeddings));
    let mut file = open(path).map_err(Error::io("read", path))?;
    let mut observer = |done, total| follow(done, total, control);
    let vectors =
        vector_file::read(&mut file, words, &mut observer).map_err(|error| match error {
            vector_file::Error::Io(cause) => Error::io("read", path)(cause),
            vector_file::Error::Stopped => Error::Cancelled,
            wrong => Error::Failed(format!("{}, {wrong}", path.display())),
        })?;

    let has: Vec<bool> = (0..words.len()).map(|word| vectors.has(word)).collect();
    let covered = texts
        .iter()
        .flatten()
        .filter(|&&word| has[word as usize])
        .count();
    let share = covered as f64 / texts.iter().map(Vec::len).sum::<usize>() as f64;
    let coverage = format!(
        "{} has vectors for {} of the {} words, which make {:.1}% of the tokens",
        path.display(),
        has.iter().filter(|&&has| has).count(),
        words.len(),
        100.0 * share
    );
    if share >= GOOD_COVERAGE {
        control.emit(Event::Summary(coverage));
        return Ok(vectors);
    }
    let lacking = words
        .iter()
        .zip(has)
        .filter_map(|(word, has)| (!has).then_some(word));
    let message = format!(
        "{coverage}. It lacks {}; use vectors of the texts' language, in UTF-8, or leave out \
         --embeddings to learn them from the texts",
        listed(lacking)
    );
    if share < LEAST_COVERAGE {
        return Err(Error::Failed(message));
    }
    control.emit(Event::Warning(message));
    Ok(vectors)
}

/// Unpacks gzip, and follows a byte-order mark.
fn open(path: &Path) -> io::Result<impl BufRead> {
    let mut file = BufReader::new(File::open(path)?);
    let bytes: Box<dyn Read> = match file.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        true => Box::new(MultiGzDecoder::new(file)),
        false => Box::new(file),
    };
    let text = DecodeReaderBytesBuilder::new().build(bytes);
    Ok(BufReader::with_capacity(BUFFER_BYTES, text))
}

pub fn follow(done: u64, total: Option<u64>, control: &Control) -> Result<(), Stopped> {
    control.emit(Event::Progress { done, total });
    control.check().map_err(|_| Stopped)
}
