//! `--class-share`.

use redian_job::{Error, Result, listed};

use crate::labels::find;

/// Shares such as three times 0.33 are meant to make a whole.
const ROUNDING: f64 = 0.02;

/// Each label's share, summing to 1. Labels that are left out divide the rest evenly.
pub(crate) fn parse(values: &[String], labels: &[String]) -> Result<Option<Vec<f64>>> {
    if values.is_empty() {
        return Ok(None);
    }
    let wrong = |problem: String| Error::Usage(format!("--class-share: {problem}"));
    let mut shares = vec![None; labels.len()];
    for value in values {
        let mut rest = value.as_str();
        while !rest.is_empty() {
            let (label, share, tail) = first_pair(rest).ok_or_else(|| {
                let example = &labels[0];
                wrong(format!(
                    "“{rest}” is not a label and a fraction from 0 to 1, as in {example}=0.8"
                ))
            })?;
            let class = find(labels, label).ok_or_else(|| {
                let labels = listed(labels);
                wrong(format!("the source has no label “{label}”, but {labels}"))
            })?;
            if shares[class].replace(share).is_some() {
                return Err(wrong(format!("“{label}” is given twice")));
            }
            rest = tail;
        }
    }
    let given: f64 = shares.iter().flatten().sum();
    let left_out = shares.iter().filter(|share| share.is_none()).count();
    if given > 1.0 + ROUNDING || (left_out == 0 && given < 1.0 - ROUNDING) {
        return Err(wrong(format!(
            "the shares add up to {given:.2}; make them add up to 1"
        )));
    }
    let rest = (1.0 - given).max(0.0) / left_out.max(1) as f64;
    let total = given + rest * left_out as f64;
    let share = |share: Option<f64>| share.unwrap_or(rest) / total;
    Ok(Some(shares.into_iter().map(share).collect()))
}

/// A label may hold commas and equals signs of its own.
fn first_pair(text: &str) -> Option<(&str, f64, &str)> {
    text.match_indices('=').find_map(|(at, _)| {
        let after = &text[at + 1..];
        let (share, tail) = after.split_once(',').unwrap_or((after, ""));
        let share = share.trim().parse().ok()?;
        ((0.0..=1.0).contains(&share)).then(|| (text[..at].trim(), share, tail))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(values: &[&str]) -> Result<Vec<f64>> {
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.into()).collect::<Vec<_>>();
        parse(&owned(values), &owned(&["a", "b, or c", "d=e"])).map(Option::unwrap)
    }

    #[test]
    fn labels_that_are_left_out_divide_the_rest() {
        assert_eq!(shares(&["a=0.5"]).unwrap(), [0.5, 0.25, 0.25]);
        assert_eq!(
            shares(&["b, or c=0.25, d=e=0", "a=.75"]).unwrap(),
            [0.75, 0.25, 0.0]
        );
    }

    #[test]
    fn wrong_shares_are_named() {
        for (value, problem) in [
            ("0.8", "as in a=0.8"),
            ("a=80", "from 0 to 1"),
            ("a=NaN", "from 0 to 1"),
            ("z=0.5", "no label “z”"),
            ("a=0.1,a=0.2", "twice"),
            ("a=0.7,d=e=0.7", "1.40"),
            ("a=0.1,d=e=0.1,b, or c=0.1", "0.30"),
        ] {
            let message = shares(&[value]).unwrap_err().to_string();
            assert!(message.contains(problem), "{message}");
        }
    }
}
