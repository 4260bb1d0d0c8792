//! Which shards to move, so that workers finish a sweep together.

use super::messages::WorkerId;

pub struct Load {
    pub worker: WorkerId,
    pub seconds_per_token: f64,
    /// Each shard, with its tokens.
    pub shards: Vec<(usize, u64)>,
}

pub struct Moves {
    pub moves: Vec<(usize, WorkerId)>,
    /// The time of a sweep, in seconds.
    pub before: f64,
    pub after: f64,
}

/// Only this many of each worker's last shards are considered for a move.
const CANDIDATES: usize = 8;
/// A step must gain this fraction of the time of the shard that it gives away.
const LEAST_GAIN: f64 = 0.05;

/// Takes work from the slowest worker for as long as that helps: by giving a shard to another
/// worker, or else by exchanging it for a smaller one.
pub fn plan(mut loads: Vec<Load>) -> Moves {
    let total = |load: &Load| load.seconds(load.shards.iter().map(|shard| shard.1).sum());
    let mut times: Vec<f64> = loads.iter().map(total).collect();
    let longest = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
    let before = longest(&times);
    let mut moves = Vec::new();
    // A moved shard leaves the lists, so none moves twice and the loop ends.
    while let Some(from) = (0..loads.len()).max_by(|&a, &b| times[a].total_cmp(&times[b]))
        && let Some(step) =
            best_step(&loads, &times, from, false).or_else(|| best_step(&loads, &times, from, true))
    {
        (times[from], times[step.to]) = step.times;
        moves.push((
            loads[from].shards.remove(step.give).0,
            loads[step.to].worker,
        ));
        if let Some(take) = step.take {
            moves.push((loads[step.to].shards.remove(take).0, loads[from].worker));
        }
    }
    Moves {
        moves,
        before,
        after: longest(&times),
    }
}

struct Step {
    to: usize,
    /// Indices into the two workers' lists of shards.
    give: usize,
    take: Option<usize>,
    /// The two workers' sweep times after the step.
    times: (f64, f64),
}

fn best_step(loads: &[Load], times: &[f64], from: usize, exchange: bool) -> Option<Step> {
    let giver = &loads[from];
    let (mut best, mut shortest) = (None, f64::INFINITY);
    for (to, other) in loads.iter().enumerate().filter(|&(to, _)| to != from) {
        let returns: Vec<_> = match exchange {
            true => other.candidates().map(|(i, n)| (Some(i), n)).collect(),
            false => vec![(None, 0)],
        };
        for (give, given) in giver.candidates() {
            for &(take, taken) in &returns {
                let net = given.saturating_sub(taken);
                let after = (
                    times[from] - giver.seconds(net),
                    times[to] + other.seconds(net),
                );
                let time = after.0.max(after.1);
                if time < shortest.min(times[from] - LEAST_GAIN * giver.seconds(given)) {
                    let times = after;
                    (best, shortest) = (
                        Some(Step {
                            to,
                            give,
                            take,
                            times,
                        }),
                        time,
                    );
                }
            }
        }
    }
    best
}

impl Load {
    fn seconds(&self, tokens: u64) -> f64 {
        self.seconds_per_token * tokens as f64
    }

    /// Indices into `shards`, each with the shard's number of tokens.
    fn candidates(&self) -> impl Iterator<Item = (usize, u64)> {
        let tokens = self.shards.iter().map(|shard| shard.1);
        tokens.enumerate().rev().take(CANDIDATES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(worker: WorkerId, seconds_per_token: f64, shards: std::ops::Range<usize>) -> Load {
        Load {
            worker,
            seconds_per_token,
            shards: shards.map(|shard| (shard, 10)).collect(),
        }
    }

    #[test]
    fn a_worker_three_times_slower_keeps_a_quarter() {
        let plan = plan(vec![load(1, 3.0, 0..6), load(2, 1.0, 6..12)]);
        assert_eq!(plan.moves, [(5, 2), (4, 2), (3, 2)]);
        assert_eq!((plan.before, plan.after), (180.0, 90.0));
    }

    #[test]
    fn shards_of_unequal_size_are_exchanged_where_none_can_be_given() {
        let (mut heavy, mut light) = (load(1, 1.0, 0..2), load(2, 1.0, 2..4));
        (heavy.shards[0].1, heavy.shards[1].1, light.shards[0].1) = (14, 15, 11);
        let plan = plan(vec![heavy, light]);
        assert_eq!((plan.moves.len(), plan.before, plan.after), (2, 29.0, 25.0));
    }

    #[test]
    fn nothing_moves_unless_it_helps() {
        assert_eq!(plan(vec![load(1, 1.0, 0..3), load(2, 1.0, 3..5)]).moves, []);
        assert_eq!(plan(vec![load(1, 1.0, 0..1), load(2, 1.0, 0..0)]).moves, []);
        assert_eq!(plan(Vec::new()).moves, []);
    }
}
