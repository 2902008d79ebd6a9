//! From a program's runs to hints, a named mistake and its first wrong step.

mod examine;
mod follow_up;
mod habits;
mod inspect;
mod output;
mod sanitizers;
mod watch;

pub(crate) use examine::{Examined, examine};
pub(crate) use follow_up::{Finding, Findings};
pub(crate) use inspect::Inspection;
pub(crate) use sanitizers::Suspects;
pub(crate) use watch::{Watched, WrongStep};
