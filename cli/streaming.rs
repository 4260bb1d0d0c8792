//! What the commands that turn records into a stream of text have in common.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use redian_engine::{BYTE_ORDER_MARK, Control, Error, InputOptions, Result};

use crate::progress::Display;

#[derive(clap::Args)]
pub struct Source {
    /// Files (also .gz), folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Threads to use; never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub options: InputOptions,
}

impl Source {
    /// Such a job has nothing to clear up, so Ctrl-C simply ends it.
    pub fn run<T: Send>(
        &self,
        job: impl FnOnce(&mut dyn Write, &Control) -> Result<T> + Send,
    ) -> Result<T> {
        let display = Display::beside_output();
        let control = display.control();
        redian_engine::thread_pool(self.threads)?.install(|| {
            let out = io::stdout().lock();
            match out.is_terminal() {
                true => job(&mut BufWriter::new(Printable::new(out)), &control),
                false => job(&mut BufWriter::with_capacity(1 << 16, out), &control),
            }
        })
    }
}

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, in UTF-8, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Output {
    /// Runs a job that writes CSV under a `model`, which is a RUN or a classifier, or else JSON Lines.
    pub fn run(
        &self,
        source: &Source,
        model: Option<&Path>,
        job: impl FnOnce(&mut dyn Write, &Control) -> Result<()> + Send,
    ) -> Result<()> {
        let Some(out) = &self.out else {
            return source.run(job);
        };
        let mut read = source.inputs.clone();
        read.extend(model.filter(|path| path.is_file()).map(PathBuf::from));
        let pool = redian_engine::thread_pool(source.threads)?;
        crate::follow(|control| {
            pool.install(|| {
                redian_engine::write_output(out, &read, model, |file| {
                    // Excel needs the mark to read CSV as UTF-8.
                    if model.is_some() {
                        file.write_all(BYTE_ORDER_MARK).map_err(Error::Output)?;
                    }
                    job(file, control)
                })
            })
        })
    }
}

/// Passes UTF-8 on with a space for each control character but line feeds and tabs, since a
/// terminal would act on it.
struct Printable<W> {
    out: W,
    /// 0xc2 starts the controls above ASCII, and is held back until the next byte tells.
    holds_lead: bool,
}

impl<W> Printable<W> {
    fn new(out: W) -> Self {
        Self {
            out,
            holds_lead: false,
        }
    }
}

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut shown = Vec::with_capacity(bytes.len() + 1);
        for &byte in bytes {
            match (std::mem::replace(&mut self.holds_lead, byte == 0xc2), byte) {
                (_, 0xc2) | (false, b'\r') => {}
                (true, ..=0x9f) => shown.push(b' '),
                (true, _) => shown.extend([0xc2, byte]),
                (false, b'\n' | b'\t') => shown.push(byte),
                (false, _) => shown.push(if byte.is_ascii_control() { b' ' } else { byte }),
            }
        }
        self.out.write_all(&shown).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_character_passes_however_the_bytes_are_cut() {
        let text = "a\x1b[2J\u{9b}热\u{a9}\t\x07\n";
        for size in 1..5 {
            let mut printable = Printable::new(Vec::new());
            for chunk in text.as_bytes().chunks(size) {
                printable.write_all(chunk).unwrap();
            }
            assert_eq!(printable.out, "a [2J 热\u{a9}\t \n".as_bytes());
        }
    }
}
