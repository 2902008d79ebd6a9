//! From a program's runs to hints, a named mistake and the parts that are wrong.

mod examine;
mod follow_up;
mod inspect;
mod local_io;
mod one_file;
mod output;
mod printed;
mod sanitizers;
mod slowest;
mod watch;

pub(crate) use examine::{Examined, examine};
pub(crate) use follow_up::{Findings, MistakeMatch};
pub(crate) use inspect::Inspection;
pub(crate) use sanitizers::RunsToRepeat;
pub(crate) use slowest::Slowest;
pub(crate) use watch::{
    OtherBoards, Part, Seen, ShownLine, Standing, Symptom, Watched, WrongStep, route, total,
};
