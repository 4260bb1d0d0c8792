//! From the options of a report to the settings of the analysis and of its outputs.

use redian_analysis::Field;
use redian_report::{ColourBy, Presentation};
use redian_types::Selection;

use crate::{Colours, Error, ReportOptions, Result};

/// In centimetres. At less, 7 pt leaves no room for a topic's name.
const FIGURE_WIDTHS: std::ops::RangeInclusive<f64> = 6.0..=50.0;
const MOST_LINES: usize = 6;

impl ReportOptions {
    /// Refuses what is wrong whatever the RUN holds.
    pub fn validate(&self) -> Result<()> {
        self.selection().filter().map_err(Error::Usage)?;
        self.compared()?;
        if self
            .figure_width
            .is_some_and(|width| !FIGURE_WIDTHS.contains(&width))
        {
            return Err(Error::Usage(format!(
                "--figure-width is in centimetres, from {} to {}; one column of a journal is about 8.5",
                FIGURE_WIDTHS.start(),
                FIGURE_WIDTHS.end()
            )));
        }
        self.presentation().map(drop)
    }

    /// As the flags give it, which may say `all`.
    pub fn selection(&self) -> Selection {
        Selection {
            years: self.years.clone(),
            include: self.include.clone(),
            exclude: self.exclude.clone(),
        }
    }

    pub fn select(&mut self, selection: Selection) {
        (self.years, self.include, self.exclude) =
            (selection.years, selection.include, selection.exclude);
    }

    pub fn compared(&self) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        for name in self
            .compare
            .iter()
            .filter(|name| !name.trim().eq_ignore_ascii_case("none"))
        {
            let field = name.parse().map_err(Error::Usage)?;
            fields.extend(Some(field).filter(|field| !fields.contains(field)));
        }
        Ok(fields)
    }

    pub fn presentation(&self) -> Result<Presentation> {
        let lines = self
            .lines
            .as_deref()
            .filter(|lines| !lines.trim().eq_ignore_ascii_case("auto"));
        let lines = lines
            .into_iter()
            .flat_map(|lines| lines.split([',', '，', '、']));
        let lines: Option<Vec<usize>> = lines
            .map(|topic| topic.trim().trim_start_matches('#').parse().ok())
            .collect();
        let text = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        Ok(Presentation {
            figure_width: self.figure_width,
            lines: (lines.filter(|lines| lines.len() <= MOST_LINES)).ok_or_else(|| {
                Error::Usage(format!(
                    "--lines takes up to {MOST_LINES} topics' numbers, as in 3,5,8, or auto"
                ))
            })?,
            colour_by: match self.colour_by {
                Some(Colours::Hotspot) => ColourBy::Hotspot,
                Some(Colours::Year) => ColourBy::Year,
                _ => ColourBy::Cluster,
            },
            selection: self.selection(),
            databases: text(&self.search_databases),
            query: text(&self.search_query),
            date: text(&self.search_date),
        })
    }
}
