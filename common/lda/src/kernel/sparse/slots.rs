//! The documents of a chunk, each as a short list of the topics that it uses.

use crate::Plan;
use crate::chain::Chunk;
use crate::clustered::cluster_prior;
use crate::random::Stream;
use crate::simd::LANES;

/// Sixteen slots, each a topic and a count. A topic may have several slots, and a slot may be empty.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Group {
    pub counts: [f32; LANES],
    pub topics: [u16; LANES],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Document {
    pub stream: Stream,
    /// Its next token, among the chunk's.
    pub position: u32,
    pub first_group: u32,
    pub used_slots: u16,
    /// Once this many slots are used, an existing one is reused where possible. So a document never
    /// needs more slots than it has tokens, or than twice the number of topics.
    pub crowded: u16,
}

impl Document {
    /// Finds a slot for a token that moves from `own_slot` to `topic`. A topic may get a second
    /// slot, which is faster than searching for its first.
    #[inline(always)]
    pub fn slot_for(&mut self, groups: &[Group], own_slot: usize, topic: u16) -> usize {
        let is_empty = |slot: usize| groups[slot / LANES].counts[slot % LANES] == 0.0;
        let used = usize::from(self.used_slots);
        let mut slot = std::hint::select_unpredictable(is_empty(own_slot), own_slot, used);
        if self.used_slots >= self.crowded {
            let will_do = |&slot: &usize| {
                is_empty(slot) || groups[slot / LANES].topics[slot % LANES] == topic
            };
            slot = (0..used).find(will_do).unwrap_or(used);
        }
        self.used_slots += u16::from(slot == used);
        slot
    }
}

#[derive(Default)]
pub(super) struct Slots {
    pub documents: Vec<Document>,
    pub groups: Vec<Group>,
}

impl Slots {
    /// Counts the documents' topics into slots. Until a token is visited, its assignment names its slot.
    pub fn fill(&mut self, plan: &Plan, chunk: Chunk) {
        const NONE: u16 = u16::MAX;
        let topics = plan.table.topics();
        self.documents.clear();
        self.groups.clear();
        let mut slot_of = vec![NONE; topics];
        let mut position = 0;
        for one in chunk.into_documents() {
            let (index, assignments) = (one.range.start, one.assignments);
            let number = one.documents.number(index);
            let prior = cluster_prior(one.documents, one.clusters, index);
            // The prior has the first slot, which therefore never becomes empty.
            let reserved = usize::from(prior.is_some());
            let first = self.groups.len();
            self.groups.resize(
                first
                    + (reserved + assignments.len())
                        .min(2 * topics)
                        .div_ceil(LANES),
                Group::default(),
            );
            let groups = &mut self.groups[first..];
            let mut used = reserved as u16;
            if let Some((topic, prior)) = prior {
                (groups[0].topics[0], groups[0].counts[0]) = (topic, prior);
                slot_of[usize::from(topic)] = 0;
            }
            for assignment in assignments.iter_mut() {
                let known = &mut slot_of[usize::from(*assignment)];
                let slot = used.min(*known);
                used += u16::from(*known == NONE);
                *known = slot;
                let (group, lane) = (
                    &mut groups[usize::from(slot) / LANES],
                    usize::from(slot) % LANES,
                );
                group.topics[lane] = std::mem::replace(assignment, slot);
                group.counts[lane] += 1.0;
            }
            for group in &groups[..usize::from(used).div_ceil(LANES)] {
                group
                    .topics
                    .iter()
                    .for_each(|&topic| slot_of[usize::from(topic)] = NONE);
            }
            let stream = Stream::new(plan.seed, plan.sweep, number);
            self.documents.push(Document {
                stream,
                position,
                first_group: first as u32,
                used_slots: used,
                crowded: (reserved + assignments.len()).min(topics) as u16,
            });
            position += assignments.len() as u32;
        }
    }
}
