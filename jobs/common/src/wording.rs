//! Parts of messages.

const MOST_NAMED: usize = 8;

/// The first few in quotation marks, and the number of the rest.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(MOST_NAMED);
    let first: Vec<String> = first.map(|name| format!("“{name}”")).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
