//! PyTorch's pickles, and files of word vectors.
#![no_main]

use std::sync::LazyLock;

use redian_neural::encoder::{Config, Transformer};

static CONFIG: LazyLock<Config> = LazyLock::new(|| {
    Config::parse(include_str!("../../../tests/fixtures/encoders/electra/config.json")).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Transformer::load(&CONFIG, bytes);
    let words = ["coral", "solar cell", "热点"].map(String::from);
    let _ = redian_neural::vector_file::read(&mut &*bytes, &words, &mut |_, _| Ok(()));
});
