//! From a program's runs to hints, a named mistake and the parts that are wrong.

mod examine;
mod finding;
mod follow_up;
mod game;
mod inspect;
mod local_io;
mod one_file;
mod output;
mod printed;
mod sanitizers;
mod slowest;
mod watch;

pub(crate) use examine::{Examined, examine};
pub(crate) use finding::{Part, Seen, ShownLine, Standing, Symptom, Watched, WrongStep};
pub(crate) use follow_up::Findings;
pub(crate) use game::{route, total};
pub(crate) use inspect::Inspection;
pub(crate) use sanitizers::RunsToRepeat;
pub(crate) use slowest::Slowest;
pub(crate) use watch::OtherBoards;
