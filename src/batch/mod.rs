//! The ordered, bounded, parallel stream.

mod jobs;
mod ordered;
mod queue;
mod read;
mod solve;
mod spare;

pub(crate) use ordered::ranges_in_order;
pub(crate) use read::{Batch, Reading, Tally};
pub(crate) use solve::SolveJob;
