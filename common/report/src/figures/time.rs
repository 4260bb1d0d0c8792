//! Years along an axis. One without documents is a gap, and a thin or partial one is marked.

use redian_hotspots::{Hotspot, InYear, Year};

use crate::Report;
use crate::drawing::{Canvas, Colour, Path, Pen, SHADE, Scale, Shape};
use crate::language::say;

/// How far above its peak in the other years a topic's thin years may stretch the scale.
const HEADROOM: f64 = 2.0;

/// A sparse start has at most a fiftieth of the documents, and lasts five years at least.
const SPARSE_PART: u64 = 50;
const SPARSE_YEARS: u32 = 5;

pub fn is_uncertain(year: &Year) -> bool {
    year.thin || year.partial
}

pub struct Timeline<'a> {
    pub years: &'a [Year],
    pub scale: Scale,
    /// The ranking's years that come before these.
    skipped: usize,
    /// Whether the years that are not thin are enough to judge a topic by.
    thin_years_are_few: bool,
}

impl<'a> Timeline<'a> {
    pub fn new(report: &Report<'a>, across: [f64; 2]) -> Self {
        Self::skipping(report, across, 0)
    }

    /// Without the [`sparse_start`].
    pub fn trimmed(report: &Report<'a>, across: [f64; 2]) -> Self {
        Self::skipping(report, across, sparse_start(&report.ranking.years))
    }

    fn skipping(report: &Report<'a>, across: [f64; 2], skipped: usize) -> Self {
        let years = &report.ranking.years[skipped..];
        let [first, last] = super::range(years.iter().map(|year| f64::from(year.year)));
        let full = || years.iter().filter(|year| !year.thin);
        Self {
            years,
            scale: Scale::new([first - 0.5, last + 0.5], across, 38.0).whole(),
            skipped,
            thin_years_are_few: full().count() > 1 && 5 * documents(full()) >= 4 * documents(years),
        }
    }

    fn course<'b>(&self, hotspot: &'b Hotspot) -> &'b [InYear] {
        &hotspot.course[self.skipped..]
    }

    pub fn at(&self, year: i32) -> f64 {
        self.scale.at(year.into())
    }

    /// From the start of one year to the end of another.
    pub fn across(&self, first: i32, last: i32) -> [f64; 2] {
        [f64::from(first) - 0.5, f64::from(last) + 0.5].map(|edge| self.scale.at(edge))
    }

    /// Each year and the topic's share of it, but for thin years where others are enough.
    pub fn reliable_shares(&self, hotspot: &Hotspot) -> impl Iterator<Item = (i32, f64)> {
        let course = self.years.iter().zip(self.course(hotspot));
        course
            .filter(|(year, _)| !(year.thin && self.thin_years_are_few))
            .map(|(year, in_year)| (year.year, in_year.share))
    }

    pub fn peak(&self, hotspot: &Hotspot) -> f64 {
        let shares = self.reliable_shares(hotspot).map(|(_, share)| share);
        shares.fold(f64::MIN_POSITIVE, f64::max)
    }

    /// The percentage that a scale must reach. A year of one document would flatten all the others.
    pub fn ceiling(&self, hotspot: &Hotspot) -> f64 {
        let shares = self.course(hotspot).iter().map(|in_year| in_year.share);
        let highest = shares.fold(0.0, f64::max);
        (100.0 * highest.min(HEADROOM * self.peak(hotspot))).max(0.01)
    }

    pub fn mark_uncertain(&self, canvas: &mut Canvas, down: [f64; 2], colour: Colour) {
        let mut path = Path::default();
        let alike = |a: &Year, b: &Year| follows(a, b) && is_uncertain(a) == is_uncertain(b);
        for run in self.years.chunk_by(alike) {
            if is_uncertain(&run[0]) {
                path.rectangle(self.across(run[0].year, run[run.len() - 1].year), down);
            }
        }
        canvas.fill(&path, colour);
    }

    /// Draws the axes for curves that reach `ceiling`. Returns the scale of percentages.
    pub fn draw_frame(&self, canvas: &mut Canvas, [top, bottom]: [f64; 2], ceiling: f64) -> Scale {
        let spacing = ((bottom - top) / 7.0).max(22.0);
        let shares = Scale::new([0.0, ceiling], [bottom, top], spacing).rounded();
        self.mark_uncertain(canvas, [top, bottom], SHADE);
        shares.draw_gridlines(canvas, self.scale.places, "%");
        self.scale.draw_values(canvas, bottom + 13.0, "");
        shares
    }

    pub fn point(&self, hotspot: &Hotspot, place: usize, shares: &Scale) -> (f64, f64) {
        let share = 100.0 * self.course(hotspot)[place].share;
        (self.at(self.years[place].year), shares.at(share))
    }

    /// Whether a year has no neighbour to draw a line to.
    pub fn is_alone(&self, place: usize) -> bool {
        let around = &self.years[place.saturating_sub(1)..self.years.len().min(place + 2)];
        !around.windows(2).any(|pair| follows(&pair[0], &pair[1]))
    }

    /// A line that is dashed where it is uncertain.
    pub fn draw_line(
        &self,
        canvas: &mut Canvas,
        hotspot: &Hotspot,
        shares: &Scale,
        colour: Colour,
        width: f64,
    ) {
        let mut paths = [Path::default(), Path::default()];
        let mut in_use = None;
        for (place, pair) in self.years.windows(2).enumerate() {
            let is_dashed = pair.iter().any(is_uncertain);
            // A line along the top would pass for a level share.
            let mut ends = self.course(hotspot)[place..place + 2].iter();
            let is_shown = follows(&pair[0], &pair[1]) && !ends.all(|end| is_above(end, shares));
            let needed = is_shown.then_some(usize::from(is_dashed));
            if let Some(path) = needed {
                if in_use != needed {
                    paths[path].move_to(self.point(hotspot, place, shares));
                }
                paths[path].line_to(self.point(hotspot, place + 1, shares));
            }
            in_use = needed;
        }
        canvas.stroke(&paths[0], Pen::Solid(colour, width));
        canvas.stroke(&paths[1], Pen::Dashed(colour, 0.75 * width));
    }

    /// Marks on a line: on every year if there is room, and else on some and on those that are alone.
    pub fn draw_marks(
        &self,
        canvas: &mut Canvas,
        hotspot: &Hotspot,
        shares: &Scale,
        (colour, shape): (Colour, Shape),
        radius: f64,
    ) {
        let [left, right] = self.across(self.years[0].year, self.years[0].year);
        let every = (5.0 * radius / (right - left)).ceil().max(1.0) as usize;
        for (place, year) in self.years.iter().enumerate() {
            let at = self.point(hotspot, place, shares);
            if is_above(&self.course(hotspot)[place], shares) {
                let mut arrow = Path::default();
                (arrow.move_to((at.0 - 3.5, at.1 - 2.0)))
                    .line_to((at.0, at.1 - 7.0))
                    .line_to((at.0 + 3.5, at.1 - 2.0));
                canvas.stroke(&arrow, Pen::Solid(colour, 1.25));
            } else if (self.years.len() - 1 - place).is_multiple_of(every) || self.is_alone(place) {
                if is_uncertain(year) {
                    canvas.hollow_mark(at, 0.8 * radius, shape, colour);
                } else {
                    canvas.mark(at, radius, shape, colour);
                }
            }
        }
    }

    /// What grey and blank years mean, if there are any.
    pub fn uncertain_years(&self, report: &Report) -> Option<String> {
        let (years, language) = (self.years, report.language);
        let thin = years.iter().any(|year| year.thin).then(|| {
            report
                .t("years with under 20 documents", "文献不足 20 篇的年份")
                .to_owned()
        });
        let partial = years.iter().find(|year| year.partial).map(|partial| {
            let year = partial.year;
            say!(
                language,
                "{year}, which seems incomplete",
                "可能收录不全的 {year} 年"
            )
        });
        let grey =
            Vec::from_iter(thin.into_iter().chain(partial)).join(report.t(", and ", "，以及"));
        let grey =
            (!grey.is_empty()).then(|| say!(language, "Grey marks {grey}.", "灰色表示{grey}。"));
        let has_gaps = years.windows(2).any(|pair| !follows(&pair[0], &pair[1]));
        let gaps = has_gaps.then(|| {
            report
                .t(
                    "Years without documents are left blank.",
                    "没有文献的年份留空。",
                )
                .to_owned()
        });
        let note = language.paragraph(grey.into_iter().chain(gaps));
        (!note.is_empty()).then_some(note)
    }

    /// What the arrowheads of [`Self::draw_marks`] mean, if there are any.
    pub fn off_the_scale(
        &self,
        report: &Report,
        hotspot: &Hotspot,
        shares: &Scale,
    ) -> Option<String> {
        let mut course = self.course(hotspot).iter();
        let note = report.t(
            "An arrowhead is a value above the scale.",
            "箭头表示数值超出纵轴范围。",
        );
        course
            .any(|in_year| is_above(in_year, shares))
            .then(|| note.to_owned())
    }
}

fn documents<'a>(years: impl IntoIterator<Item = &'a Year>) -> u64 {
    years.into_iter().map(|year| year.documents).sum()
}

/// How many years come before the corpus gets going, if that takes long. Their few documents would
/// fill most of a curve with noise.
fn sparse_start(years: &[Year]) -> usize {
    let (few, mut so_far) = (documents(years) / SPARSE_PART, 0);
    let is_early = |year: &&Year| {
        so_far += year.documents;
        so_far <= few
    };
    let skipped = years.iter().take_while(is_early).count();
    match &years[skipped..] {
        [start, _, _, ..] if start.year.abs_diff(years[0].year) >= SPARSE_YEARS => skipped,
        _ => 0,
    }
}

/// What [`Timeline::trimmed`] leaves out, if anything.
pub fn late_start(report: &Report) -> Option<String> {
    let years = &report.ranking.years;
    let (early, rest) = years.split_at(sparse_start(years));
    let (start, early) = (
        rest.first()?.year,
        early.first().and(Some(documents(early)))?,
    );
    let early = report.language.documents(early);
    Some(say!(
        report.language,
        "The curves start in {start}; the years before have only {early} in all.",
        "曲线从 {start} 年画起，此前各年合计仅 {early}。",
    ))
}

fn is_above(in_year: &InYear, shares: &Scale) -> bool {
    100.0 * in_year.share > shares.high() * (1.0 + 1e-6)
}

fn follows(earlier: &Year, later: &Year) -> bool {
    earlier.year.checked_add(1) == Some(later.year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_and_sparse_start_is_skipped() {
        let skipped = |years: &[(i32, u64)]| {
            let year = |&(year, documents)| Year {
                year,
                documents,
                thin: false,
                partial: false,
            };
            sparse_start(&Vec::from_iter(years.iter().map(year)))
        };
        let body = [(2018, 100), (2019, 100), (2020, 100)];
        let after = |start: &[(i32, u64)]| skipped(&[start, &body].concat());
        assert_eq!(after(&[(2001, 2), (2010, 3)]), 2);
        assert_eq!(after(&[(2016, 2), (2017, 3)]), 0);
        assert_eq!(after(&[(2001, 30)]), 0);
        assert_eq!([skipped(&[(2001, 1), (2020, 500)]), skipped(&[])], [0, 0]);
    }
}
