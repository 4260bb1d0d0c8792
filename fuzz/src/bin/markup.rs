//! XML, and tables in HTML.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| redian_fuzz::read("a.xml", bytes));
