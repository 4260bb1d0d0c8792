//! Archives, workbooks and Parquet, which are told by their first bytes.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| redian_fuzz::read("a", bytes));
