//! HTML and JATS tags, entities, control characters, and CNKI's own marks.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

/// Only these, and names that are opened and closed, are tags, so that `<unk>`, `List<String>` and `a<b and c>d` survive.
const INLINE: &str = "a b i u em strong sub sup inf span font small big tt code scp sc italic bold \
    underline roman monospace ext-link uri xref inline-formula formula tex tex-math math mi mo mn \
    mrow msub msup mtext named-content styled-content mark img inline-graphic \
    mspace none mprescripts";
const BLOCK: &str = "p br div li ul ol h1 h2 h3 h4 h5 h6 hr sec title abstract abstracttext list \
    list-item para blockquote table tbody tr td th html body abstractsection heading simple-para \
    simplepara listitem disp-formula";
const NAMESPACES: [&str; 4] = ["jats", "mml", "ce", "ns"];
const MAX_TAG_BYTES: usize = 600;
/// How far from a tag of an unknown name its partner is sought.
const MAX_PAIR_BYTES: usize = 2000;

static CNKI_BREAK: LazyLock<Finder> = LazyLock::new(|| Finder::new("(#br)"));

pub(crate) fn strip_markup(text: String) -> String {
    let text = without_tags(text);
    let is_control = |byte: u8| byte < b' ' && byte != b'\n' && byte != b'\t';
    // Not `any`, whose early exit would keep it from being vectorised.
    if text
        .bytes()
        .fold(false, |seen, byte| seen | is_control(byte))
    {
        text.replace(|c| u8::try_from(c).is_ok_and(is_control), " ")
    } else {
        text
    }
}

fn without_tags(mut text: String) -> String {
    if CNKI_BREAK.find(text.as_bytes()).is_some() {
        text = text.replace("(#br)", "\n");
    }
    if memchr::memchr3(b'<', b'&', b'\r', text.as_bytes()).is_none() {
        return text;
    }
    // Some exports escape what was escaped already.
    for _ in 0..2 {
        if let Cow::Owned(decoded) = html_escape::decode_html_entities(&text) {
            text = decoded;
        }
    }
    if text.contains("<![CDATA[") {
        text = text.replace("<![CDATA[", "").replace("]]>", "");
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(at) = memchr::memchr2(b'<', b'\r', rest.as_bytes()) {
        plain.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, breaks_line) = if let Some(after) = rest.strip_prefix('\r') {
            (1, !after.starts_with(['\r', '\n']))
        } else if let Some((length, is_block)) = tag(&text[..text.len() - rest.len()], rest) {
            (length, is_block && !plain.ends_with('\n'))
        } else {
            plain.push('<');
            (1, false)
        };
        if breaks_line {
            plain.push('\n');
        }
        rest = &rest[length..];
    }
    plain + rest
}

/// The length of the tag that `text` starts with, and whether it separates words.
fn tag(before: &str, text: &str) -> Option<(usize, bool)> {
    let window = &text.as_bytes()[1..text.len().min(MAX_TAG_BYTES)];
    let end = memchr::memchr2(b'>', b'<', window).filter(|&end| window[end] == b'>')? + 1;
    let inner = &text[1..end];
    if inner == "正" || (inner.starts_with("!--") && inner.ends_with("--")) {
        return Some((end + 1, false));
    }
    let inner = inner
        .strip_prefix('/')
        .unwrap_or(inner)
        .trim_end_matches('/');
    let (name, attributes) = inner.split_once(char::is_whitespace).unwrap_or((inner, ""));
    if !attributes.trim().is_empty() && !starts_with_attribute(attributes.trim_start()) {
        return None;
    }
    let closes_itself = !attributes.is_empty() && text[..end].ends_with('/');
    let has_partner = || closes_itself || is_paired(before, text, name);
    let (namespace, name) = name.split_once(':').unwrap_or(("", name));
    let among = |names: &str| {
        names
            .split_ascii_whitespace()
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    let namespace = namespace.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_block = among(BLOCK);
    (is_block || among(INLINE) || NAMESPACES.contains(&namespace) || has_partner())
        .then_some((end + 1, is_block))
}

/// Whether the tag that `text` starts with is closed soon after, or was opened shortly before.
fn is_paired(before: &str, text: &str, name: &str) -> bool {
    let holds =
        |window: &[u8], mark: String| memchr::memmem::find(window, mark.as_bytes()).is_some();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return false;
    }
    if text.starts_with("</") {
        let window = &before.as_bytes()[before.len().saturating_sub(MAX_PAIR_BYTES)..];
        holds(window, format!("<{name}>")) || holds(window, format!("<{name} "))
    } else {
        holds(
            &text.as_bytes()[..text.len().min(MAX_PAIR_BYTES)],
            format!("</{name}>"),
        )
    }
}

fn starts_with_attribute(text: &str) -> bool {
    text.split_once('=').is_some_and(|(name, _)| {
        name.len() > 1
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphabetic() || b":-".contains(&byte))
    })
}
