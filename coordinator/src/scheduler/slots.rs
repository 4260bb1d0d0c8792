//! Who owns each shard, and how far they have got with it.

use std::collections::BTreeSet;

use redian_proto::Work;

use super::messages::WorkerId;

/// What a worker holds of a shard. Each step includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Held {
    Nothing,
    Words,
    /// The assignments of the current fit and attempt.
    Chain,
}

pub struct Slot {
    /// The number of the shard's first document.
    pub first: u64,
    /// For a pinned shard, the partition whose worker alone can own it.
    pub pin: Option<u32>,
    pub owner: Option<WorkerId>,
    pub held: Held,
    /// Whether the current round has this shard's result.
    pub done: bool,
    /// Failures since the job last got further than before.
    pub failures: u32,
}

impl Slot {
    pub fn hand_to(&mut self, owner: Option<WorkerId>) {
        self.owner = owner;
        self.held = Held::Nothing;
    }
}

pub struct Slots(pub Vec<Slot>);

/// The next thing for a worker to do.
pub struct Step {
    pub work: Work,
    pub shards: Vec<usize>,
    /// Set if this only readies the shards for the round's own work.
    pub reaches: Option<Held>,
}

impl Slots {
    pub fn new(documents: &[u32], pins: &[u32]) -> Self {
        let slot = |next: &mut u64, (shard, &documents): (usize, &u32)| {
            let first = std::mem::replace(next, *next + u64::from(documents));
            Some(Slot {
                first,
                pin: pins.get(shard).copied(),
                owner: None,
                held: Held::Nothing,
                done: false,
                failures: 0,
            })
        };
        Self(documents.iter().enumerate().scan(0, slot).collect())
    }

    /// A job's shards are all pinned, or none is.
    pub fn are_pinned(&self) -> bool {
        self.0.first().is_some_and(|slot| slot.pin.is_some())
    }

    pub fn owned_by(&self, worker: WorkerId) -> impl Iterator<Item = &Slot> {
        self.0.iter().filter(move |slot| slot.owner == Some(worker))
    }

    pub fn release(&mut self, worker: WorkerId) {
        let owned = self.0.iter_mut().filter(|slot| slot.owner == Some(worker));
        owned.for_each(|slot| slot.hand_to(None));
    }

    /// Begins a round. Whatever a worker holds beyond `most` is out of date.
    pub fn reopen(&mut self, most: Held) {
        for slot in &mut self.0 {
            slot.done = false;
            slot.held = slot.held.min(most);
            if slot.held == Held::Nothing {
                slot.owner = None;
            }
        }
    }

    /// The owners of the shards that this round still waits for.
    pub fn awaited(&self) -> BTreeSet<Option<WorkerId>> {
        let open = self.0.iter().filter(|slot| !slot.done);
        open.map(|slot| slot.owner).collect()
    }

    /// Shards that this round still waits for.
    pub fn open(&self, owner: Option<WorkerId>) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&i| self.0[i].owner == owner && !self.0[i].done)
    }

    /// Picks a worker's next step, on at most `batch` shards where the bytes that travel grow
    /// with the shards. It takes up to `claim` shards of its `part` that nobody owns, when it has
    /// nothing better to do; so a slow worker ends up with fewer.
    pub fn next_step(
        &mut self,
        worker: WorkerId,
        (work, needs): (Work, Held),
        batch: usize,
        claim: usize,
        part: Option<u32>,
    ) -> Option<Step> {
        let one_sum = matches!(work, Work::Count { .. } | Work::Sweep(_));
        let least = |slots: &Self| slots.open(Some(worker)).map(|i| slots.0[i].held).min();
        if least(self).is_none_or(|held| one_sum && held >= needs) {
            let free = self.open(None).filter(|&i| self.0[i].pin == part);
            for shard in free.take(claim).collect::<Vec<_>>() {
                self.0[shard].hand_to(Some(worker));
            }
        }
        let held = least(self)?;
        let (work, reaches, batch) = match held {
            _ if held >= needs => (work, None, if one_sum { usize::MAX } else { batch }),
            Held::Nothing => (Work::Load, Some(Held::Words), batch),
            Held::Words | Held::Chain => (Work::Start, Some(Held::Chain), batch),
        };
        let fitting = |&i: &usize| reaches.is_none() || self.0[i].held == held;
        let shards = self.open(Some(worker)).filter(fitting).take(batch);
        Some(Step {
            work,
            shards: shards.collect(),
            reaches,
        })
    }
}
