//! The TeX that BibTeX values hold, as plain text.

use unicode_normalization::char::compose;

use crate::clean::one_line;

const ACCENTS: [(&str, char); 13] = [
    ("`", '\u{300}'),
    ("'", '\u{301}'),
    ("^", '\u{302}'),
    ("~", '\u{303}'),
    ("=", '\u{304}'),
    ("u", '\u{306}'),
    (".", '\u{307}'),
    ("\"", '\u{308}'),
    ("r", '\u{30a}'),
    ("H", '\u{30b}'),
    ("v", '\u{30c}'),
    ("c", '\u{327}'),
    ("k", '\u{328}'),
];
const SYMBOLS: &str = "ss=ß o=ø O=Ø l=ł L=Ł ae=æ AE=Æ oe=œ aa=å AA=Å i=i j=j alpha=α beta=β gamma=γ \
    delta=δ epsilon=ε theta=θ kappa=κ lambda=λ mu=μ pi=π sigma=σ tau=τ phi=φ omega=ω times=× pm=± \
    leq=≤ geq=≥ textless=< textgreater=> textendash=– textemdash=— textquoteright=’ textquoteleft=‘ \
    textquotesingle=' textquotedblleft=“ textquotedblright=” textcopyright=© copyright=© \
    textbackslash=\\ ldots=… LaTeX=LaTeX TeX=TeX";
const FONT_SWITCHES: [&str; 8] = ["em", "it", "bf", "rm", "sc", "tt", "sf", "relax"];

pub(super) fn plain(tex: &str) -> String {
    let mut text = String::with_capacity(tex.len());
    let mut rest = tex;
    while let Some(at) = rest.find(['\\', '{', '}', '~']) {
        text.push_str(&rest[..at]);
        let mark = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        match mark {
            b'\\' => rest = command(rest, &mut text),
            // A tie joins two words; "~5%" means about.
            b'~' => text.push(
                if text.ends_with(|c: char| c.is_alphanumeric() || c == '.') {
                    ' '
                } else {
                    '~'
                },
            ),
            _ => {}
        }
    }
    one_line(text + rest)
}

/// Writes the command whose name `tex` starts with, and returns what follows it.
fn command<'a>(tex: &'a str, text: &mut String) -> &'a str {
    let letters = tex.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, rest) = tex.split_at(if letters > 0 {
        letters
    } else {
        tex.chars().next().map_or(0, char::len_utf8)
    });
    if let Some((_, accent)) = ACCENTS.iter().find(|(known, _)| *known == name) {
        let mut argument = rest.trim_start_matches([' ', '{', '\\']).chars();
        if let Some(letter) = argument.next().and_then(|letter| compose(letter, *accent)) {
            text.push(letter);
            return argument.as_str();
        }
    }
    let symbol = SYMBOLS
        .split_ascii_whitespace()
        .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    text.push_str(match (symbol, name) {
        (Some(symbol), _) => symbol,
        (_, "\\" | "," | ";") => " ",
        (_, "-" | "/") => "",
        _ if letters > 0 && (rest.starts_with('{') || FONT_SWITCHES.contains(&name)) => "",
        _ => name,
    });
    rest
}

#[test]
fn commands_become_the_text_that_they_set() {
    let tex = r#"{N}a\"{\i}ve {\'e}lan in \textit{Espa\~na} \& Fran\c{c}e: {\em 5\%},
        {$\alpha$}-level, Fig.~2, ~3 {[}sic]"#;
    assert_eq!(
        plain(tex),
        "Naïve élan in España & Françe: 5%, $α$-level, Fig. 2, ~3 [sic]"
    );
}
