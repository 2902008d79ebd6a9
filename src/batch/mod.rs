//! The ordered pipeline: inputs are cut into `jobs`, each is `read` and `solve`d as a rayon task,
//! and the results come back in the order of the input (`pipeline`).

mod jobs;
mod pipeline;
mod read;
mod solve;
mod spare;

pub(crate) use pipeline::ranges_in_order;
pub(crate) use read::{Batch, Reading, Tally};
pub(crate) use solve::{SolveJob, Solved};
