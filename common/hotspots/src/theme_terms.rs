//! The terms that set a theme's papers apart from the rest, by G² (Dunning, 1993).

use foldhash::HashMap;
use rayon::prelude::*;
use redian_lda::{BACKGROUND, TopicCounts};
use redian_model::ThemeTerm;
use redian_types::{ChineseWords, are_two_languages};

/// More than a name or a list shows, so that there is a choice among them.
const TERMS: usize = 50;

/// In how many of each theme's papers each word occurs.
pub struct ThemeTermCounts {
    /// By topic. The background has the papers that have no theme.
    papers: Vec<u64>,
    by_topic: Vec<HashMap<u32, u64>>,
    words: usize,
}

impl ThemeTermCounts {
    pub fn new(topics: usize, words: usize) -> Self {
        Self {
            papers: vec![0; topics],
            by_topic: vec![HashMap::default(); topics],
            words,
        }
    }

    /// Counts each paper's words under its strongest topic other than the background.
    pub fn add<'a>(&mut self, papers: impl IntoIterator<Item = (&'a TopicCounts, &'a [u32])>) {
        // A theme's papers are counted together, so that its counts stay in the cache.
        let mut by_topic = vec![Vec::new(); self.papers.len()];
        for (topics, words) in papers {
            let themes = topics.0.iter().rev().filter(|cell| cell.0 != BACKGROUND);
            let strongest = themes.max_by(|a, b| a.1.total_cmp(&b.1));
            let topic = usize::from(strongest.map_or(BACKGROUND, |cell| cell.0));
            self.papers[topic] += 1;
            by_topic[topic].push(words);
        }
        let all = self.by_topic.par_iter_mut().zip(by_topic);
        all.for_each(|(counts, papers)| {
            let mut words = Vec::new();
            for paper in papers {
                paper.clone_into(&mut words);
                words.sort_unstable();
                words.dedup();
                (words.iter()).for_each(|&word| *counts.entry(word).or_default() += 1);
            }
        });
    }

    /// By topic, the best first. Only terms that are commoner in the theme than elsewhere. In two
    /// languages that is among the papers of its own, or all of its language's words would be.
    pub fn best(&self, vocabulary: &[String]) -> Vec<Vec<ThemeTerm>> {
        let languages = self.languages(vocabulary);
        let (mut papers, mut by_word) = ([0; 2], vec![[0; 2]; self.words]);
        for (topic, &language) in languages.iter().enumerate() {
            papers[language] += self.papers[topic];
            for (&word, count) in &self.by_topic[topic] {
                by_word[word as usize][language] += count;
            }
        }
        let of_topic = |(topic, counts): (usize, &HashMap<u32, u64>)| {
            let (own, all) = (self.papers[topic], papers[languages[topic]]);
            let term = |(&word, &documents): (&u32, &u64)| {
                let everywhere = by_word[word as usize][languages[topic]];
                let elsewhere = everywhere - documents;
                // A theme that has every paper is set apart by nothing, and gets its commonest terms.
                let is_telling = own == all || documents * (all - own) > elsewhere * own;
                (is_telling && topic != usize::from(BACKGROUND)).then_some(ThemeTerm {
                    word,
                    documents,
                    score: log_likelihood_ratio((documents, own), (everywhere, all)),
                })
            };
            let mut terms = Vec::from_iter(counts.iter().filter_map(term));
            let tie = |term: &ThemeTerm| (!term.documents, term.word);
            terms.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(tie(a).cmp(&tie(b))));
            terms.truncate(TERMS);
            terms
        };
        self.by_topic.par_iter().enumerate().map(of_topic).collect()
    }

    /// By topic: 1 for a Chinese one, unless there is only one language, and else 0.
    fn languages(&self, vocabulary: &[String]) -> Vec<usize> {
        let chinese = ChineseWords::new(vocabulary);
        let language = |counts: &HashMap<u32, u64>| {
            usize::from(chinese.prevail_in(counts.iter().map(|(&word, &count)| (word, count))))
        };
        let mut languages = Vec::from_iter(self.by_topic.iter().map(language));
        let mut papers = [0; 2];
        (languages.iter().zip(&self.papers)).for_each(|(&language, own)| papers[language] += own);
        if !are_two_languages(papers) {
            languages.fill(0);
        }
        languages
    }
}

/// G² of the hits and trials in a part, against the rest of the whole.
pub fn log_likelihood_ratio(part: (u64, u64), whole: (u64, u64)) -> f64 {
    let rest = log_likelihood(whole.0 - part.0, whole.1 - part.1);
    2.0 * (log_likelihood(part.0, part.1) + rest - log_likelihood(whole.0, whole.1))
}

/// Of so many hits in so many trials, at the rate that fits them best.
fn log_likelihood(hits: u64, trials: u64) -> f64 {
    let part = |count: u64| match count {
        0 => 0.0,
        _ => count as f64 * libm::log(count as f64 / trials as f64),
    };
    part(hits) + part(trials - hits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_is_that_of_the_two_by_two_table() {
        let mut counts = ThemeTermCounts::new(3, 3);
        for paper in 0..30 {
            let (theme, has_word) = if paper < 10 {
                (1, paper < 8)
            } else {
                (2, paper < 13)
            };
            // The background outweighs every theme, and word 0 is in every paper.
            let topics = TopicCounts(vec![(0, 9.0), (theme, 2.0)]);
            counts.add([(&topics, if has_word { &[0, 1, 1][..] } else { &[0, 2] })]);
        }
        let cells: [(f64, f64); 4] = [(8.0, 110.0), (2.0, 190.0), (3.0, 220.0), (17.0, 380.0)];
        let expected: f64 = cells
            .iter()
            .map(|(seen, margins)| 2.0 * seen * (30.0 * seen / margins).ln())
            .sum();
        let best = counts.best(&[]);
        let words =
            |topic: usize| Vec::from_iter(best[topic].iter().map(|it| (it.word, it.documents)));
        assert_eq!(
            [words(0), words(1), words(2)],
            [vec![], vec![(1, 8)], vec![(2, 17)]]
        );
        assert!((best[1][0].score - expected).abs() < 1e-9);
    }
}
