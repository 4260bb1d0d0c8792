//! End-to-end tests of the real binary: one test program, so that it links once, with a module a subject.

mod bad_input;
mod bibliometrics;
mod choosing;
mod classify;
mod cluster;
mod commands;
mod corpus;
#[cfg(feature = "neural")]
mod counterparts;
mod details;
mod edits;
#[cfg(feature = "neural")]
mod encoders;
#[cfg(feature = "neural")]
mod etm;
mod evolution;
mod harness;
#[cfg(feature = "neural")]
mod hub;
mod input;
mod journal;
mod labelled;
mod languages;
mod mining;
#[cfg(feature = "neural")]
mod network;
mod notices;
mod planted;
mod platforms;
mod repeatable;
mod report;
mod run_folder;
mod saved_classifiers;
mod saved_format;
#[cfg(feature = "neural")]
mod sentence_encoders;
mod sentences;
mod survey;
mod theme_outputs;
mod themes;
mod transfer;
mod trends;
mod updates;
mod vocabulary;
