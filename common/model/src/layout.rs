//! The names of the files in a RUN folder.

use std::path::Path;

pub const REPORT: &str = "report.html";
pub const HOTSPOTS: &str = "hotspots.csv";
pub const DOCUMENTS: &str = "documents.csv";
pub const DROPPED: &str = "dropped.csv";
pub const VOCABULARY: &str = "vocabulary.csv";
pub const RUN_JSON: &str = "run.json";
pub const MODEL: &str = "model";

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const FITTED_FILE: &str = "fitted.bin";
pub(crate) const DOCUMENTS_FILE: &str = "documents.bin";
pub(crate) const DROPPED_FILE: &str = "dropped.bin";

/// The files of `model/`. Copying them copies the model.
pub const MODEL_FILES: [&str; 4] = [MANIFEST, FITTED_FILE, DOCUMENTS_FILE, DROPPED_FILE];

/// Whether this path within a RUN is a file that redian writes. Any other is the user's.
pub(crate) fn is_ours(relative: &Path) -> bool {
    let among = |names: &[&str], path: &Path| names.iter().any(|name| path == Path::new(name));
    match relative.strip_prefix(MODEL) {
        Ok(within) => among(&MODEL_FILES, within),
        Err(_) => among(
            &[REPORT, HOTSPOTS, DOCUMENTS, DROPPED, VOCABULARY, RUN_JSON],
            relative,
        ),
    }
}

/// Either mark will do, so that a RUN with a damaged model can still be replaced.
pub(crate) fn is_run(folder: &Path) -> bool {
    [folder.join(MODEL).join(MANIFEST), folder.join(RUN_JSON)]
        .iter()
        .any(|path| {
            std::fs::read(path)
                .ok()
                .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok())
                .is_some_and(|json| json["program"] == PROGRAM)
        })
}

/// The value of `program` in `run.json` and in the model's manifest.
pub const PROGRAM: &str = "redian";
