//! CSV and tab-delimited tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| redian_fuzz::read("a.csv", bytes));
