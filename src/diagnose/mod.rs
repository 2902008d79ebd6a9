//! From a program's runs to hints, a named mistake and its first wrong step.

mod examine;
mod follow_up;
mod habits;
mod output;
mod sanitizers;

pub(crate) use examine::{Examined, examine};
pub(crate) use follow_up::{Finding, Findings};
pub(crate) use sanitizers::Suspects;
