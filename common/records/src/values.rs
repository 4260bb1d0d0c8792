//! Years, counts and DOIs, however they are spelled.

use std::ops::RangeInclusive;

/// Any other year is mistyped, and counts as missing.
pub const YEARS: RangeInclusive<i64> = 1000..=2199;
/// Serial dates of spreadsheets, from 1970 on: a smaller number is likelier a mistyped year, as 20219 is.
const SERIAL_DATES: RangeInclusive<i64> = SERIAL_OF_1970..=73_000;
const SERIAL_OF_1970: i64 = 25_569;
const SECONDS_A_DAY: i64 = 86_400;

/// The half-width form of a full-width character.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        _ => c,
    }
}

fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter(|run| !run.is_empty())
}

/// A whole number as a spreadsheet's scientific format writes it: `1.2E+03`.
fn scientific(text: &str) -> Option<i64> {
    let text = Some(text.trim()).filter(|text| text.contains(['e', 'E']))?;
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (number.fract() == 0.0).then_some(number as i64)
}

/// The year of a date that spells it out, or of a spreadsheet's or a computer's date number.
pub(crate) fn year(date: &str) -> Option<i32> {
    if let Some(number) = scientific(date) {
        return year(&number.to_string());
    }
    let chinese_digit = |c| "〇一二三四五六七八九".chars().position(|digit| digit == c);
    let ascii = |c| match c {
        '零' | '○' => '0',
        _ => chinese_digit(c).map_or(narrow(c), |digit| char::from(b'0' + digit as u8)),
    };
    let date: String = date.trim().chars().map(ascii).collect();
    let in_range = |year: i64| YEARS.contains(&year).then_some(year as i32);
    if let Some(rest) = date
        .strip_prefix("民國")
        .or_else(|| date.strip_prefix("民国"))
    {
        return in_range(digit_runs(rest).next()?.parse::<i16>().ok()? as i64 + 1911);
    }
    let runs: Vec<&str> = digit_runs(&date).collect();
    let whole = date
        .split(['.', ','])
        .next()
        .and_then(|whole| whole.parse::<i64>().ok());
    let spelled = || {
        let years = runs
            .iter()
            .filter(|run| run.len() == 4)
            .filter_map(|run| in_range(run.parse().ok()?));
        // A volume or a page may look like a year, but seldom like a recent one.
        years.min_by_key(|year| !(1900..2100).contains(year))
    };
    match (whole, runs.as_slice()) {
        (Some(serial), _) if SERIAL_DATES.contains(&serial) => {
            in_range(year_of_day(serial - SERIAL_OF_1970))
        }
        (_, [thousands, rest])
            if thousands.len() == 1 && rest.len() == 3 && date.chars().count() == 5 =>
        {
            in_range(format!("{thousands}{rest}").parse().ok()?)
        }
        _ => compact_year(runs.first()?)
            .or_else(spelled)
            .or_else(|| in_range(epoch_year(whole?)?)),
    }
}

/// 202003, 20200315, and the same with a time of day.
fn compact_year(digits: &str) -> Option<i32> {
    let part = |from: usize, to: usize| digits.get(from..to)?.parse::<i32>().ok();
    let year = part(0, 4).filter(|year| (1900..2100).contains(year))?;
    let fits = matches!(digits.len(), 6 | 8 | 10 | 12 | 14) && part(4, 6)? <= 12;
    fits.then_some(year)
}

/// Seconds, milliseconds, microseconds or nanoseconds since 1970.
fn epoch_year(count: i64) -> Option<i64> {
    let per_second = match count.unsigned_abs().checked_ilog10()? + 1 {
        9..=10 => 1,
        11..=13 => 1_000,
        14..=16 => 1_000_000,
        17.. => 1_000_000_000,
        _ => return None,
    };
    Some(year_of_day(count.div_euclid(per_second * SECONDS_A_DAY)))
}

/// The year of a day counted from 1970. Every fourth year from 1901 to 2099 is a leap year.
pub(crate) fn year_of_day(day: i64) -> i64 {
    1970 + (4 * day + 2).div_euclid(1461)
}

/// The likeliest year of `3/15/21`, `15-Mar-21` or `Mar-21`.
pub(crate) fn two_digit_year(date: &str) -> Option<i32> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let date = date.to_lowercase();
    let day: String = date
        .split(' ')
        .filter(|part| !part.contains(':'))
        .collect::<Vec<_>>()
        .join(" ");
    let runs: Vec<&str> = digit_runs(&day).collect();
    let names_month = MONTHS.iter().any(|month| day.contains(month));
    let digits = match runs.as_slice() {
        [first, ..] if day.contains('年') => first,
        [first, _, _] if first.len() == 2 && *first > "31" => first,
        [_, _, last] => last,
        [_, last] if names_month => last,
        [last] if names_month && day.ends_with(&format!("-{last}")) => last,
        _ => return None,
    };
    let year: i32 = digits.parse().ok().filter(|_| digits.len() == 2)?;
    Some(if year < 50 { 2000 + year } else { 1900 + year })
}

/// A whole number such as `1,234`, `1 234`, `12.0`, `1.2万` or `35次`.
pub(crate) fn count(text: &str) -> Option<u32> {
    if let Some(number) = scientific(text) {
        return u32::try_from(number).ok();
    }
    let text: String = text.chars().map(narrow).collect();
    let (before, text) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    // #DIV/0! is no count.
    if before.ends_with(['-', '−', '/']) {
        return None;
    }
    let is_mark = |c: char| matches!(c, ',' | '.' | '\'' | ' ' | '\u{a0}' | '\u{202f}');
    let end = text
        .find(|c: char| !c.is_ascii_digit() && !is_mark(c))
        .unwrap_or(text.len());
    let (number, unit) = text.split_at(end);
    let scale = match unit {
        "k" | "K" => Some(1e3),
        _ => unit.starts_with(['万', '萬']).then_some(1e4),
    };
    if let Some(scale) = scale {
        return u32::try_from((number.trim().parse::<f64>().ok()? * scale).round() as u64).ok();
    }
    let mut groups = digit_runs(number);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        if group.len() == 3 {
            digits.push_str(group);
        } else if group.bytes().any(|digit| digit != b'0') {
            return None;
        }
    }
    digits.parse().ok()
}

/// The DOI in a cell, without `doi:` or the resolver's address.
pub(crate) fn doi(text: &str) -> Option<String> {
    let text = text.replace("%2F", "/").replace("%2f", "/");
    text.split_whitespace().find_map(|word| {
        let doi = word[word.find("10.")?..].trim_end_matches(['.', ',', ';']);
        let (prefix, suffix) = doi.split_once('/')?;
        let is_prefix = prefix.len() > 3
            && prefix
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.');
        (is_prefix && !suffix.is_empty()).then(|| doi.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_year_with_a_digit_too_many_is_no_serial_date() {
        for typed in ["20219", "20201", "20109", "19999", "22021", "12021"] {
            assert_eq!(year(typed), None, "{typed}");
        }
    }

    #[test]
    fn every_spelling_of_a_date_gives_its_year() {
        let dates = "2021|2021.0|2,021|2021-03-15|2021/3/15 10:00|15.03.2021|03/15/2021|2021.03|\
            15 March 2021|Mar 15, 2021|2021 Jan-Feb|2021///|2021年3月15日|二〇二一年三月|２０２１|\
            民國110年|20210315|202103|20210315103000|2021-03-15T10:00:00+0800|44270|44270.5|\
            1615766400|1615766400000|1615766400000000000|2021,43(2):1146-1155|vol. 1234, 2021|\
            20210315T101500+1000|2.021E+03";
        for date in dates.split('|') {
            assert_eq!(year(date), Some(2021), "{date}");
        }
        for date in [
            "", "in press", "0", "12", "9999", "SEP 22", "3/15/21", "1234567",
        ] {
            assert_eq!(year(date), None, "{date}");
        }
    }

    #[test]
    fn day_numbers_agree_with_the_calendar() {
        let mut first_day = -(69 * 365 + 17);
        for year in 1901..2100 {
            assert_eq!(year_of_day(first_day), year);
            first_day += if year % 4 == 0 { 366 } else { 365 };
            assert_eq!(year_of_day(first_day - 1), year);
        }
    }

    #[test]
    fn two_digit_years_are_guessed_only_in_dates() {
        for date in ["3/15/21", "15-Mar-21", "Mar-21", "21年3月", "3/15/21 10:30"] {
            assert_eq!(two_digit_year(date), Some(2021), "{date}");
        }
        assert_eq!(two_digit_year("98/03/15"), Some(1998));
        for text in ["SEP 22", "21", "12-15"] {
            assert_eq!(two_digit_year(text), None, "{text}");
        }
    }

    #[test]
    fn counts_ignore_grouping_and_units() {
        for text in [
            "12000",
            "12,000",
            "12.000",
            "12 000",
            "12000.0",
            "1.2万",
            "12k",
            "1.20E+04",
            "1,2e4",
            "12000次",
            "１２０００",
        ] {
            assert_eq!(count(text), Some(12_000), "{text}");
        }
        for text in ["", "many", "-1", "1.5", "99999999999", "1e99", "#DIV/0!"] {
            assert_eq!(count(text), None, "{text}");
        }
    }

    #[test]
    fn dois_lose_their_wrapping() {
        for text in [
            "10.5555/a(1)",
            "doi: 10.5555/a(1).",
            "https://doi.org/10.5555%2Fa(1)",
            "10.5555/a(1) [doi]",
        ] {
            assert_eq!(doi(text).as_deref(), Some("10.5555/a(1)"), "{text}");
        }
        for text in [
            "N/A",
            "CNKI:SUN:ABCD.0.2010-01-001",
            "10.5555/",
            "https://doi.org/",
        ] {
            assert_eq!(doi(text), None, "{text}");
        }
    }
}
