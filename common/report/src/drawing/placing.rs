//! Keeps circles and labels from overlapping.

use super::path::Point;

const GAP: f64 = 2.0;
const SPREADING_ROUNDS: usize = 300;

#[derive(Clone, Copy)]
pub struct Circle {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub across: [f64; 2],
    pub down: [f64; 2],
}

/// The labels that have found room in an area.
pub struct Labels {
    bounds: Area,
    pub taken: Vec<Area>,
}

impl Labels {
    pub fn new(bounds: Area) -> Self {
        Self {
            bounds,
            taken: Vec::new(),
        }
    }

    /// The first of these middles at which a label of this size overlaps none. It is shifted sideways
    /// if it would cross the bounds.
    pub fn place(&mut self, (width, height): (f64, f64), middles: &[Point]) -> Option<Point> {
        let [left, right] = self.bounds.across;
        let area = |&(x, y): &Point| {
            let x = x
                .min(right - width / 2.0 - 0.01)
                .max(left + width / 2.0 + 0.01);
            (
                (x, y),
                Area {
                    across: [x - width / 2.0, x + width / 2.0],
                    down: [y - height / 2.0, y + height / 2.0],
                },
            )
        };
        let is_free = |(_, area): &(Point, Area)| {
            self.bounds.holds(area) && !self.taken.iter().any(|other| area.meets(other))
        };
        let (middle, area) = middles.iter().map(area).find(is_free)?;
        self.taken.push(area);
        Some(middle)
    }
}

/// Pushes circles that overlap apart, the smaller one the farther.
pub fn spread(circles: &mut [Circle], map: Area) {
    for _ in 0..SPREADING_ROUNDS {
        let mut deepest = 0.0;
        for second in 0..circles.len() {
            let (earlier, rest) = circles.split_at_mut(second);
            let b = &mut rest[0];
            for a in earlier {
                let (across, down) = (b.x - a.x, b.y - a.y);
                let distance = (across * across + down * down).sqrt();
                let depth = a.radius + b.radius + GAP - distance;
                if depth <= 0.0 {
                    continue;
                }
                // Circles at one point leave it in different directions.
                let (across, down) = if distance < 1e-3 {
                    libm::sincos(2.4 * second as f64)
                } else {
                    (across / distance, down / distance)
                };
                let by_a = depth * b.radius / (a.radius + b.radius);
                (a.x, a.y) = (a.x - across * by_a, a.y - down * by_a);
                (b.x, b.y) = (b.x + across * (depth - by_a), b.y + down * (depth - by_a));
                deepest = depth.max(deepest);
            }
        }
        for Circle { x, y, radius } in circles.iter_mut() {
            *x = x.min(map.across[1] - *radius).max(map.across[0] + *radius);
            *y = y.min(map.down[1] - *radius).max(map.down[0] + *radius);
        }
        if deepest < GAP / 4.0 {
            return;
        }
    }
}

impl Area {
    pub fn holds(&self, other: &Self) -> bool {
        let within =
            |outer: [f64; 2], inner: [f64; 2]| outer[0] <= inner[0] && inner[1] <= outer[1];
        within(self.across, other.across) && within(self.down, other.down)
    }

    pub fn meets(&self, other: &Self) -> bool {
        let overlap = |a: [f64; 2], b: [f64; 2]| a[0] < b[1] && b[0] < a[1];
        overlap([self.across[0] - 8.0, self.across[1] + 8.0], other.across)
            && overlap(self.down, other.down)
    }

    pub fn distance(&self, circle: &Circle) -> f64 {
        let outside = |[from, to]: [f64; 2], at: f64| (from - at).max(at - to).max(0.0);
        let (across, down) = (outside(self.across, circle.x), outside(self.down, circle.y));
        (across * across + down * down).sqrt() - circle.radius
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_map_of_circles_at_one_point_ends_with_none_overlapping() {
        let (across, down) = ([0.0, 860.0], [0.0, 570.0]);
        let circle = |number: usize| Circle {
            x: 100.0,
            y: 100.0,
            radius: 11.0 + (number % 7) as f64,
        };
        let mut circles = Vec::from_iter((0..120).map(circle));
        spread(&mut circles, Area { across, down });
        for (place, a) in circles.iter().enumerate() {
            assert!(a.x >= a.radius && a.y >= a.radius);
            let is_clear = |b: &Circle| (a.x - b.x).hypot(a.y - b.y) >= a.radius + b.radius;
            assert!(circles[..place].iter().all(is_clear));
        }
    }
}
