//! Splits a cell of keywords, by the strongest separator that it holds.

use redian_types::is_han;

const SEMICOLONS: [char; 2] = [';', '；'];

/// For keywords that came as a list, or from a database that always writes semicolons.
pub(crate) fn split_at_semicolons(cell: &str) -> Vec<&str> {
    cell.split(SEMICOLONS).collect()
}

pub(crate) fn split(cell: &str) -> Vec<&str> {
    let cell = cell.trim();
    // A list as Python prints it.
    if let Some(list) = cell
        .strip_prefix('[')
        .and_then(|cell| cell.strip_suffix(']'))
        && (list.is_empty() || list.starts_with(['\'', '"']))
    {
        let quote = |c: Option<char>| matches!(c, Some('\'' | '"'));
        let parts = split_where(list, |before, c, _| matches!(c, ',' | ' ') && quote(before));
        return parts
            .into_iter()
            .map(|part| part.trim_matches([' ', '\'', '"']))
            .collect();
    }
    let digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
    let han = |c: Option<char>| c.is_some_and(is_han);
    let by_marks = split_where(cell, |_, c, _| {
        SEMICOLONS.contains(&c) || matches!(c, '|' | '\n' | '\t')
    });
    if by_marks.len() > 1 {
        return by_marks;
    }
    // The comma of 2,4-D is not a separator.
    let by_commas = split_where(cell, |before, c, after| {
        matches!(c, ',' | '，' | '、') && !(digit(before) && digit(after))
    });
    let between_han = split_where(cell, |before, c, after| {
        c.is_whitespace() && han(before) && (han(after) || after == Some(c))
    });
    // One keyword of a Chinese list may hold a 、 itself: 中、西部地区.
    let is_slashed = cell.contains(is_han) && cell.matches(['/', '／']).count() > by_commas.len();
    if by_commas.len() > 1 && by_commas.len() >= between_han.len() && !is_slashed {
        return by_commas;
    }
    if between_han.len() > 1 || (!is_slashed && has_word_after_han(cell)) {
        let at_han = split_where(cell, |before, c, after| {
            c.is_whitespace() && (han(before) || han(after))
        });
        return at_han.into_iter().flat_map(split_at_names).collect();
    }
    let by_slashes: Vec<&str> = cell.split(['/', '／']).collect();
    match by_slashes.as_slice() {
        [left, right] if joins_acronyms(left, right) => vec![cell],
        _ => by_slashes,
    }
}

/// CSSCI separates by slashes alone, even where a keyword holds a comma.
pub(crate) fn slashes_to_semicolons(cell: &str) -> String {
    let mut list = String::new();
    let last_word = |text: &str| {
        text.bytes()
            .rev()
            .take(4)
            .take_while(u8::is_ascii_alphabetic)
            .count()
    };
    for part in cell.split(['/', '／']) {
        let first_word = part.bytes().take_while(u8::is_ascii_uppercase).count();
        // B/S and TCP/IP, but not CNKI/CSSCI.
        let joins = (1..=2).contains(&first_word)
            && part.bytes().take_while(u8::is_ascii_alphabetic).count() == first_word
            && (1..=3).contains(&last_word(&list));
        list.push(if joins { '/' } else { ';' });
        list.push_str(part);
    }
    list
}

/// 主题模型 LDA is a list. BP 神经网络 and 维生素 D are one keyword each.
fn has_word_after_han(cell: &str) -> bool {
    let words = || cell.split_whitespace();
    words().zip(words().skip(1)).any(|(left, right)| {
        left.ends_with(is_han) && right.len() > 1 && right.starts_with(char::is_alphanumeric)
    })
}

/// In a list that spaces separate, "CiteSpace Web of Science" is two keywords.
fn split_at_names(text: &str) -> Vec<&str> {
    let is_capitalised =
        |word: &str| word.len() > 2 && word.starts_with(|c: char| c.is_ascii_uppercase());
    let is_coined = |word: &str| word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for (left, right) in text.split(' ').zip(text.split(' ').skip(1)) {
        end += left.len() + 1;
        if is_capitalised(left) && is_capitalised(right) && (is_coined(left) || is_coined(right)) {
            parts.push(&text[std::mem::replace(&mut start, end)..end - 1]);
        }
    }
    parts.push(&text[start..]);
    parts
}

/// TCP/IP, I/O, B/S结构.
fn joins_acronyms(left: &str, right: &str) -> bool {
    let last_word = left
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    let is_acronym = !last_word.is_empty() && !last_word.contains(|c: char| c.is_ascii_lowercase());
    is_acronym && right.starts_with(|c: char| c.is_ascii_uppercase())
}

fn split_where(text: &str, parts: impl Fn(Option<char>, char, Option<char>) -> bool) -> Vec<&str> {
    let (mut pieces, mut start, mut before) = (Vec::new(), 0, None);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        if parts(before, c, text[end..].chars().next()) {
            pieces.push(&text[start..at]);
            start = end;
        }
        before = Some(c);
    }
    pieces.push(&text[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    fn split(cell: &str) -> Vec<&str> {
        super::split(cell)
            .into_iter()
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .collect()
    }

    #[test]
    fn every_separator_gives_the_same_keywords() {
        for separator in [
            ";", "；", ";;", "; ", ",", "，", "、", "/", " / ", "|", "\n", " ", "  ", "　",
        ] {
            let cell = ["主题模型", "文本挖掘", "deep learning"].join(separator);
            assert_eq!(
                split(&cell),
                ["主题模型", "文本挖掘", "deep learning"],
                "{separator:?}"
            );
        }
        assert_eq!(
            split("['topic model', \"Zipf's law\"]"),
            ["topic model", "Zipf's law"]
        );
    }

    #[test]
    fn a_chinese_list_keeps_to_its_own_separator() {
        for (cell, keywords) in [
            ("蜂群 LDA 蜜源", &["蜂群", "LDA", "蜜源"][..]),
            (
                "蜂群 CiteSpace Web of Science",
                &["蜂群", "CiteSpace", "Web of Science"],
            ),
            ("蜂群 蜜源 中、西部", &["蜂群", "蜜源", "中、西部"]),
            (
                "蜂群/蜜源/越冬/中、西部",
                &["蜂群", "蜜源", "越冬", "中、西部"],
            ),
            ("模糊 C 均值", &["模糊 C 均值"]),
        ] {
            assert_eq!(split(cell), keywords);
        }
    }

    #[test]
    fn weaker_separators_stay_inside_keywords() {
        assert_eq!(
            split("Models, Biological; input/output"),
            ["Models, Biological", "input/output"]
        );
        assert_eq!(split("2,4-D, TCP/IP"), ["2,4-D", "TCP/IP"]);
        for whole in ["TCP/IP", "B/S结构", "BP 神经网络", "deep learning"] {
            assert_eq!(split(whole), [whole]);
        }
    }
}
