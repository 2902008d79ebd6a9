//! The ordered, bounded, parallel stream.

mod jobs;
mod ordered;
mod read;
mod solve;

pub(crate) use ordered::ranges_in_order;
pub(crate) use read::{Batch, Reading, Tally};
pub(crate) use solve::SolveJob;
