//! The main job: batches of boards to formatted answers.

use rayon::ThreadPool;

use super::{Batch, Reading};
use crate::format::{ReadError, ResultFormat, ResultWriter};
use crate::solver::{Route, Solver, best_route};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SolveJob {
    pub solver: Solver,
    /// When it writes errors, the run goes on after them. Otherwise a batch ends at its first.
    pub writer: ResultWriter,
}

/// One batch, solved.
pub(crate) struct Solved {
    pub file: String,
    pub text: Vec<u8>,
    pub boards: u64,
    pub errors: Vec<ReadError>,
    /// The file is a stray one in a folder, with no boards in it.
    pub passed_over: bool,
}

impl SolveJob {
    pub fn run(self, pool: &ThreadPool, mut reading: Reading) -> impl Iterator<Item = Solved> {
        reading.options.wanted.ids = self.writer.format != ResultFormat::Plain;
        reading.map(pool, move |batch| self.solve(batch))
    }

    fn solve(&self, mut batch: Batch) -> Solved {
        let passed_over = batch.pass_over_if_stray();
        let Batch { input, records, .. } = batch;
        let stop = if self.writer.errors { None } else { records.stop_at_first_fault() };
        let boards = records.boards();
        let answers = self.solver.solve_all(boards);
        let routes: Vec<Route> =
            if self.writer.routes { boards.iter().map(best_route).collect() } else { Vec::new() };
        let file = input.name();
        let text = self.writer.write(&file, records, &answers, &routes);
        let errors = stop.into_iter().chain(records.take_errors()).collect();
        Solved { file, text, boards: answers.len() as u64, errors, passed_over }
    }
}
