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

/// Takes shards from whoever finishes last, for as long as someone else would be done sooner.
pub fn plan(mut loads: Vec<Load>) -> Moves {
    let seconds = |load: &Load, tokens: u64| load.seconds_per_token * tokens as f64;
    let total = |load: &Load| seconds(load, load.shards.iter().map(|shard| shard.1).sum());
    let mut times: Vec<f64> = loads.iter().map(total).collect();
    let longest = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
    let before = longest(&times);
    let mut moves = Vec::new();
    // A moved shard leaves the lists, so none moves twice and the loop ends.
    while let Some(from) = (0..loads.len()).max_by(|&a, &b| times[a].total_cmp(&times[b]))
        && let Some((shard, tokens)) = loads[from].shards.pop()
        && let Some((to, time)) = (0..loads.len())
            .map(|to| (to, times[to] + seconds(&loads[to], tokens)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
        && time < times[from]
    {
        times[from] -= seconds(&loads[from], tokens);
        times[to] = time;
        moves.push((shard, loads[to].worker));
    }
    Moves {
        moves,
        before,
        after: longest(&times),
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
    fn nothing_moves_unless_it_helps() {
        assert_eq!(plan(vec![load(1, 1.0, 0..3), load(2, 1.0, 3..5)]).moves, []);
        assert_eq!(plan(vec![load(1, 1.0, 0..1), load(2, 1.0, 0..0)]).moves, []);
        assert_eq!(plan(Vec::new()).moves, []);
    }
}
