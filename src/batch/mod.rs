//! The ordered, bounded, parallel stream.

mod ordered;
mod read;
mod solve;

pub(crate) use ordered::{in_order, ranges_in_order};
pub(crate) use read::{Batch, Reading};
pub(crate) use solve::SolveJob;
