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
const LETTERS: &str = "ss=ß o=ø O=Ø l=ł L=Ł ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å i=i j=j";
/// Each may also have "text", "up" or "var" before its name.
const SYMBOLS: &str = "alpha=α beta=β gamma=γ delta=δ epsilon=ε zeta=ζ eta=η theta=θ iota=ι kappa=κ \
    lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=φ chi=χ psi=ψ omega=ω Gamma=Γ \
    Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω times=× pm=± le=≤ leq=≤ ge=≥ \
    geq=≥ approx=≈ sim=~ infty=∞ cdot=· to=→ rightarrow=→ circ=° degree=° celsius=°C less=< \
    greater=> endash=– emdash=— quoteright=’ quoteleft=‘ quotesingle=' quotedbl=\" quotedblleft=“ \
    quotedblright=” copyright=© registered=® trademark=™ backslash=\\ bar=| asciitilde=~ \
    asciicircum=^ underscore=_ slash=/ percent=% perthousand=‰ ldots=… dots=… ellipsis=… \
    LaTeX=LaTeX TeX=TeX BibTeX=BibTeX log=log ln=ln exp=exp sin=sin cos=cos min=min max=max";
const FONT_SWITCHES: &str =
    "em it bf rm sc tt sf sl relax itshape bfseries scshape upshape protect";
/// Commands whose arguments are not text.
const WITHOUT_TEXT: &str =
    "cite citep citet ref eqref label begin end documentclass usepackage setlength hspace vspace";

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
    let look_up = |table: &'static str, name: &str| {
        (table.split_ascii_whitespace()).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    };
    let is_among = |names: &str| names.split_ascii_whitespace().any(|known| known == name);
    let bare = ["text", "up", "var"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    let symbol = || look_up(SYMBOLS, bare.unwrap_or(name)).or_else(|| look_up(SYMBOLS, name));
    if letters == 0 {
        text.push_str(match name {
            "\\" | "," | ";" | ":" => " ",
            "-" | "/" | "!" => "",
            _ => name,
        });
    } else if let Some(letter) = look_up(LETTERS, name) {
        text.push_str(letter);
        // The space only ends the command's name: Stra\ss e.
        return rest.strip_prefix(' ').unwrap_or(rest);
    } else if is_among(WITHOUT_TEXT) {
        return after_arguments(rest);
    } else if let Some(symbol) = symbol().filter(|_| name != "bar") {
        text.push_str(symbol);
    } else if !rest.starts_with('{') && !is_among(FONT_SWITCHES) {
        // The name of an unknown command is no word, but it may stand between two.
        text.push(' ');
    }
    rest
}

fn after_arguments(mut tex: &str) -> &str {
    while let Some(inside) = tex.strip_prefix(['[', '{'])
        && let Some(end) = inside.find([']', '}', '[', '{'])
        && inside[end..].starts_with([']', '}'])
    {
        tex = &inside[end + 1..];
    }
    tex
}

#[test]
fn no_commands_name_becomes_a_word() {
    let tex = r"25{\textdegree}C {\textbar} 3 {\textmu}m\quad in Stra\ss e \cite[p. 2]{key}, $\bar{x}\nabla\varphi$";
    assert_eq!(plain(tex), "25°C | 3 μm in Straße , $x φ$");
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
