//! The reader, through its public interface: one test program, with a module a subject.

mod archives;
mod dialects;
mod duplicates;
mod formats;
mod inputs;
mod misreads;
mod notices;
mod properties;
mod real_exports;
mod support;
mod tables;
