//! RIS, RefWorks, EndNote, Web of Science, PubMed and the like, ProQuest's and Embase's text.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| redian_fuzz::read("a.txt", bytes));
