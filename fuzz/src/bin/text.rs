//! Word lists, and the splitting of texts. The first line is a list, and each other line a text.
#![no_main]

use redian_records::Record;
use redian_text::recurring::SentenceKeys;
use redian_text::{TextSettings, Tokenizer, WordList, read_word_list};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let path = redian_fuzz::file("list.txt", first);
    let list = |kind| read_word_list(&path, kind).unwrap_or_default();
    let settings = TextSettings {
        dictionary: list(WordList::Dictionary),
        stop_words: list(WordList::StopWords),
        synonyms: list(WordList::Synonyms),
        ..TextSettings::default()
    };
    let record = |line: &str| Record {
        r#abstract: line.to_owned(),
        keywords: line.split(';').skip(1).map(String::from).collect(),
        ..Record::default()
    };
    let records = Vec::from_iter(String::from_utf8_lossy(bytes).lines().skip(1).map(record));
    records.iter().for_each(|record| drop(SentenceKeys::of(record)));
    if let Ok(mut tokenizer) = Tokenizer::new(&settings) {
        tokenizer.push(&records);
        tokenizer.finish();
    }
});
