//! Subject headings that are starred as a paper's main topics. The others are mostly "Humans"
//! and "Female".

/// The starred headings of a list, without their stars and qualifiers, between semicolons.
pub(super) fn major(headings: &str) -> String {
    let starred = headings.split([';', '\n']).filter(|it| it.contains('*'));
    let names = starred.filter_map(|heading| heading.split(['/', '[']).next());
    names
        .map(|name| format!("{};", name.trim().trim_start_matches('*')))
        .collect()
}
