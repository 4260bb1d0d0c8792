//! The user's choices that change how an analysis is shown, and not the analysis.

use redian_types::Selection;
use serde::{Deserialize, Serialize};

use crate::drawing::SMALL;

/// No text in a figure is printed smaller.
const LEAST_POINTS: f64 = 7.0;
const POINTS_A_CENTIMETRE: f64 = 72.0 / 2.54;
/// The canvas's width where nothing narrows it. A wider figure is the same drawing, enlarged.
const FULL_WIDTH: f64 = 880.0;

#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// In centimetres.
    pub figure_width: Option<f64>,
    /// The topics of the chart of trends. The leading ones if none of these exists.
    pub lines: Vec<usize>,
    pub colour_by: ColourBy,
    /// Which papers were trained on.
    pub selection: Selection,
    /// Of the search that found the records.
    pub databases: Option<String>,
    pub query: Option<String>,
    pub date: Option<String>,
}

/// What the colours of a network's nodes stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColourBy {
    #[default]
    Cluster,
    Hotspot,
    Year,
}

/// The width of a canvas whose smallest text is legible when printed so many centimetres wide.
pub fn canvas_width(centimetres: Option<f64>) -> f64 {
    centimetres.map_or(FULL_WIDTH, |it| {
        (it * POINTS_A_CENTIMETRE * SMALL.size / LEAST_POINTS)
            .floor()
            .min(FULL_WIDTH)
    })
}

/// The least width in centimetres at which a figure of the full width is legible.
pub fn full_centimetres() -> f64 {
    (10.0 * FULL_WIDTH * LEAST_POINTS / SMALL.size / POINTS_A_CENTIMETRE).ceil() / 10.0
}
