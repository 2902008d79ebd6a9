//! The ordered, bounded, parallel stream.

mod jobs;
mod ordered;
mod read;
mod solve;

pub(crate) use ordered::ranges_in_order;
pub(crate) use read::{Batch, Meter, Reading};
pub(crate) use solve::SolveJob;
