//! Expands `*` and `?` in arguments, which Windows' shells leave to the program.

use std::ffi::OsString;

use glob::MatchOptions;

/// The files that an argument matches, in order, or else the argument itself. Windows allows
/// neither sign in a name, so quotes around a path with spaces change nothing.
pub fn expand(argument: OsString) -> Vec<OsString> {
    let is_pattern = |text: &&str| text.contains(['*', '?']) && !text.starts_with('-');
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // Brackets are ordinary in names.
    let pattern = (argument.to_str().filter(is_pattern)).map(|text| text.replace('[', "[[]"));
    let paths = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    let found = Vec::from_iter(paths.into_iter().flatten().flatten().map(OsString::from));
    if found.is_empty() {
        vec![argument]
    } else {
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_in_any_case_and_all_else_stays() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |name| scratch.path().join("我的 [1]").join(name).into_os_string();
        std::fs::create_dir(at("")).unwrap();
        for name in ["b.TXT", "a.txt", "ab.txt", "c.csv", ".hidden.txt"] {
            std::fs::write(at(name), "").unwrap();
        }
        assert_eq!(expand(at("*.txt")), ["a.txt", "ab.txt", "b.TXT"].map(at));
        assert_eq!(expand(at("?.txt")), ["a.txt", "b.TXT"].map(at));
        for unchanged in [at("*.ris"), "TS=(topic*)".into(), "--out=*".into()] {
            assert_eq!(expand(unchanged.clone()), [unchanged]);
        }
    }
}
