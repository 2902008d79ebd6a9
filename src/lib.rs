//! A solver for the Teenage Shark puzzle (Baekjoon 19236).

mod board;
mod solver;

pub use board::{Board, BoardError, Cell, Direction, Fish, Score};
pub use solver::{Engine, Route, Solver, Split, best_route, solve};
