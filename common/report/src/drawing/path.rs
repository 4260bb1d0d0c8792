//! Lines and outlines.

use std::fmt;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
enum Segment {
    Move(Point),
    Line(Point),
    Rectangle([f64; 2], [f64; 2]),
}

#[derive(Default)]
pub struct Path(Vec<Segment>);

impl Path {
    pub fn move_to(&mut self, point: Point) -> &mut Self {
        self.0.push(Segment::Move(point));
        self
    }

    pub fn line_to(&mut self, point: Point) -> &mut Self {
        self.0.push(Segment::Line(point));
        self
    }

    /// Edges are rounded alike, so that neighbours meet.
    pub fn rectangle(&mut self, across: [f64; 2], down: [f64; 2]) -> &mut Self {
        self.0.push(Segment::Rectangle(across, down));
        self
    }

    /// A line to `from`, and from there an S-shaped curve that starts and ends level.
    pub fn bend(&mut self, from: Point, to: Point) -> &mut Self {
        const STEPS: u32 = 20;
        for part in (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
            let eased = part * part * (3.0 - 2.0 * part);
            self.line_to((
                from.0 + part * (to.0 - from.0),
                from.1 + eased * (to.1 - from.1),
            ));
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its connected pieces.
    pub fn pieces(&self) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for &segment in &self.0 {
            match (segment, pieces.last_mut()) {
                (Segment::Line(point), Some(piece)) => piece.push(point),
                (Segment::Move(point) | Segment::Line(point), _) => pieces.push(vec![point]),
                (Segment::Rectangle([left, right], [top, bottom]), _) => {
                    pieces.push(vec![
                        (left, top),
                        (right, top),
                        (right, bottom),
                        (left, bottom),
                        (left, top),
                    ]);
                }
            }
        }
        pieces
    }
}

/// As SVG writes it.
impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|segment| match segment {
            Segment::Move((x, y)) => write!(formatter, "M{x:.1} {y:.1}"),
            Segment::Line((x, y)) => write!(formatter, "L{x:.1} {y:.1}"),
            Segment::Rectangle([left, right], [top, bottom]) => write!(
                formatter,
                "M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z"
            ),
        })
    }
}
