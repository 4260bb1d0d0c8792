//! The sample of the corpus's sentences that an encoder reads.

use std::collections::HashSet;

use redian_neural::encoder::{Occurrence, Passage, WordPieces};
use redian_neural::senses::LEAST_USES;
use redian_text::{Encoder, Wording};

use crate::corpus::{Corpus, Words};

/// Each word is read in at least this many sentences, or in all that it has. Common words occur in
/// many more.
const SENTENCES_A_WORD: u32 = 3;
/// Senses are sought for this many of the commonest words, in a fixed number of sentences each.
const CANDIDATES: usize = 2000;
const SENTENCES_A_CANDIDATE: u32 = 64;

/// A text, and a word's place in it.
type Place = (usize, usize);

/// The same for every seed, so that one cached reading serves them all.
pub(crate) fn sample(
    corpus: &Corpus,
    vocabulary: &Words,
    word_pieces: &WordPieces,
    window: usize,
    senses: bool,
) -> Vec<Passage> {
    let is_candidate = |word: usize| {
        senses && word < CANDIDATES && vocabulary.entries[word].documents >= 2 * LEAST_USES as u64
    };
    let (sentences, sampled) = choose(corpus, vocabulary.pipeline.words().len(), is_candidate);
    let (encoder, mut first_text) = (Encoder::new(&vocabulary.pipeline), 0);
    let mut passages = Vec::new();
    for shard in &corpus.shards {
        let is_wanted = |record, place| sentences.contains(&(first_text + record, place));
        for wording in encoder.wordings(shard, is_wanted) {
            let text = first_text + wording.record;
            let describe = |index| {
                let place = (text, wording.first_word + index);
                (corpus.texts[text][place.1], sampled.get(&place).copied())
            };
            passages.extend(cut(&wording, word_pieces, window, describe));
        }
        first_text += shard.len();
    }
    passages
}

/// The starts of the sentences to read, and the uses whose own vectors are kept.
fn choose(
    corpus: &Corpus,
    words: usize,
    is_candidate: impl Fn(usize) -> bool,
) -> (HashSet<Place>, HashSet<Place>) {
    let mut all = Vec::new();
    for (text, lengths) in corpus.sentences.iter().enumerate() {
        let mut start = 0;
        for length in lengths {
            all.push((all.len() as u64, text, start..start + length));
            start += length;
        }
    }
    // Multiples of the golden ratio spread any first part of the order evenly over the corpus.
    all.sort_unstable_by_key(|(number, ..)| number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let wanted = |word| match is_candidate(word) {
        true => SENTENCES_A_CANDIDATE,
        false => SENTENCES_A_WORD,
    };
    let mut lacking = Vec::from_iter((0..words).map(wanted));
    let (mut sentences, mut sampled) = (HashSet::new(), HashSet::new());
    let mut seen = HashSet::new();
    for (_, text, places) in all {
        // A repeated sentence would look like a sense of each of its words.
        if !seen.insert(&corpus.texts[text][places.clone()]) {
            continue;
        }
        let mut met = HashSet::new();
        for place in places.clone() {
            let word = corpus.texts[text][place] as usize;
            if lacking[word] > 0 && met.insert(word) {
                lacking[word] -= 1;
                sentences.insert((text, places.start));
                sampled.extend(is_candidate(word).then_some((text, place)));
            }
        }
    }
    (sentences, sampled)
}

/// A sentence longer than the window is taken in parts, which end between words if they can.
fn cut(
    wording: &Wording,
    word_pieces: &WordPieces,
    window: usize,
    describe: impl Fn(usize) -> (u32, Option<Place>),
) -> Vec<Passage> {
    let (mut pieces, mut starts) = (Vec::new(), vec![0]);
    for (at, &piece) in wording.pieces.iter().enumerate() {
        let is_chinese = at > 0 && redian_hotspots::is_chinese(wording.pieces[at - 1]);
        let mark = match (is_chinese, at + 1 == wording.pieces.len()) {
            (true, true) => "。",
            (true, false) => "，",
            (false, true) => ".",
            (false, false) => ",",
        };
        word_pieces.cut(if piece.is_empty() { mark } else { piece }, &mut pieces);
        starts.push(pieces.len());
    }
    let spans = (wording.words.iter()).map(|word| starts[word.start]..starts[word.end]);
    let mut spans = spans
        .enumerate()
        .filter(|(_, span)| !span.is_empty())
        .peekable();
    let (mut passages, mut start) = (Vec::new(), 0);
    while start < pieces.len() {
        let (mut end, mut occurrences) = (pieces.len().min(start + window), Vec::new());
        while let Some((index, span)) =
            spans.next_if(|(_, span)| span.end <= end || span.start == start)
        {
            let (word, sampled) = describe(index);
            let pieces = 1 + span.start - start..1 + span.end.min(end) - start;
            occurrences.push(Occurrence {
                word,
                pieces,
                sampled,
            });
        }
        end = spans.peek().map_or(end, |(_, next)| end.min(next.start));
        if !occurrences.is_empty() {
            let [first, last] = word_pieces.ends;
            let pieces = [&[first], &pieces[start..end], &[last]].concat();
            passages.push(Passage {
                pieces,
                occurrences,
            });
        }
        start = end;
    }
    passages
}

#[cfg(test)]
mod tests {
    use redian_neural::encoder::Config;

    use super::*;

    #[test]
    fn every_word_of_a_long_sentence_is_read_once_and_whole_if_it_fits() {
        let config = r#"{"vocab_size": 9, "hidden_size": 1, "intermediate_size": 1,
            "num_hidden_layers": 1, "num_attention_heads": 1, "max_position_embeddings": 9,
            "type_vocab_size": 1}"#;
        let list = "[UNK]\n[CLS]\n[SEP]\na\n##a\nthe\n,";
        let word_pieces = WordPieces::from_list(list, &Config::parse(config).unwrap()).unwrap();
        let wording = Wording {
            record: 0,
            pieces: vec!["the", "aaa", "", "aa", "a", "the", "aaaaaaaaa", "the", "a"],
            first_word: 0,
            words: vec![1..2, 3..5, 6..7, 8..9],
        };
        let words: [&[u32]; 4] = [&[3, 4, 4], &[3, 4, 3], &[3, 4, 4, 4, 4, 4, 4, 4, 4], &[3]];
        for window in 1..25 {
            let mut read = Vec::new();
            for passage in cut(&wording, &word_pieces, window, |at| (at as u32, None)) {
                assert!(passage.pieces.len() <= window + 2);
                let own = |it: &Occurrence| passage.pieces[it.pieces.clone()].to_vec();
                read.extend(passage.occurrences.iter().map(own));
            }
            assert_eq!(read, words.map(|word| &word[..word.len().min(window)]));
        }
    }

    #[test]
    fn each_word_gets_its_sentences_and_no_sentence_is_read_in_vain() {
        let texts =
            Vec::from_iter((0..400).map(|text| vec![0, 1, 0, 2 + text % 20, 22 + text / 20]));
        let corpus = Corpus {
            sentences: vec![vec![2, 3]; texts.len()],
            texts,
            ..Corpus::default()
        };
        let (sentences, sampled) = choose(&corpus, 42, |word| word == 0);
        for word in 2..42 {
            let has_word =
                |&&(text, start): &&Place| start == 2 && corpus.texts[text].contains(&word);
            assert!(sentences.iter().filter(has_word).count() >= 3);
        }
        assert!(sentences.len() < 64 + 40 * 3);
        assert_eq!(sentences.iter().filter(|(_, start)| *start == 0).count(), 1);
        assert_eq!(sampled.len(), 64);
        assert!(
            sampled
                .iter()
                .all(|&(text, place)| corpus.texts[text][place] == 0)
        );
    }
}
