//! Opens a file as a stream of bytes, and bytes as lines of text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::Encoding;
use flate2::bufread::MultiGzDecoder;
use redian_types::guess_encoding;

use crate::ReadError;
use crate::decoding::{Decoding, Malformed};
use crate::error::{Step, Stop, quoted};
use crate::inputs::InputFile;
use crate::limits::{MAX_HELD_BYTES, MAX_RECORD_BYTES, check_expansion, check_record_size};

/// The format and the encoding are told from this much of a file.
const HEAD_BYTES: usize = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;
pub(crate) const GZIP_MARK: &[u8] = b"\x1f\x8b";

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, ReadError> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        ReadError::Option(format!(
            "unknown encoding {}; --encoding takes utf-8, gbk, gb18030, big5, utf-16le, \
             utf-16be, windows-1252 and the other names that browsers know",
            quoted(label)
        ))
    })
}

/// A file's bytes, unpacked, whose start can be looked at before they are read.
pub(crate) struct Source {
    pub head: Vec<u8>,
    /// Whether the head is all of it.
    pub complete: bool,
    /// Whether opening the file again gives these same bytes.
    pub is_plain_file: bool,
    pub malformed: Malformed,
    rest: Box<dyn Read>,
}

impl Source {
    pub fn open(file: &InputFile) -> io::Result<Self> {
        let mut source = if file.is_stdin() {
            Self::new(Box::new(io::stdin()))
        } else {
            Self::new(Box::new(File::open(&file.path)?))
        }?;
        if !source.head.starts_with(GZIP_MARK) {
            source.is_plain_file = !file.is_stdin() && file.path.is_file();
            return Ok(source);
        }
        let packed = BufReader::with_capacity(BUFFER_BYTES, source.into_bytes().take(u64::MAX));
        Self::new(Box::new(Gunzip {
            decoder: MultiGzDecoder::new(packed),
            unpacked: 0,
        }))
    }

    pub fn new(mut rest: Box<dyn Read>) -> io::Result<Self> {
        let mut head = Vec::new();
        let (complete, rest): (_, Box<dyn Read>) =
            match rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head) {
                Ok(length) if length < HEAD_BYTES => (true, Box::new(io::empty())),
                Ok(_) => (false, rest),
                Err(error) if head.is_empty() => return Err(error),
                // The records before the fault are still read.
                Err(error) => (false, Box::new(Failing(error))),
            };
        Ok(Self {
            head,
            complete,
            is_plain_file: false,
            malformed: Malformed::default(),
            rest,
        })
    }

    /// For the formats that cannot be read as a stream.
    pub fn into_memory(self) -> Step<Vec<u8>> {
        let mut bytes = Vec::new();
        self.into_bytes()
            .take(MAX_HELD_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() > MAX_HELD_BYTES {
            let limit = MAX_HELD_BYTES >> 20;
            return Err(Stop::Refused(format!(
                "larger than the limit of {limit} MiB for a file that is read whole; split it, or save it as CSV"
            )));
        }
        Ok(bytes)
    }

    fn into_bytes(self) -> impl Read {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn encoding(&self, chosen: Option<&'static Encoding>) -> &'static Encoding {
        let marked = Encoding::for_bom(&self.head).map(|(encoding, _)| encoding);
        marked
            .or(chosen)
            .unwrap_or_else(|| guess_encoding(&self.head, None))
    }

    /// The text in pieces that end at `delimiter`, which is ASCII.
    pub fn into_pieces(self, encoding: &'static Encoding, delimiter: u8) -> Pieces {
        let malformed = self.malformed.clone();
        let bytes = BufReader::with_capacity(BUFFER_BYTES, self.into_bytes());
        let text = Decoding::new(bytes, encoding, malformed);
        let text = Box::new(BufReader::with_capacity(BUFFER_BYTES, text));
        Pieces {
            text,
            delimiter,
            buffer: Vec::new(),
        }
    }
}

struct Failing(io::Error);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}

/// Unpacks within the limit, and reports all damage as [`io::ErrorKind::InvalidData`].
struct Gunzip<R> {
    decoder: MultiGzDecoder<BufReader<io::Take<R>>>,
    unpacked: u64,
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        let length = self
            .decoder
            .read(buffer)
            .map_err(|error| match error.kind() {
                UnexpectedEof | InvalidInput => io::Error::new(InvalidData, error.to_string()),
                _ => error,
            })?;
        self.unpacked += length as u64;
        check_expansion(
            u64::MAX - self.decoder.get_ref().get_ref().limit(),
            self.unpacked,
        )?;
        Ok(length)
    }
}

/// Decoded text, cut at a delimiter into pieces no larger than a record.
pub(crate) struct Pieces {
    pub text: Box<dyn BufRead>,
    delimiter: u8,
    buffer: Vec<u8>,
}

impl Pieces {
    /// The next piece, and whether a delimiter ended it. `line` is for the error.
    pub fn next(&mut self, line: u64) -> Step<Option<(&str, bool)>> {
        self.buffer.clear();
        let mut limited = self.text.by_ref().take(MAX_RECORD_BYTES as u64 + 1);
        if limited.read_until(self.delimiter, &mut self.buffer)? == 0 {
            return Ok(None);
        }
        let ended = self.buffer.pop_if(|byte| *byte == self.delimiter).is_some();
        check_record_size(self.buffer.len(), line)?;
        Ok(Some((
            str::from_utf8(&self.buffer).map_err(io::Error::other)?,
            ended,
        )))
    }
}

pub(crate) struct Line<'a> {
    /// From 1.
    pub number: u64,
    pub text: &'a str,
    /// False for a last line with no line end.
    pub ended: bool,
}

pub(crate) struct Lines {
    pieces: Pieces,
    number: u64,
}

impl Lines {
    pub fn new(pieces: Pieces, before: u64) -> Self {
        Self {
            pieces,
            number: before,
        }
    }

    pub fn next(&mut self) -> Step<Option<Line<'_>>> {
        self.number += 1;
        let number = self.number;
        Ok(self.pieces.next(number)?.map(|(text, ended)| {
            // Files that were joined keep their byte-order marks.
            let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
            Line {
                number,
                text,
                ended,
            }
        }))
    }
}
