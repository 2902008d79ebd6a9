//! Two engines behind one call: the plain search, and one that searches many boards at once.

mod branches;
mod reference;
mod simd;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::board::{Board, Score};
pub use reference::{Route, best_route, solve};
pub(crate) use reference::{Sea, Stroke};

/// Boards in one task: enough to keep the lanes full and to hide the cost of a fork.
const CHUNK: usize = 12_288;

/// Which search finds the answers. Both give the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Many positions at once, with the widest vectors that the processor has.
    #[default]
    Simd,
    /// One position at a time, as the rules are told.
    Reference,
}

/// How work is shared between threads. Answers never depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Split {
    /// By chunks of boards, and within a chunk by the shark's first choice.
    #[default]
    Branches,
    /// By chunks of boards alone.
    Boards,
}

/// Solves boards on the current rayon pool.
///
/// ```
/// use teenshark::{Engine, Solver, Split, uniform_board};
///
/// let boards: Vec<_> = (0..1000).map(|k| uniform_board(7, k)).collect();
/// let plain = Solver::new().engine(Engine::Reference).split(Split::Boards);
/// assert_eq!(Solver::new().solve_all(&boards), plain.solve_all(&boards));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    engine: Engine,
    split: Split,
    level: Level,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// The SIMD engine, splitting branches.
    pub fn new() -> Self {
        Self { engine: Engine::default(), split: Split::default(), level: Level::new() }
    }

    /// This solver with another engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// This solver with another way to share work.
    #[must_use]
    pub fn split(self, split: Split) -> Self {
        Self { split, ..self }
    }

    pub(crate) fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// One board's answer. With [`Split::Branches`] its first-level branches are separate tasks.
    pub fn solve(&self, board: &Board) -> Score {
        self.solve_chunk(std::slice::from_ref(board))[0]
    }

    /// Every board's answer, in order.
    pub fn solve_all(&self, boards: &[Board]) -> Vec<Score> {
        if boards.len() <= CHUNK {
            return self.solve_chunk(boards);
        }
        let chunks = boards.par_chunks(CHUNK).map(|chunk| self.solve_chunk(chunk));
        chunks.collect::<Vec<Vec<Score>>>().concat()
    }

    fn solve_chunk(&self, boards: &[Board]) -> Vec<Score> {
        match (self.engine, self.split) {
            (Engine::Simd, split) => simd::solve(self.level, boards, split),
            (Engine::Reference, Split::Branches) => reference::solve_by_branch(boards),
            (Engine::Reference, Split::Boards) => boards.iter().map(solve).collect(),
        }
    }
}

/// Every instruction set that this processor can run, by name, the best first.
pub(crate) fn simd_levels() -> Vec<(&'static str, Level)> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let vector = [
        ("avx512", Level::new().as_avx512().map(Level::Avx512)),
        ("avx2", Level::new().as_avx2().map(Level::Avx2)),
        ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
        ("sse2", Level::new().as_sse2().map(Level::Sse2)),
    ];
    #[cfg(target_arch = "aarch64")]
    let vector = [("neon", Level::new().as_neon().map(Level::Neon))];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let vector: [(&str, Option<Level>); 0] = [];
    let present = vector.into_iter().filter_map(|(name, level)| Some((name, level?)));
    present.chain([("scalar", Level::fallback())]).collect()
}
