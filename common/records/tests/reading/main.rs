//! The reader, through its public interface: one test program, with a module a subject.

mod duplicates;
mod formats;
mod inputs;
mod notices;
mod properties;
mod real_exports;
mod support;
mod tables;
