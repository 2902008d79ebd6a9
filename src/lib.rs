//! A solver for the Teenage Shark puzzle (Baekjoon 19236).

mod batch;
mod board;
mod format;
mod generate;
mod judge;
mod mistakes;
mod solver;

pub use board::{Board, BoardError, Cell, Direction, Fish, Score};
pub use format::{Boards, Layout, ReadError, Record, read_boards};
pub use generate::{hard_board, suite, uniform_board};
pub use solver::{Engine, Route, Solver, Split, best_route, solve};
