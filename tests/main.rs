//! End-to-end tests of the real binary: one test program, so that it links once, with a module a subject.

mod harness;
mod input;
mod vocabulary;
