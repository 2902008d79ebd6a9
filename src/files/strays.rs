//! What becomes of a file that was only found in a folder or a zip, and gives no boards.

use std::io::Read;
use std::sync::Arc;

use super::input::{Input, Origin, Provenance};
use super::names::{Role, may_pack_boards, role};
use crate::read::{Boards, Problem, ReadError, ReadOptions, Record, read_answers};

/// How much of a file is read to see what it holds.
const GLANCE_BYTES: u64 = 64 << 10;

/// A file that gave no boards, and is no error.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}: {reason}, so it was passed over")]
pub(crate) struct PassedOver {
    file: String,
    reason: String,
}

impl Input {
    /// For a file that will not be read as boards: an empty stand-in, if it does hold some.
    pub(super) fn left_out(self, reason: &'static str) -> Option<Self> {
        let mut stand_in = Self::new(self.path.clone(), Origin::Memory(Arc::default()));
        stand_in.provenance = Provenance::LeftOut(reason);
        self.holds_boards().then_some(stand_in)
    }

    /// The boards near its start, good or bad.
    fn glance(&self) -> impl Iterator<Item = Result<Record, ReadError>> + use<> {
        let opened = self.open().ok().map(|file| file.take(GLANCE_BYTES));
        opened.into_iter().flat_map(|start| Boards::new(start, ReadOptions::default()))
    }

    pub fn holds_boards(&self) -> bool {
        /// The fewest bytes that a board takes.
        const BOARD_BYTES: u64 = 70;
        self.size() >= Some(BOARD_BYTES) && self.glance().any(|record| record.is_ok())
    }

    /// Whether it holds numbers, and nothing else that could be even a damaged board.
    pub(super) fn holds_only_answers(&self) -> bool {
        let is_end = |error: ReadError| matches!(error.problem(), Problem::NoBoards);
        self.glance().map_while(Result::err).any(is_end)
            && read_answers(self.open().map(|file| file.take(GLANCE_BYTES)), None)
                .is_ok_and(|numbers| !numbers.is_empty())
    }

    /// Whether a file that holds no boards could state answers instead.
    pub fn could_be_answers(&self) -> bool {
        // A compiler's `a.out` is named as an answer too.
        let is_binary = |error: ReadError| matches!(error.problem(), Problem::Binary);
        let is_named_so = self.provenance == Provenance::Found && role(&self.path) == Role::Answer;
        self.holds_only_answers()
            || (is_named_so && !self.glance().filter_map(Result::err).any(is_binary))
    }

    /// Why an error at the start of this input is none, if it was only found among others.
    pub fn excuse(&self, error: &ReadError) -> Option<PassedOver> {
        let reason = match (self.provenance, error.problem()) {
            (Provenance::LeftOut(reason), _) => {
                format!("it holds boards, but {reason} (name it to have it read)")
            }
            (Provenance::Wanted, _) => return None,
            (_, Problem::NoBoards) => "no boards in it and no test that it answers".to_owned(),
            (_, Problem::Binary | Problem::LongLine) if !may_pack_boards(&self.path) => {
                "it is not lines of text".to_owned()
            }
            _ => return None,
        };
        Some(PassedOver { file: self.name(), reason })
    }
}
