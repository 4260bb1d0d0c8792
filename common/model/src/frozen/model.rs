//! Formats 1 to 7 of a RUN's `model/`. Only `fitted.bin` differs between them.

use redian_lda::ModelKind;
use serde::{Deserialize, Serialize};

use super::Frozen;
use super::text::{Pipeline, PipelineRest, TextSettings1, TextSettings2, VocabularyEntry};
use super::topics::{Embedded, TopicModel};
use crate::{Fitted, FittedKind, Result, decode, encode};

/// The contents of `fitted.bin`, in the present format.
pub(crate) fn write_fitted(
    rows: RowCounts,
    fitted: &Fitted,
    themes: Option<&crate::Themes>,
) -> Vec<u8> {
    let rest = PipelineRest::of(&fitted.pipeline);
    let stops_early = fitted.model.stops_early();
    let fitted = Fitted4 {
        kind: match fitted.model_kind() {
            FittedKind::Lda => Kind4::Lda,
            FittedKind::Sentence => Kind4::Sentence,
            FittedKind::Embedded(embedded) => Kind4::Embedded(Frozen::freeze(embedded)),
        },
        core: Frozen::freeze(fitted),
        phrases: Frozen::freeze(&fitted.phrases),
    };
    let embeddings = themes.and_then(|it| it.embeddings.as_ref().map(ThemeEmbeddings::freeze));
    encode(&(
        rows,
        fitted,
        themes.map(Themes5::freeze),
        rest,
        stops_early,
        embeddings,
    ))
}

/// Reads a `fitted.bin` of this format.
pub(crate) fn read_fitted(
    version: u64,
    bytes: &[u8],
) -> Result<(RowCounts, Fitted, Option<crate::Themes>)> {
    match version {
        1 => decode::<(_, Fitted1)>(bytes).and_then(|(rows, it)| Ok((rows, it.thaw()?, None))),
        2 => decode::<(_, Fitted2)>(bytes).and_then(|(rows, it)| Ok((rows, it.thaw()?, None))),
        3 => decode::<(_, Fitted3)>(bytes).and_then(|(rows, it)| Ok((rows, it.thaw()?, None))),
        4 => decode::<(_, Fitted4, Option<Themes4>)>(bytes)
            .and_then(|(rows, it, themes)| Ok((rows, it.thaw()?, themes.thaw()?))),
        _ => {
            type Format5 = (RowCounts, Fitted4, Option<Themes5>, PipelineRest);
            type Format7 = ((Format5, bool), Option<ThemeEmbeddings>);
            let (((rows, fitted, themes, rest), stops_early), embeddings): Format7 = match version {
                5 => ((decode(bytes)?, false), None),
                6 => (decode(bytes)?, None),
                _ => decode(bytes)?,
            };
            let mut fitted = fitted.thaw()?;
            fitted.model.set_stops_early(stops_early);
            rest.add_to(&mut fitted.pipeline)?;
            let embeddings = embeddings.thaw()?;
            Ok((
                rows,
                fitted,
                themes.thaw()?.map(|it| crate::Themes { embeddings, ..it }),
            ))
        }
    }
}

/// The numbers of rows in `documents.bin` and `dropped.bin`.
#[derive(Serialize, Deserialize)]
pub(crate) struct RowCounts {
    pub documents: u64,
    pub dropped: u64,
}

/// Format 1 knew only LDA.
type Fitted1 = Core<TextSettings1>;

#[derive(Deserialize)]
struct Fitted2 {
    kind: Kind2,
    core: Core<TextSettings2>,
    phrases: Vec<WordPair>,
}

/// Format 3 saved an embedded topic model under LDA's kind.
#[derive(Deserialize)]
struct Fitted3 {
    rest: Fitted2,
    embedded: Option<Embedded>,
}

#[derive(Serialize, Deserialize)]
struct Fitted4 {
    kind: Kind4,
    core: Core<TextSettings2>,
    phrases: Vec<WordPair>,
}

#[derive(Serialize, Deserialize)]
enum Kind4 {
    Lda,
    Sentence,
    Embedded(Embedded),
}

impl Fitted2 {
    fn thaw(self) -> Result<Fitted> {
        Ok(Fitted {
            kind: self.kind.thaw()?,
            phrases: self.phrases.thaw()?,
            ..self.core.thaw()?
        })
    }
}

impl Fitted3 {
    fn thaw(self) -> Result<Fitted> {
        Ok(Fitted {
            embedded: self.embedded.thaw()?,
            ..self.rest.thaw()?
        })
    }
}

impl Fitted4 {
    fn thaw(self) -> Result<Fitted> {
        let (kind, embedded) = match self.kind {
            Kind4::Lda => (ModelKind::Lda, None),
            Kind4::Sentence => (ModelKind::Sentence, None),
            Kind4::Embedded(embedded) => (ModelKind::Lda, Some(embedded.thaw()?)),
        };
        Ok(Fitted {
            kind,
            embedded,
            phrases: self.phrases.thaw()?,
            ..self.core.thaw()?
        })
    }
}

/// The fields that every format has, which are all that LDA needs.
#[derive(Serialize, Deserialize)]
struct Core<TextSettings> {
    pipeline: Pipeline,
    vocabulary: Vec<VocabularyEntry>,
    model: TopicModel,
    text_settings: TextSettings,
    settings: Settings,
    sweeps: u32,
    coherence: Vec<f64>,
    choice: Option<Choice>,
    stability: Option<Stability>,
    terms_by_year: Vec<TermInYear>,
}

impl<T: Frozen<Live = redian_text::TextSettings>> Frozen for Core<T> {
    type Live = Fitted;

    fn freeze(live: &Fitted) -> Self {
        Self {
            pipeline: Frozen::freeze(&live.pipeline),
            vocabulary: Frozen::freeze(&live.vocabulary),
            model: Frozen::freeze(&live.model),
            text_settings: Frozen::freeze(&live.text_settings),
            settings: Frozen::freeze(&live.settings),
            sweeps: live.sweeps,
            coherence: live.coherence.clone(),
            choice: Frozen::freeze(&live.choice),
            stability: Frozen::freeze(&live.stability),
            terms_by_year: Frozen::freeze(&live.terms_by_year),
        }
    }

    fn thaw(self) -> Result<Fitted> {
        Ok(Fitted {
            kind: ModelKind::Lda,
            pipeline: self.pipeline.thaw()?,
            vocabulary: self.vocabulary.thaw()?,
            model: self.model.thaw()?,
            text_settings: self.text_settings.thaw()?,
            settings: self.settings.thaw()?,
            sweeps: self.sweeps,
            coherence: self.coherence,
            choice: self.choice.thaw()?,
            stability: self.stability.thaw()?,
            terms_by_year: self.terms_by_year.thaw()?,
            phrases: Vec::new(),
            embedded: None,
        })
    }
}

frozen! {
    enum Kind2 for redian_lda::ModelKind {
        Lda,
        Sentence,
    }

    enum Reason for crate::Reason {
        Lowest,
        NearLowest(topics: usize),
        Knee,
        Unscored,
    }
}

frozen! {
    struct Settings for redian_lda::Settings {
        topics: usize,
        seed: u64,
        sweeps: Option<u32>,
        alpha: Option<f64>,
        beta: f64,
        learn_alpha: bool,
        learn_beta: bool,
    }

    struct Choice for crate::Choice {
        candidates: Vec<Candidate>,
        reason: Reason,
        trained_on: u64,
        held_out: u64,
        seeds: u32,
    }

    struct Candidate for crate::Candidate {
        topics: usize,
        perplexity: Option<f64>,
        error: f64,
        coherence: f64,
        diversity: f64,
    }

    struct Stability for crate::Stability {
        seeds: u32,
        cosines: Vec<f64>,
    }

    struct Themes4 for crate::Themes {
        papers: u64,
        neighbours: u32,
        resolution: Option<f64>,
        areas: Vec<Option<u32>>,
        resamples: u32,
        resample_stability: Vec<Option<f64>>,
        terms: Vec<Vec<ThemeTerm>>,
        trained_as: Vec<u16>,
    } else {
        names: Vec::new(),
        numbers: Vec::new(),
        given: Vec::new(),
        embeddings: None,
        bilingual: Vec::new(),
    }

    struct Themes5 for crate::Themes {
        papers: u64,
        neighbours: u32,
        resolution: Option<f64>,
        areas: Vec<Option<u32>>,
        resamples: u32,
        resample_stability: Vec<Option<f64>>,
        terms: Vec<Vec<ThemeTerm>>,
        trained_as: Vec<u16>,
        names: Vec<Option<String>>,
        numbers: Vec<u16>,
        given: Vec<GivenTheme>,
    } else {
        embeddings: None,
        bilingual: Vec::new(),
    }

    struct ThemeEmbeddings for crate::ThemeEmbeddings {
        encoder: EncoderId,
        centres: Vec<Vec<f32>>,
        centroids: Vec<Option<Centroid>>,
    }

    struct EncoderId for redian_types::EncoderId {
        name: String,
        checksum: u64,
    }

    struct Centroid for crate::Centroid {
        centre: usize,
        vector: Vec<f32>,
    }

    struct GivenTheme for crate::GivenTheme {
        name: String,
        words: Vec<String>,
        topic: Option<u16>,
    }

    struct ThemeTerm for crate::ThemeTerm {
        word: u32,
        documents: u64,
        score: f64,
    }

    struct TermInYear for crate::TermInYear {
        word: u32,
        year: i32,
        documents: u64,
    }

    struct WordPair for crate::WordPair {
        topic: u16,
        words: [u32; 2],
        segments: u64,
        expected: f64,
        score: f64,
    }

    struct DocumentRow for crate::DocumentRow {
        id: String,
        title: String,
        year: Option<i32>,
        label: Option<String>,
        citations: Option<u32>,
        downloads: Option<u32>,
        keywords: Vec<String>,
        topics: TopicCounts,
    }

    struct Dropped for redian_types::Dropped {
        id: String,
        source: String,
        reason: String,
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TopicCounts(Vec<(u16, f32)>);

impl Frozen for TopicCounts {
    type Live = redian_lda::TopicCounts;

    fn freeze(live: &Self::Live) -> Self {
        Self(live.0.clone())
    }

    fn thaw(self) -> Result<Self::Live> {
        Ok(redian_lda::TopicCounts(self.0))
    }
}
