//! Gives a saved model's topics other numbers.

use std::path::Path;

use crate::{ModelWriter, Result, SavedModel};

impl SavedModel {
    /// Writes the model to another folder, with topic `k` under the number `numbers[k]`.
    ///
    /// # Panics
    /// Unless `numbers` has each topic's number once.
    pub fn write_renumbered(self, numbers: &[u16], folder: &Path) -> Result<()> {
        let mut writer = ModelWriter::create(folder)?;
        for block in self.documents()? {
            for mut row in block?()? {
                row.topics = row.topics.renumbered(numbers);
                writer.document(&row)?;
            }
        }
        for block in self.dropped()? {
            (block?()?.iter()).try_for_each(|record| writer.dropped(record))?;
        }
        let mut themes = self.themes().cloned();
        if let Some(themes) = &mut themes {
            reorder(&mut themes.areas, numbers);
            number_by_first_use(&mut themes.areas);
            reorder(&mut themes.resample_stability, numbers);
            reorder(&mut themes.terms, numbers);
            reorder(&mut themes.trained_as, numbers);
            reorder(&mut themes.names, numbers);
            if let Some(embeddings) = &mut themes.embeddings {
                reorder(&mut embeddings.centroids, numbers);
            }
            for topic in themes.given.iter_mut().filter_map(|it| it.topic.as_mut()) {
                *topic = numbers[usize::from(*topic)];
            }
        }
        let mut fitted = self.into_fitted();
        fitted.model = fitted.model.renumbered(numbers);
        reorder(&mut fitted.coherence, numbers);
        if let Some(stability) = &mut fitted.stability {
            reorder(&mut stability.cosines, numbers);
        }
        (fitted.phrases.iter_mut()).for_each(|pair| pair.topic = numbers[usize::from(pair.topic)]);
        fitted.phrases.sort_by_key(|pair| pair.topic);
        writer.finish_with(&fitted, themes.as_ref())
    }
}

fn reorder<T>(by_topic: &mut Vec<T>, numbers: &[u16]) {
    let mut numbered = Vec::from_iter(numbers.iter().zip(by_topic.drain(..)));
    numbered.sort_by_key(|(number, _)| **number);
    by_topic.extend(numbered.into_iter().map(|(_, value)| value));
}

fn number_by_first_use(areas: &mut [Option<u32>]) {
    let mut numbers = std::collections::BTreeMap::new();
    for area in areas.iter_mut().flatten() {
        let next = numbers.len() as u32 + 1;
        *area = *numbers.entry(*area).or_insert(next);
    }
}
