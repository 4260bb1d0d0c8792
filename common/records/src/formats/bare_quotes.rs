//! A row of CSV whose writer did not double the quotation marks inside its cells.

/// Which mark before a separator closes a cell, given the marks since it opened and what follows.
type Closes = fn(usize, &str) -> bool;

const READINGS: [Closes; 3] = [
    // "He said "yes", and left"
    |marks_inside, _| marks_inside.is_multiple_of(2),
    // "A disk of 5""
    |_, _| true,
    // "Disks of 3", 5" and 8""
    |_, next| next.starts_with('"'),
];

/// The cells of the first reading that `fits` the header.
pub(super) fn split(
    line: &str,
    separator: char,
    fits: impl Fn(&[String]) -> bool,
) -> Option<Vec<String>> {
    let mut readings = READINGS
        .iter()
        .filter_map(|&closes| read(line, separator, closes));
    readings.find(|cells| fits(cells))
}

fn read(line: &str, separator: char, closes: Closes) -> Option<Vec<String>> {
    let (mut cells, mut rest) = (Vec::new(), Some(line));
    while let Some(text) = rest {
        let Some(inside) = text.trim_start_matches(' ').strip_prefix('"') else {
            let parts = text.split_once(separator);
            cells.push(parts.map_or(text, |(cell, _)| cell).to_owned());
            rest = parts.map(|(_, after)| after);
            continue;
        };
        let mut marks = inside.match_indices('"').enumerate();
        let (end, next) = marks.find_map(|(count, (at, _))| match &inside[at + 1..] {
            "" => Some((at, None)),
            after => {
                let next = after.strip_prefix(separator)?;
                closes(count, next).then_some((at, Some(next)))
            }
        })?;
        cells.push(inside[..end].replace("\"\"", "\""));
        rest = next;
    }
    Some(cells)
}
