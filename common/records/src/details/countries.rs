//! Countries and regions, by their usual short English names.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::tidy;

const UNITED_STATES: &str = "United States";
const STATE_CODES: &str = "AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV \
    NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY";

/// A line for each: its code by ISO 3166 or `--`, its name, and other spellings, parted by `|`.
const TABLE: &str = include_str!("countries.txt");

static BY_SPELLING: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let spellings =
        |(_, names): (_, &'static str)| names.split('|').map(move |it| (key(it), first(names)));
    rows().flat_map(spellings).collect()
});

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.lines().filter_map(|line| line.split_once(' '))
}

fn first(names: &str) -> &str {
    names.split('|').next().unwrap_or(names)
}

fn key(name: &str) -> String {
    let name = name.trim().to_lowercase().replace('&', "and");
    name.strip_prefix("the ")
        .unwrap_or(&name)
        .nfkd()
        .filter(|c| c.is_alphabetic())
        .collect()
}

/// The one that an address ends in.
pub(super) fn of_address(address: &str) -> Option<&'static str> {
    let (_, last) = address.rsplit_once(',')?;
    let words = Vec::from_iter(
        last.split_whitespace()
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit())),
    );
    // Older American addresses end in the state.
    let is_state = matches!(words[..], [word] if STATE_CODES.split(' ').any(|code| code == word));
    if is_state || words.last() == Some(&"USA") {
        return Some(UNITED_STATES);
    }
    BY_SPELLING.get(&key(&words.join(" "))).copied()
}

/// Those in an item of a column of countries. One that is not known stays as it is written.
pub(super) fn listed(item: &str) -> Vec<String> {
    let known = |name: &str| {
        let by_code = || {
            rows()
                .find(|(code, _)| *code == name.trim())
                .map(|(_, names)| first(names))
        };
        BY_SPELLING
            .get(&key(name))
            .copied()
            .or_else(by_code)
            .map(String::from)
    };
    match known(item) {
        Some(name) => vec![name],
        None => item
            .split([',', '，', '、'])
            .map(|name| known(name).unwrap_or_else(|| tidy(name.into())))
            .collect(),
    }
}
