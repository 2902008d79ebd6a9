//! A solver for the Teenage Shark puzzle (Baekjoon 19236).
//!
//! ```
//! use teenshark::{Board, Solver, best_route, solve, uniform_board};
//!
//! let board: Board = "7 6 2 3 15 6 9 8
//!                     3 1 1 8 14 7 10 1
//!                     6 1 13 6 4 3 11 4
//!                     16 1 8 7 5 2 12 2"
//!     .parse()?;
//! assert_eq!(solve(&board).get(), 33);
//! assert_eq!(best_route(&board).fish().len(), 3);
//!
//! // Many boards go through the SIMD engine, on the current rayon pool.
//! let boards: Vec<Board> = (0..10_000).map(|index| uniform_board(1, index)).collect();
//! assert_eq!(Solver::new().solve_all(&boards)[0], solve(&boards[0]));
//! # Ok::<(), teenshark::BoardError>(())
//! ```
//!
//! [`read_boards`] reads every layout that the command line does. Set `default-features = false` to
//! leave the command line out, with the C code and most of the crates that it needs.

// The shared parts also hold what only the command line calls. With it, all of them are linted.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each part imports only from those above it.
mod board;

mod solver;

mod read;

mod write;

#[cfg(feature = "cli")]
mod files;

#[cfg(feature = "cli")]
mod batch;

mod mistakes;

mod generate;

#[cfg(feature = "cli")]
mod judge;

#[cfg(feature = "cli")]
mod diagnose;

#[cfg(feature = "cli")]
mod progress;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod grade;
#[cfg(feature = "cli")]
mod stress;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod cli;

pub use board::{Board, BoardError, Cell, Direction, Fish, Score};
pub use generate::{hard_board, suite, uniform_board};
pub use read::{Boards, Layout, ReadError, Record, read_boards};
pub use solver::{Engine, Route, Solver, Split, best_route, solve};

/// For the binary alone. Unstable: it may change or go in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(19236);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
