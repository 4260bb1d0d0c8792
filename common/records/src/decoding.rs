//! Bytes as UTF-8 text. Only the decoder can tell its own U+FFFD from one that the file holds.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

use encoding_rs::{CoderResult, Decoder, Encoding};

/// Set once a file has had bytes that its encoding does not allow.
pub(crate) type Malformed = Rc<Cell<bool>>;

pub(crate) struct Decoding<R> {
    bytes: R,
    /// None after the last byte.
    decoder: Option<Decoder>,
    malformed: Malformed,
}

impl<R: BufRead> Decoding<R> {
    pub fn new(bytes: R, encoding: &'static Encoding, malformed: Malformed) -> Self {
        Self {
            bytes,
            decoder: Some(encoding.new_decoder()),
            malformed,
        }
    }
}

impl<R: BufRead> Read for Decoding<R> {
    /// `text` must have room for a character, as a `BufReader`'s buffer has.
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.bytes.fill_buf()?;
            let is_last = bytes.is_empty();
            let (result, read, written, replaced) = decoder.decode_to_utf8(bytes, text, is_last);
            self.bytes.consume(read);
            self.malformed.set(self.malformed.get() || replaced);
            if is_last && result == CoderResult::InputEmpty {
                self.decoder = None;
            }
            if written > 0 || result == CoderResult::OutputFull {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
