//! BibTeX, and the TeX in it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| redian_fuzz::read("a.bib", bytes));
