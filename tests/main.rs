//! End-to-end tests of the real binary: one test program, so that it links once, with a module a subject.

mod cluster;
mod harness;
mod input;
mod planted;
mod vocabulary;
