//! The page and its modules.

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../web/", $name)))),*]
    };
}

/// A file's media type and content.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let files = files![
        "index.html",
        "app.css",
        "api.js",
        "dom.js",
        "explore.js",
        "facets.js",
        "job.js",
        "main.js",
        "map.js",
        "paper.js",
        "revise.js",
        "start.js",
        "state.js",
        "takeaway.js",
        "topics.js",
        "uploads.js",
        "years.js"
    ];
    let (_, content) = files.into_iter().find(|file| file.0 == name)?;
    Some((media_type(name), content))
}

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
