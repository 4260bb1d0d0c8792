//! The headings of structured abstracts: "BACKGROUND:", 摘要, [目的/意义].
//!
//! A heading opens a sentence, holds only heading words, and is set off from what follows.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::ends_sentence;

/// An English heading that is not in capitals needs one of these, in the singular or the plural.
const HEADS: &str = "abstract summary background introduction objective aim purpose method \
    methodology result finding conclusion discussion significance interpretation originality \
    implication limitation motivation rationale";
const COMPANIONS: &str = "and of the & material patient subject participant design setting study \
    main principal key outcome measure measurement intervention context importance relevance \
    approach value practical social research clinical data source selection extraction synthesis \
    case presentation report review recent trial registration evidence level exposure unlabelled \
    hypothesis goal scope funding author message procedure statistical analysis experimental primary \
    secondary biological area covered expert opinion target audience";
const CHINESE_HEADS: &str =
    "摘要 提要 文摘 正文 背景 目的 目标 方法 结果 結果 结论 結論 意义 意義 局限 讨论";
const CHINESE_COMPANIONS: &str = "研究 内容 內容 中文 主要 过程 過程 应用 创新 价值 设计 对象 材料 \
    资料 文献 范围 发现 建议 与 與 和 及";
/// After these "Abstract" is no label: "Abstract Meaning Representation" is a name.
const ABSTRACT_THINGS: &str = "meaning interpretation argumentation expressionism syntax state data \
    algebra art categorial dialectical machine machines concept concepts reasoning wikipedia model \
    models semantic visual thinking painting";
const MAX_HEADING_BYTES: usize = 64;

static WIDE_MARKS: LazyLock<[Finder; 3]> = LazyLock::new(|| ["：", "】", "］"].map(Finder::new));

pub(super) fn strip(text: String) -> String {
    let body = without_bare_abstract(&text);
    // Where the first heading is set off by a space alone, the others are too.
    let spaced = heading(body, false).is_none() && heading(body, true).is_some();
    // "Background Bees dance. ResultsThey turn." One such word alone may be the subject.
    let unmarked = !body.starts_with("Abstract")
        && unmarked_heading(body).is_some_and(|length| {
            body.len() < text.len()
                || !body[length..].starts_with(' ')
                || has_other_heading(body, &body[..length])
        });
    let marked = memchr::memchr3(b':', b']', b'\n', body.as_bytes()).is_some()
        || (!body.is_ascii()
            && WIDE_MARKS
                .iter()
                .any(|mark| mark.find(body.as_bytes()).is_some()));
    let mut kept = String::new();
    // `body[..copied]` is dealt with, and `at` is where a sentence may start.
    let (mut copied, mut at) = (0, 0);
    while (spaced || marked || unmarked) && at < body.len() {
        at = body.len() - body[at..].trim_start().len();
        let bare = || unmarked_heading(&body[at..]).filter(|_| unmarked);
        if let Some(length) = heading(&body[at..], spaced).or_else(bare) {
            kept.push_str(&body[copied..at]);
            if kept.ends_with('.') {
                kept.push(' ');
            }
            at = body.len() - body[at + length..].trim_start().len();
            copied = at;
        } else {
            let sentence = body[at..]
                .split_inclusive(|c| ends_sentence(c) || matches!(c, ';' | '；'))
                .next();
            at += sentence.map_or(0, str::len);
        }
    }
    if copied == 0 && body.len() == text.len() {
        text
    } else {
        kept + &body[copied..]
    }
}

fn without_bare_abstract(text: &str) -> &str {
    let Some(rest) = text
        .strip_prefix("Abstract")
        .or_else(|| text.strip_prefix("ABSTRACT"))
    else {
        return text;
    };
    if let Some(rest) = rest
        .trim_start()
        .strip_prefix(['.', '—', '–'])
        .or_else(|| rest.strip_prefix(" - "))
    {
        return rest.trim_start();
    }
    let next_word = rest
        .trim_start()
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let is_label = match rest.starts_with(char::is_whitespace) {
        true => !ABSTRACT_THINGS
            .split_ascii_whitespace()
            .any(|it| it.eq_ignore_ascii_case(next_word)),
        // Not the S of ABSTRACTS.
        false => text.starts_with("Abstract") || !is_capitals(next_word),
    };
    if is_label && next_word.starts_with(|c: char| c.is_ascii_uppercase()) {
        rest.trim_start()
    } else {
        text
    }
}

fn has_other_heading(text: &str, first: &str) -> bool {
    let mut starts = text
        .match_indices(['.', '\n'])
        .map(|(at, _)| text[at + 1..].trim_start());
    starts.any(|sentence| !sentence.starts_with(first) && unmarked_heading(sentence).is_some())
}

/// The length of a heading in mixed case that only the capital of the next word sets off.
fn unmarked_heading(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_HEADING_BYTES)];
    let word_end = |start: usize| {
        start
            + 1
            + bytes[start + 1..]
                .iter()
                .take_while(|byte| byte.is_ascii_lowercase())
                .count()
    };
    let mut start = 0;
    while bytes.get(start)?.is_ascii_alphabetic() {
        let end = word_end(start);
        let word = &text[start..end];
        start = end + usize::from(bytes.get(end) == Some(&b' '));
        let opens = bytes.get(start)?.is_ascii_uppercase() || bytes[start].is_ascii_digit();
        // Most texts end the search here, before any list is read.
        if !(opens || word == "and" || text[start..].starts_with("and ")) || !is_heading_word(word)
        {
            return None;
        }
        // "Background And Aims" goes on.
        let goes_on =
            || is_among(HEADS, &text[start..word_end(start)]) || text[start..].starts_with("And ");
        if opens && !goes_on() && is_english_heading(&text[..end]) {
            return Some(end);
        }
    }
    None
}

fn is_heading_word(word: &str) -> bool {
    is_among(HEADS, word) || is_among(COMPANIONS, word)
}

/// In the singular or the plural.
fn is_among(list: &str, word: &str) -> bool {
    let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
    list.split_ascii_whitespace()
        .any(|known| known.eq_ignore_ascii_case(word) || known.eq_ignore_ascii_case(singular))
}

/// The length of the heading that `text` starts with, its marks included.
fn heading(text: &str, spaced: bool) -> Option<usize> {
    let end = (0..=text.len().min(MAX_HEADING_BYTES)).rfind(|&end| text.is_char_boundary(end))?;
    let window = &text[..end];
    if let Some(inner) = window.strip_prefix(['[', '【', '［', '〔']) {
        let (name, rest) = inner.split_once([']', '】', '］', '〕'])?;
        let rest = rest.strip_prefix([':', '：']).unwrap_or(rest);
        return is_heading(name).then_some(window.len() - rest.len());
    }
    let marked = window
        .split_once([':', '：', '\n'])
        .filter(|(name, rest)| is_heading(name) && !rest.starts_with([':', '/']));
    let by_space = || {
        let mut spaces = window
            .char_indices()
            .rev()
            .filter(|(_, c)| c.is_whitespace());
        spaces.find_map(|(at, _)| {
            let (name, rest) = window.split_at(at);
            // English needs capitals, and a sentence after it: not "RESULTS show".
            let stands_out =
                !name.is_ascii() || (is_capitals(name) && opens_sentence(rest.trim_start()));
            (stands_out && is_heading(name)).then_some((name, rest))
        })
    };
    let (_, rest) = marked.or_else(|| spaced.then(by_space).flatten())?;
    Some(window.len() - rest.len())
}

fn is_capitals(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_lowercase())
}

fn opens_sentence(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()) && !is_capitals(text)
}

fn is_heading(name: &str) -> bool {
    if name.is_ascii() {
        is_english_heading(name)
    } else {
        is_chinese_heading(name)
    }
}

fn is_english_heading(name: &str) -> bool {
    if !name.starts_with(|c: char| c.is_ascii_uppercase()) {
        return false;
    }
    let words = || {
        name.split([' ', '/', ',', '(', ')', '\''])
            .filter(|word| word.len() > 1)
    };
    words().all(is_heading_word)
        && words().any(|word| is_among(HEADS, word) || (is_capitals(name) && word.len() > 4))
}

fn is_chinese_heading(name: &str) -> bool {
    // 摘　要 is spaced out to line up with 关键词.
    let name: String = name
        .chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '/' | '／' | '、'))
        .collect();
    let (mut rest, mut has_head) = (name.as_str(), false);
    while !rest.is_empty() {
        let after = |list: &'static str| {
            list.split_ascii_whitespace()
                .find_map(|word| rest.strip_prefix(word))
        };
        let head = after(CHINESE_HEADS);
        has_head |= head.is_some();
        let Some(next) = head.or_else(|| after(CHINESE_COMPANIONS)) else {
            return false;
        };
        rest = next;
    }
    has_head
}
