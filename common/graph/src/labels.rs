//! A clustering is a list of labels: each node's cluster, from 0.

/// Numbers the clusters without gaps, in the order of their first nodes. Returns how many there are.
pub fn renumber(labels: &mut [u32]) -> usize {
    let mut numbers = vec![None; labels.iter().max().map_or(0, |&most| most as usize + 1)];
    let mut count = 0;
    for label in labels {
        *label = *numbers[*label as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    count as usize
}

/// The nodes in each cluster.
pub fn sizes(labels: &[u32]) -> Vec<usize> {
    let mut sizes = vec![0; labels.iter().max().map_or(0, |&most| most as usize + 1)];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    sizes
}

/// Sums positive weights by label. Emptying it takes only as long as filling it did.
pub struct Tally {
    sums: Vec<f64>,
    /// The first `count` are the labels with a sum. There is room for one more.
    met: Vec<u32>,
    count: usize,
}

impl Tally {
    /// For labels below `bound`.
    pub fn new(bound: usize) -> Self {
        Self {
            sums: vec![0.0; bound],
            met: vec![0; bound + 1],
            count: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, label: u32, weight: f32) {
        let sum = &mut self.sums[label as usize];
        // Without a branch, which would often be mispredicted.
        self.met[self.count] = label;
        self.count += usize::from((*sum == 0.0) & (weight > 0.0));
        *sum += f64::from(weight);
    }

    #[inline]
    pub fn get(&self, label: u32) -> f64 {
        self.sums[label as usize]
    }

    /// Each label with its sum, in the order in which they were met. It must be read to its end.
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f64)> {
        let sums = &mut self.sums;
        let met = &self.met[..std::mem::take(&mut self.count)];
        (met.iter()).map(|&label| (label, std::mem::take(&mut sums[label as usize])))
    }

    /// Empties it, and returns the label with the largest sum; of equals, the first that was met.
    pub fn take_heaviest(&mut self) -> Option<u32> {
        let heaviest = self
            .drain()
            .reduce(|best, next| if next.1 > best.1 { next } else { best });
        heaviest.map(|(label, _)| label)
    }
}
