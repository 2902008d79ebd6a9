//! The main job: batches of boards to formatted answers.

use rayon::ThreadPool;

use super::spare::Spare;
use super::{Batch, Reading};
use crate::board::Score;
use crate::files::PassedOver;
use crate::format::{ReadError, ResultFormat, ResultWriter};
use crate::solver::{Route, Solver};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SolveJob {
    pub solver: Solver,
    /// When it writes errors, the run goes on after them. Otherwise a batch ends at its first.
    pub writer: ResultWriter,
    /// Every record is written back with its answer, a bad one too, and none ends the run.
    pub keep_columns: bool,
}

/// One batch, solved.
pub(crate) struct Solved {
    pub file: String,
    pub text: Vec<u8>,
    pub answers: Vec<Score>,
    pub errors: Vec<ReadError>,
    /// The file is a stray one in a folder, with no boards in it.
    pub passed_over: Option<PassedOver>,
    /// Whether kept records are JSON, if that is known.
    pub keeps_json: Option<bool>,
    texts: Spare<Vec<u8>>,
}

impl Drop for Solved {
    fn drop(&mut self) {
        self.texts.give_back(std::mem::take(&mut self.text));
    }
}

impl SolveJob {
    pub fn run(self, pool: &ThreadPool, mut reading: Reading) -> impl Iterator<Item = Solved> {
        reading.options.wanted.ids =
            self.writer.format != ResultFormat::Plain && !self.keep_columns;
        reading.options.wanted.rows = self.keep_columns;
        let texts = Spare::default();
        reading.map(pool, move |batch| self.solve(batch, texts.clone()))
    }

    fn solve(&self, mut batch: Batch, texts: Spare<Vec<u8>>) -> Solved {
        let passed_over = batch.pass_over_if_stray();
        let Batch { input, records, .. } = batch;
        let goes_on = self.writer.errors || self.keep_columns;
        let stop = if goes_on { None } else { records.stop_at_first_fault() };
        let (answers, routes) = if self.writer.routes {
            let routes = self.solver.routes(records.boards());
            (routes.iter().map(Route::score).collect(), routes)
        } else {
            (self.solver.solve_all(records.boards()), Vec::new())
        };
        let (file, mut text) = (input.name(), texts.take());
        if self.keep_columns {
            self.writer.write_kept(records, &answers, &routes, &mut text);
        } else {
            self.writer.write(&file, records, &answers, &routes, &mut text);
        }
        let errors = stop.into_iter().chain(records.take_errors()).collect();
        Solved { file, text, answers, errors, passed_over, keeps_json: records.keeps_json(), texts }
    }
}
