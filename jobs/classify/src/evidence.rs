//! What speaks for each class.

use redian_classify::Linear;
use redian_model::classifier::{FeatureKind, Features};

use crate::{cnn, topics};

const WORDS_A_CLASS: usize = 12;
const TOPICS_A_CLASS: usize = 3;
const WORDS_A_TOPIC: usize = 8;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassSummary {
    pub label: String,
    pub texts: usize,
    /// The words, or the topics with their words, that speak for it, the strongest first.
    pub evidence: Vec<String>,
}

pub(crate) fn summarise(
    labels: &[String],
    sizes: &[usize],
    features: &Features,
    model: &Linear,
) -> Vec<ClassSummary> {
    let words = features.pipeline.words();
    let strongest = |among: usize, most: usize| -> Vec<Vec<usize>> {
        (0..labels.len())
            .map(|class| model.strongest(class, among, most))
            .collect()
    };
    let topics: Vec<String>;
    let (names, chosen) = match &features.kind {
        // Grams come after the words, and would tell a reader little.
        FeatureKind::Terms { .. } => (words, strongest(words.len(), WORDS_A_CLASS)),
        FeatureKind::Topics(model)
        | FeatureKind::SentenceTopics(model)
        | FeatureKind::EmbeddedTopics(model, _) => {
            let names = topics::names(model, WORDS_A_TOPIC, |id| &words[id]);
            let numbered = |(topic, name)| format!("topic {topic}: {name}");
            topics = names.into_iter().enumerate().map(numbered).collect();
            (&topics[..], strongest(topics.len(), TOPICS_A_CLASS))
        }
        FeatureKind::Network(network) => (words, cnn::telling_words(network, model, WORDS_A_CLASS)),
    };
    let summary = |(class, label): (usize, &String)| ClassSummary {
        label: label.clone(),
        texts: sizes[class],
        evidence: chosen[class].iter().map(|&it| names[it].clone()).collect(),
    };
    labels.iter().enumerate().map(summary).collect()
}
