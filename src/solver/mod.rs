//! Two engines behind one call: the plain search, and one that searches many boards at once.

mod branches;
mod instruction_sets;
mod reference;
mod route;
mod simd;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::board::{Board, Score};
pub(crate) use instruction_sets::{is_wide, simd_levels, unroll, with_shuffles};
pub(crate) use reference::{Sea, Stroke};
pub use reference::{best_route, solve};
pub use route::Route;

/// Boards in one task: enough to keep the lanes full and to hide the cost of a fork.
const CHUNK_BOARDS: usize = 12_288;

/// Which search finds the answers. Both give the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Many positions at once, with the vector instructions of the processor.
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
        by_chunks(boards, |chunk| self.solve_chunk(chunk))
    }

    /// Every board's [`best_route`], in order.
    pub(crate) fn routes(&self, boards: &[Board]) -> Vec<Route> {
        by_chunks(boards, |chunk| {
            with_shuffles!(
                self.vectors(),
                simd => simd::routes(simd, chunk, self.split),
                else chunk.par_iter().map(best_route).collect()
            )
        })
    }

    fn solve_chunk(&self, boards: &[Board]) -> Vec<Score> {
        let plain = || match self.split {
            Split::Branches => reference::solve_by_branch(boards),
            Split::Boards => boards.iter().map(solve).collect(),
        };
        with_shuffles!(self.vectors(), simd => simd::scores(simd, boards, self.split), else plain())
    }

    /// The instruction set to search with. With the fallback, the search is the plain one.
    fn vectors(&self) -> Level {
        match self.engine {
            Engine::Simd => self.level,
            Engine::Reference => Level::fallback(),
        }
    }
}

fn by_chunks<R: Send>(boards: &[Board], solve: impl Fn(&[Board]) -> Vec<R> + Sync) -> Vec<R> {
    if boards.len() <= CHUNK_BOARDS {
        return solve(boards);
    }
    let mut chunks = boards.par_chunks(CHUNK_BOARDS).map(&solve).collect::<Vec<Vec<R>>>();
    let mut all = Vec::with_capacity(boards.len());
    for chunk in &mut chunks {
        all.append(chunk);
    }
    all
}
