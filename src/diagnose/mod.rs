//! From a program's runs to hints, a named mistake and its first wrong step.

mod follow_up;

pub(crate) use follow_up::{Finding, Findings};
