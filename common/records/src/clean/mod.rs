//! Removes what databases and publishers add to a text. Text that needs nothing is not copied.

mod boilerplate;
mod copyright;
mod labels;
mod markup;

pub(crate) use markup::strip_markup;

use crate::fields::fold;

/// What stands in an empty cell, folded.
const PLACEHOLDERS: &str = "na nan none null nil nat inf unknown nd 无 無 暂无 暫無 空 不详 \
    noabstract noabstractavailable noabstractisavailable noabstractprovided noabstractfound \
    noabstractisavailableforthisarticle noabstractavailableforthisarticle abstractnotavailable \
    abstractunavailable noneavailable notavailable withoutabstract thisarticledoesnothaveanabstract abstract \
    nokeywords nokeywordsavailable 无可用摘要 无摘要 無摘要 暂无摘要 暫無摘要 摘要暂无 暂无简介 暂无关键词";
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NULL!"];

/// Whether a value only says that there is none.
pub(crate) fn is_placeholder(value: &str) -> bool {
    let value = value.trim();
    // Na and Nd are elements.
    if value.len() > 60 || matches!(value, "Na" | "Nd") {
        return false;
    }
    let folded = fold(value);
    folded.is_empty()
        || SPREADSHEET_ERRORS.contains(&value)
        || PLACEHOLDERS
            .split_ascii_whitespace()
            .any(|placeholder| placeholder == folded)
}

pub(crate) fn title(text: String) -> String {
    let text = one_line(strip_markup(text));
    let missing = SPREADSHEET_ERRORS.contains(&text.as_str())
        || text.eq_ignore_ascii_case("[No title available]");
    if missing { String::new() } else { text }
}

pub(crate) fn r#abstract(text: String) -> String {
    let text = prose(text);
    if is_placeholder(&text) {
        String::new()
    } else {
        text
    }
}

pub(crate) fn prose(text: String) -> String {
    if text.is_empty() {
        return text;
    }
    let text = trimmed(boilerplate::strip(strip_markup(text)));
    trimmed(labels::strip(trimmed(copyright::strip(text))))
}

/// Trims, and makes each run of white space one space.
pub(crate) fn one_line(text: String) -> String {
    let mut after_space = true;
    let tidy = text.chars().all(|c| {
        let fits = !c.is_whitespace() || (c == ' ' && !after_space);
        after_space = c == ' ';
        fits
    });
    if tidy && !after_space {
        text
    } else {
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn trimmed(text: String) -> String {
    let inner = text.trim();
    if inner.len() == text.len() {
        text
    } else {
        inner.to_owned()
    }
}

pub(crate) fn ends_sentence(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '\n' | '。' | '！' | '？' | '．')
}

#[cfg(test)]
mod tests;
