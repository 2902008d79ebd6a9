//! Wrong rule sets, and matching a program's answers to them.
//!
//! A [`Mistake`] is what a person is told. Ordinary code makes each in several forms that give
//! different answers, so what is run is a [`Rules`]: some forms, in a style of program.

mod catalogue;
mod diagnose;
mod explanation;
mod hunt;
mod program_state;
mod rules;
mod suspect;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use catalogue::Mistake;
pub(crate) use diagnose::{Diagnosis, diagnose};
pub(crate) use explanation::{Explanation, Side};
pub(crate) use rules::Rules;
pub(crate) use suspect::Reply;
pub(crate) use trace::{Branch, Choice, Frame, Search, Step};
