//! Years along an axis. One without documents is a gap, a thin or partial one is marked, and curves
//! pass over a sparse one.

use redian_hotspots::{Coverage, Hotspot, Ranking, THIN_DOCUMENTS, Year};

use crate::Report;
use crate::drawing::{Canvas, Colour, Path, Pen, SHADE, Scale, Shape};
use crate::language::say;
use crate::numbers::grouped;

#[derive(Clone)]
pub struct Timeline<'a> {
    ranking: &'a Ranking,
    pub years: &'a [Year],
    pub scale: Scale,
    /// The ranking's years that come before these.
    skipped: usize,
    coverage: Coverage,
}

impl<'a> Timeline<'a> {
    /// Without a sparse start.
    pub fn new(report: &Report<'a>, across: [f64; 2]) -> Self {
        Self::skipping(report, across, report.skipped_years())
    }

    pub fn whole(report: &Report<'a>, across: [f64; 2]) -> Self {
        Self::skipping(report, across, 0)
    }

    fn skipping(report: &Report<'a>, across: [f64; 2], skipped: usize) -> Self {
        let years = &report.ranking.years[skipped..];
        let [first, last] = super::range(years.iter().map(|year| f64::from(year.year)));
        Self {
            ranking: report.ranking,
            years,
            scale: Scale::new([first - 0.5, last + 0.5], across, 38.0).whole(),
            skipped,
            coverage: report.ranking.coverage,
        }
    }

    pub fn is_uncertain(&self, year: &Year) -> bool {
        year.thin || year.partial || self.coverage.is_sparse(year)
    }

    /// The same axis. In two languages, its years have only the papers of this topic's own.
    pub fn of(&self, hotspot: &Hotspot) -> Self {
        let mut own = self.clone();
        if let Some(literature) = self.ranking.literature_of(hotspot) {
            (own.years, own.coverage) = (&literature.years[self.skipped..], literature.coverage);
        }
        own
    }

    /// The places of the years that a curve runs through.
    fn charted(&self) -> Vec<usize> {
        let places = 0..self.years.len();
        Vec::from_iter(places.filter(|&place| !self.coverage.is_sparse(&self.years[place])))
    }

    fn share(&self, hotspot: &Hotspot, place: usize) -> f64 {
        hotspot
            .own_yearly_share(self.skipped + place)
            .unwrap_or(0.0)
    }

    pub fn at(&self, year: i32) -> f64 {
        self.scale.at(year.into())
    }

    /// From the start of one year to the end of another.
    pub fn across(&self, first: i32, last: i32) -> [f64; 2] {
        [f64::from(first) - 0.5, f64::from(last) + 0.5].map(|edge| self.scale.at(edge))
    }

    /// Each year that is not sparse, and the topic's share of it.
    pub fn reliable_shares(&self, hotspot: &Hotspot) -> impl Iterator<Item = (i32, f64)> {
        let share = move |place: usize| (self.years[place].year, self.share(hotspot, place));
        self.of(hotspot).charted().into_iter().map(share)
    }

    pub fn peak(&self, hotspot: &Hotspot) -> f64 {
        let shares = self.reliable_shares(hotspot).map(|(_, share)| share);
        shares.fold(f64::MIN_POSITIVE, f64::max)
    }

    /// The percentage that a scale must reach.
    pub fn ceiling(&self, hotspot: &Hotspot) -> f64 {
        (100.0 * self.peak(hotspot)).max(0.01)
    }

    pub fn mark_uncertain(&self, canvas: &mut Canvas, down: [f64; 2], colour: Colour) {
        let mut path = Path::default();
        let alike =
            |a: &Year, b: &Year| follows(a, b) && self.is_uncertain(a) == self.is_uncertain(b);
        for run in self.years.chunk_by(alike) {
            if self.is_uncertain(&run[0]) {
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
        let share = 100.0 * self.share(hotspot, place);
        (self.at(self.years[place].year), shares.at(share))
    }

    /// Whether a line joins two charted years: they are neighbours, or have sparse years between them.
    fn are_joined(&self, earlier: usize, later: usize) -> bool {
        later > earlier + 1 || follows(&self.years[earlier], &self.years[later])
    }

    /// The places of the charted years that no line reaches.
    pub fn lone_years(&self) -> Vec<usize> {
        let charted = self.charted();
        let runs = charted.chunk_by(|&a, &b| self.are_joined(a, b));
        Vec::from_iter(runs.filter(|run| run.len() == 1).map(|run| run[0]))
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
        for pair in self.charted().windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let is_dashed = self.years[from..=to]
                .iter()
                .any(|year| self.is_uncertain(year));
            let needed = self.are_joined(from, to).then_some(usize::from(is_dashed));
            if let Some(path) = needed {
                if in_use != needed {
                    paths[path].move_to(self.point(hotspot, from, shares));
                }
                paths[path].line_to(self.point(hotspot, to, shares));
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
        let lone = self.lone_years();
        for (from_last, place) in self.charted().into_iter().rev().enumerate() {
            if !from_last.is_multiple_of(every) && !lone.contains(&place) {
                continue;
            }
            let at = self.point(hotspot, place, shares);
            if self.is_uncertain(&self.years[place]) {
                canvas.hollow_mark(at, 0.8 * radius, shape, colour);
            } else {
                canvas.mark(at, radius, shape, colour);
            }
        }
    }

    /// What grey and blank years mean, if there are any. `has_shares` is for a figure that leaves
    /// sparse years out.
    pub fn uncertain_years(&self, report: &Report, has_shares: bool) -> Option<String> {
        let (years, language) = (self.years, report.language);
        let has_sparse = years.iter().any(|year| self.coverage.is_sparse(year));
        let least = grouped(self.coverage.least_documents.max(THIN_DOCUMENTS));
        let thin = (has_sparse || years.iter().any(|year| year.thin)).then(|| {
            say!(
                language,
                "years with under {least} documents",
                "文献不足 {least} 篇的年份"
            )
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
        let sparse = (has_sparse && has_shares && !report.has_two_languages()).then(|| {
            say!(
                language,
                "The shares of years with so few documents are not drawn.",
                "文献过少的年份不绘出占比。"
            )
        });
        let has_gaps = years.windows(2).any(|pair| !follows(&pair[0], &pair[1]));
        let gaps = has_gaps.then(|| {
            say!(
                language,
                "Years without documents are left blank.",
                "没有文献的年份留空。"
            )
        });
        let apart =
            (has_shares && report.has_two_languages()).then(|| say!(language, "A theme is measured in the papers of its own language; where that has very few in a year, its curve is dashed or left out.", "各主题在本语种的文献内衡量；该语种文献过少的年份以虚线表示或不绘出。"));
        let note = language.paragraph([apart, grey, sparse, gaps].into_iter().flatten());
        (!note.is_empty()).then_some(note)
    }
}

/// What [`Timeline::new`] leaves out of curves, if anything.
pub fn late_start(report: &Report) -> Option<String> {
    late_start_of(report, report.t("The curves start", "曲线"))
}

/// The same, for a figure that has no curves.
pub fn late_axis(report: &Report) -> Option<String> {
    late_start_of(report, report.t("The axis starts", "横轴"))
}

fn late_start_of(report: &Report, what: &str) -> Option<String> {
    let (early, rest) = (report.ranking.years).split_at(report.skipped_years());
    let start = rest.first().filter(|_| !early.is_empty())?.year;
    let early = (report.language).documents(early.iter().map(|year| year.documents).sum());
    Some(say!(
        report.language,
        "{what} in {start}; the years before have only {early} in all.",
        "{what}从 {start} 年画起，此前各年合计仅 {early}。",
    ))
}

fn follows(earlier: &Year, later: &Year) -> bool {
    earlier.year.checked_add(1) == Some(later.year)
}
