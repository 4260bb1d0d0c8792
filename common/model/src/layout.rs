//! The names of the files in a RUN folder.

use std::path::Path;

pub const REPORT: &str = "report.html";
pub const HOTSPOTS: &str = "hotspots.csv";
pub const DOCUMENTS: &str = "documents.csv";
pub const DROPPED: &str = "dropped.csv";
pub const VOCABULARY: &str = "vocabulary.csv";
pub const TOPIC_WORDS: &str = "topic_words.csv";
pub const PHRASES: &str = "phrases.csv";
pub const TRENDS: &str = "trends.csv";
pub const PERIODS: &str = "periods.csv";
pub const BURSTS: &str = "bursts.csv";
pub const CHOICE_OF_K: &str = "choice_of_k.csv";
pub const KEYWORDS: &str = "keywords.csv";
pub const AUTHORS: &str = "authors.csv";
pub const INSTITUTIONS: &str = "institutions.csv";
pub const COUNTRIES: &str = "countries.csv";
pub const VENUES: &str = "venues.csv";
pub const REFERENCES: &str = "references.csv";
pub const REFERENCE_BURSTS: &str = "reference_bursts.csv";
pub const KEYWORD_CLUSTERS: &str = "keyword_clusters.csv";
pub const TOPIC_LEADERS: &str = "topic_leaders.csv";
pub const GROUPS: &str = "groups.csv";
pub const EVOLUTION: &str = "evolution.csv";
pub const PERIOD_THEMES: &str = "period_themes.csv";
pub const COUNTERPARTS: &str = "counterparts.csv";
pub const DRAFT: &str = "report.docx";
pub const EDITS: &str = "edits.toml";
pub const CAPTIONS: &str = "figures/captions.txt";
pub const NETWORKS: &str = "networks";
/// The names of the files in [`NETWORKS`], without their extensions.
pub const NETWORK_NAMES: [&str; 5] = [
    "keywords",
    "authors",
    "institutions",
    "countries",
    "cocitation",
];
pub const WORKBOOK: &str = "tables.xlsx";
pub const RUN_JSON: &str = "run.json";
pub const MODEL: &str = "model";
pub const CORPUS: &str = "corpus";
pub const FIGURES: &str = "figures";

pub mod figure {
    pub const HOTSPOTS: &str = "figures/hotspots.svg";
    pub const WORDS: &str = "figures/words.svg";
    pub const TRENDS: &str = "figures/trends.svg";
    pub const RISING: &str = "figures/rising.svg";
    pub const FALLING: &str = "figures/falling.svg";
    pub const COURSES: &str = "figures/courses.svg";
    pub const HEAT_MAP: &str = "figures/heat_map.svg";
    pub const PERIODS: &str = "figures/periods.svg";
    pub const GROWTH: &str = "figures/growth.svg";
    pub const IMPACT: &str = "figures/impact.svg";
    pub const MAP: &str = "figures/map.svg";
    pub const BURSTS: &str = "figures/bursts.svg";
    pub const CHOICE_OF_K: &str = "figures/choice_of_k.svg";
    pub const STABILITY: &str = "figures/stability.svg";
    pub const YEARS: &str = "figures/years.svg";
    pub const FLOW: &str = "figures/flow.svg";
    pub const KEYWORD_NETWORK: &str = "figures/keyword_network.svg";
    pub const AUTHOR_NETWORK: &str = "figures/author_network.svg";
    pub const INSTITUTION_NETWORK: &str = "figures/institution_network.svg";
    pub const COUNTRY_NETWORK: &str = "figures/country_network.svg";
    pub const COCITATION_NETWORK: &str = "figures/cocitation_network.svg";
    pub const KEYWORD_TIMELINE: &str = "figures/keyword_timeline.svg";
    pub const STRATEGIC_DIAGRAM: &str = "figures/strategic_diagram.svg";
    pub const REFERENCE_BURSTS: &str = "figures/reference_bursts.svg";
    pub const EVOLUTION: &str = "figures/evolution.svg";
    pub const GROUPS: &str = "figures/groups.svg";
    pub const COUNTERPARTS: &str = "figures/counterparts.svg";
    pub const PAPER_MAP: &str = "figures/paper_map.svg";
}

/// What the first release drew from a model. A RUN has those that its data allow.
const ALWAYS_OURS: &[&str] = &[
    REPORT,
    HOTSPOTS,
    DOCUMENTS,
    DROPPED,
    VOCABULARY,
    TOPIC_WORDS,
    PHRASES,
    TRENDS,
    PERIODS,
    BURSTS,
    CHOICE_OF_K,
    WORKBOOK,
    RUN_JSON,
    figure::HOTSPOTS,
    figure::WORDS,
    figure::TRENDS,
    figure::RISING,
    figure::FALLING,
    figure::COURSES,
    figure::HEAT_MAP,
    figure::PERIODS,
    figure::GROWTH,
    figure::IMPACT,
    figure::MAP,
    figure::BURSTS,
    figure::CHOICE_OF_K,
    figure::STABILITY,
    figure::YEARS,
];

const ADDED_LATER: &[&str] = &[
    KEYWORDS,
    AUTHORS,
    INSTITUTIONS,
    COUNTRIES,
    VENUES,
    REFERENCES,
    REFERENCE_BURSTS,
    KEYWORD_CLUSTERS,
    TOPIC_LEADERS,
    GROUPS,
    EVOLUTION,
    PERIOD_THEMES,
    COUNTERPARTS,
    DRAFT,
    CAPTIONS,
    figure::FLOW,
    figure::KEYWORD_NETWORK,
    figure::AUTHOR_NETWORK,
    figure::INSTITUTION_NETWORK,
    figure::COUNTRY_NETWORK,
    figure::COCITATION_NETWORK,
    figure::KEYWORD_TIMELINE,
    figure::STRATEGIC_DIAGRAM,
    figure::REFERENCE_BURSTS,
    figure::EVOLUTION,
    figure::GROUPS,
    figure::COUNTERPARTS,
    figure::PAPER_MAP,
];

/// Names that a RUN may use, and under which a user may also have saved work: a draft that was
/// edited in place, or a file that is older than our use of its name.
pub fn contested() -> impl Iterator<Item = String> {
    let figures = ALWAYS_OURS
        .iter()
        .chain(ADDED_LATER)
        .filter_map(|name| name.strip_suffix(".svg"));
    let pictures = figures.flat_map(|stem| ["png", "pdf"].map(|kind| format!("{stem}.{kind}")));
    let networks = NETWORK_NAMES
        .iter()
        .flat_map(|name| ["json", "graphml"].map(|kind| format!("{NETWORKS}/{name}.{kind}")));
    ADDED_LATER
        .iter()
        .map(|&name| name.to_owned())
        .chain(pictures)
        .chain(networks)
}

/// All that is written anew whenever a RUN is drawn.
pub fn drawn() -> impl Iterator<Item = String> {
    ALWAYS_OURS
        .iter()
        .chain(&[EDITS])
        .map(|&name| name.to_owned())
        .chain(contested())
}

pub const MANIFEST: &str = "manifest.json";
pub(crate) const FITTED_FILE: &str = "fitted.bin";
pub(crate) const DOCUMENTS_FILE: &str = "documents.bin";
pub(crate) const DROPPED_FILE: &str = "dropped.bin";

/// The files of `model/`. Copying them copies the model.
pub const MODEL_FILES: [&str; 4] = [MANIFEST, FITTED_FILE, DOCUMENTS_FILE, DROPPED_FILE];

/// The files of `corpus/`.
pub mod corpus {
    pub const PAPERS: &str = "papers.parquet";
    pub const TOKENS: &str = "tokens.bin";
    pub const FINGERPRINTS: &str = "fingerprints.bin";
    pub const UNREADABLE: &str = "unreadable.bin";
    pub const HEADER: &str = "corpus.json";
    /// Only in the corpus of a job with an encoder.
    pub const EMBEDDINGS: &str = "embeddings.bin";
    pub const FILES: [&str; 7] = [
        super::MANIFEST,
        HEADER,
        PAPERS,
        TOKENS,
        FINGERPRINTS,
        UNREADABLE,
        EMBEDDINGS,
    ];

    /// Those of [`FILES`] that the corpus in this folder must have.
    pub fn files_in(folder: &std::path::Path) -> Vec<&'static str> {
        let is_due = |name: &&str| *name != EMBEDDINGS || folder.join(name).exists();
        FILES.into_iter().filter(is_due).collect()
    }
}

/// Whether this path within a RUN is a file that redian writes. Any other is the user's.
pub(crate) fn is_ours(relative: &Path) -> bool {
    let among = |names: &[&str], path: &Path| names.iter().any(|name| path == Path::new(name));
    match relative.strip_prefix(MODEL) {
        Ok(within) => among(&MODEL_FILES, within),
        Err(_) => drawn().any(|name| relative == Path::new(&name)),
    }
}

/// Either mark will do, so that a RUN with a damaged model can still be replaced.
pub fn is_run(folder: &Path) -> bool {
    names_program(&folder.join(MODEL).join(MANIFEST)) || names_program(&folder.join(RUN_JSON))
}

/// Users name folders of their own `corpus` too, so the name alone does not tell.
pub fn is_corpus(folder: &Path) -> bool {
    names_program(&folder.join(MANIFEST)) || names_program(&folder.join(corpus::HEADER))
}

fn names_program(json: &Path) -> bool {
    std::fs::read(json)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok())
        .is_some_and(|json| json["program"] == PROGRAM)
}

/// The value of `program` in `run.json` and in manifests.
pub const PROGRAM: &str = "redian";
