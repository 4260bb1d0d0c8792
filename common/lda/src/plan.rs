use std::sync::Arc;

use crate::error::ensure;
use crate::priors::Priors;
use crate::rows::Rows;
use crate::sample::Sample;
use crate::wire::{Reader, Writer};
use crate::{Error, Table};

/// All that a sampler needs for one sweep.
#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub(crate) seed: u64,
    pub(crate) sweep: u32,
    pub(crate) priors: Priors,
    /// Each topic's β is raised until Vβ is this fraction of the topic's tokens. Zero after the
    /// warm-up.
    pub(crate) smoothing: f64,
    pub(crate) wants_histograms: bool,
    pub(crate) sample: Sample,
    pub(crate) table: Arc<Table>,
}

impl Plan {
    /// The sweep's number, from 1.
    pub fn sweep(&self) -> u32 {
        self.sweep
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        self.table.rows.write(&mut writer);
        writer.number(self.seed);
        writer.number(self.sweep.into());
        writer.number(self.wants_histograms.into());
        self.priors
            .alpha
            .iter()
            .for_each(|&alpha| writer.float(alpha));
        writer.float(self.priors.beta);
        writer.float(self.smoothing);
        self.sample.write(&mut writer);
        writer.finish()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let table = Arc::new(Table::new(Rows::read(&mut reader)?)?);
        let seed = reader.number()?;
        let sweep = reader.up_to(u32::MAX as usize)? as u32;
        let wants_histograms = reader.up_to(1)? == 1;
        let alpha = (0..table.topics())
            .map(|_| reader.float())
            .collect::<Result<_, _>>()?;
        let priors = Priors {
            alpha,
            beta: reader.float()?,
        };
        let smoothing = reader.float()?;
        let sample = Sample::read(&mut reader)?;
        reader.finish()?;
        ensure(
            (0.0..=100.0).contains(&smoothing),
            "the smoothing is out of range",
        )?;
        priors.check(table.topics())?;
        Ok(Self {
            seed,
            sweep,
            priors,
            smoothing,
            wants_histograms,
            sample,
            table,
        })
    }
}
