//! The institution in an address, without its departments.

use redian_types::is_han;

use super::{SEPARATORS, countries, tidy};

/// The starts of words that mark a university or an academy, in the languages of most addresses.
const UNIVERSITY: [&str; 7] = [
    "univ",
    "üniv",
    "uniwers",
    "politec",
    "polytech",
    "hochschule",
    "academ",
];
/// The starts of words that mark some other body.
const BODY: [&str; 17] = [
    "inst",
    "istitut",
    "coll",
    "hosp",
    "lab",
    "cent",
    "ctr",
    "corp",
    "compan",
    "ltd",
    "gmbh",
    "museum",
    "librar",
    "council",
    "minist",
    "agenc",
    "foundation",
];
/// What a part of an institution starts with.
const DEPARTMENT: [&str; 14] = [
    "dep",
    "dipart",
    "dépar",
    "school",
    "sch ",
    "facul",
    "fakul",
    "fac ",
    "div",
    "graduate",
    "college of",
    "section",
    "key lab",
    "state key",
];
const STREET: [&str; 9] = [
    "park", "pk", "road", "rd", "avenue", "ave", "drive", "street", "city",
];

/// What the name of a Chinese institution ends in. The first two outrank the rest.
const CHINESE_ENDS: [&str; 16] = [
    "大学",
    "学院",
    "大學",
    "學院",
    "医院",
    "研究院",
    "研究所",
    "图书馆",
    "公司",
    "学校",
    "党校",
    "出版社",
    "博物馆",
    "档案馆",
    "中心",
    "中学",
];

/// One for each address in these values, without the names of its authors and their mail.
pub(super) fn addresses(values: &[String]) -> Vec<String> {
    let mut addresses = Vec::new();
    for value in values {
        // CSSCI writes "[作者]单位/[作者]单位", and Web of Science "[Doe, J; Roe, K] Address".
        let value = value.replace("/[", ";[");
        let outside = value
            .split('[')
            .map(|part| part.rsplit(']').next().unwrap_or(part));
        let value = tidy_lines(&String::from_iter(outside));
        let parts = Vec::from_iter(value.split(SEPARATORS));
        for (place, part) in parts.iter().enumerate() {
            let role = |part: &str| part.to_ascii_lowercase().find(" author),");
            let address = role(part).map_or(*part, |at| &part[at + " author),".len()..]);
            // Several authors may share one address for reprints.
            let is_name = role(part).is_none()
                && part.matches(',').count() == 1
                && parts
                    .get(place + 1)
                    .is_some_and(|next| role(next).is_some())
                && countries::of_address(part).is_none();
            let address = address
                .split("Electronic address")
                .next()
                .unwrap_or(address);
            let words = Vec::from_iter(address.split(' ').filter(|word| !word.contains('@')));
            let address = words
                .join(" ")
                .trim_matches([' ', '.', ',', ':'])
                .to_owned();
            if !is_name && address.contains(char::is_alphabetic) {
                addresses.push(address);
            }
        }
    }
    addresses
}

fn tidy_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| tidy(line.into()))).join("\n")
}

/// `comes_first` says that the database puts the institution before its departments.
pub(super) fn of(address: &str, comes_first: bool) -> Vec<String> {
    match address.contains(is_han) {
        true => chinese(address),
        false => Vec::from_iter(western(address, comes_first)),
    }
}

fn western(address: &str, comes_first: bool) -> Option<String> {
    let mut parts = Vec::from_iter(address.split(',').map(str::trim));
    let has_country = countries::of_address(address).is_some();
    parts.truncate(parts.len() - usize::from(has_country));
    let rank = |part: &&str| {
        let lower = part.to_lowercase();
        let words = Vec::from_iter(lower.split([' ', '-', '.']).filter(|word| !word.is_empty()));
        let has = |starts: &[&str]| {
            words
                .iter()
                .any(|word| starts.iter().any(|start| word.starts_with(start)))
        };
        let is_street = lower.starts_with(|c: char| c.is_ascii_digit())
            || words.last().is_some_and(|last| STREET.contains(last));
        let is_technical = has(&["inst"])
            && words.last().is_some_and(|last| last.starts_with("technol"))
            && !lower.contains(" and ");
        match () {
            () if is_street => 4,
            () if has(&UNIVERSITY) || words.contains(&"acad") => 0,
            () if DEPARTMENT.iter().any(|start| lower.starts_with(start)) => 3,
            () if is_technical => 0,
            () if has(&BODY) || words.contains(&"inc") => 1,
            () => 2,
        }
    };
    let best = match comes_first {
        true => *parts.first()?,
        false => parts.iter().copied().min_by_key(rank)?,
    };
    // A name such as "University of California, Berkeley" is no address.
    let is_name = !has_country
        && parts.len() == 2
        && best == parts[0]
        && rank(&parts[1]) == 2
        && !comes_first;
    Some(if is_name { address } else { best }.to_owned())
}

fn chinese(address: &str) -> Vec<String> {
    let address = address.replace('（', "(").replace('）', ")");
    let parts = address
        .split([',', '，', '.', '/', ' ', '、'])
        .filter(|part| part.contains(is_han));
    // What follows the first part is a department or a town, unless it is another university.
    let parts = parts
        .enumerate()
        .filter(|(place, part)| *place == 0 || part.contains("大学"));
    parts
        .map(|(_, part)| {
            chinese_top(part.trim_start_matches(|c: char| c.is_ascii_digit() || "()".contains(c)))
                .to_owned()
        })
        .collect()
}

fn chinese_top(name: &str) -> &str {
    let end_of = |ends: &[&str]| {
        let found = ends.iter().flat_map(|end| name.match_indices(end));
        // The institutes of an academy (科学院) count on their own, as Chinese surveys have them.
        let found = found.filter(|&(at, end)| {
            at >= "某某".len() && !(end == "学院" && name[..at].ends_with('科'))
        });
        found.map(|(at, end)| at + end.len()).min()
    };
    let Some(end) = end_of(&CHINESE_ENDS[..4]).or_else(|| end_of(&CHINESE_ENDS[4..])) else {
        return name.trim_end_matches(|c: char| c.is_ascii_digit());
    };
    // 中国矿业大学(北京) is a university of its own.
    let campus = name[end..]
        .strip_prefix('(')
        .and_then(|rest| rest.find(')'));
    &name[..end
        + campus
            .filter(|&length| length == "北京".len())
            .map_or(0, |length| length + 2)]
}
