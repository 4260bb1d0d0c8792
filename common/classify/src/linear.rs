//! A trained linear classifier.

use crate::Row;

#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    classes: usize,
    weights: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub class: usize,
    /// The class's w·x + b. It is above 0 on the class's side of its SVM, and 1 at the margin.
    pub score: f64,
}

impl Linear {
    /// `weights` holds a row of classes for each feature, and then a row of biases.
    pub fn new(classes: usize, weights: Vec<f32>) -> Self {
        assert!(classes >= 2 && !weights.is_empty() && weights.len().is_multiple_of(classes));
        Self { classes, weights }
    }

    pub fn into_weights(self) -> Vec<f32> {
        self.weights
    }

    pub fn features(&self) -> usize {
        self.weights.len() / self.classes - 1
    }

    /// By class.
    pub fn weights(&self, feature: usize) -> &[f32] {
        &self.weights[feature * self.classes..][..self.classes]
    }

    /// By class.
    pub fn biases(&self) -> &[f32] {
        self.weights(self.features())
    }

    /// By class.
    pub fn scores(&self, features: &Row) -> Vec<f64> {
        let mut scores: Vec<f64> = self.biases().iter().map(|&bias| bias.into()).collect();
        for &(feature, value) in features {
            for (score, &weight) in scores.iter_mut().zip(self.weights(feature as usize)) {
                *score += f64::from(weight) * f64::from(value);
            }
        }
        scores
    }

    /// None if no feature has a weight, since the biases alone would only guess.
    pub fn predict(&self, features: &Row) -> Option<Prediction> {
        let has_weight = |&(feature, _): &(u32, f32)| {
            (self.weights(feature as usize).iter()).any(|&weight| weight != 0.0)
        };
        (features.iter().any(has_weight)).then(|| best(&self.scores(features)))
    }

    /// As [`predict`](Self::predict), for a softmax layer: the score is the class's probability.
    pub fn predict_softmax(&self, features: &Row) -> Option<Prediction> {
        let Prediction { class, score } = self.predict(features)?;
        let odds = |other: f64| libm::exp(other - score);
        let score = 1.0 / self.scores(features).into_iter().map(odds).sum::<f64>();
        Some(Prediction { class, score })
    }

    /// Among the first `among` features, those that speak most for a class, the strongest first.
    pub fn strongest(&self, class: usize, among: usize, most: usize) -> Vec<usize> {
        let weight = |feature: usize| self.weights(feature)[class];
        let mut found: Vec<usize> = Vec::new();
        for feature in (0..among).filter(|&feature| weight(feature) > 0.0) {
            let place = found.partition_point(|&other| weight(other) >= weight(feature));
            if place < most {
                found.insert(place, feature);
                found.truncate(most);
            }
        }
        found
    }
}

/// The first among equals.
pub(crate) fn best<T: Copy + PartialOrd + Into<f64>>(scores: &[T]) -> Prediction {
    let class = (1..scores.len()).fold(0, |best, class| {
        if scores[class] > scores[best] {
            class
        } else {
            best
        }
    });
    Prediction {
        class,
        score: scores[class].into(),
    }
}
