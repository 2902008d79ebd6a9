//! The main job: batches of boards to formatted answers.

use rayon::ThreadPool;

use super::spare::Spare;
use super::{Batch, Reading};
use crate::board::Score;
use crate::files::PassedOver;
use crate::read::{KeptLayout, ReadError, Skipped};
use crate::solver::{Route, Solver};
use crate::write::{ResultFormat, ResultWriter, Solutions};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SolveJob {
    pub solver: Solver,
    /// When it writes errors, the run goes on after them. Otherwise a batch ends at its first.
    pub writer: ResultWriter,
    /// Every record is written back with its answer.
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
    pub kept_layout: Option<KeptLayout>,
    pub skipped: Skipped,
    /// Whether the last error stands for all the rest of the file.
    pub is_cut_short: bool,
    /// Kept cells that were given an apostrophe.
    pub guarded_cells: u64,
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
        let records = batch.records;
        let stop = if self.writer.errors { None } else { records.stop_at_first_fault() };
        let mut routes = Vec::new();
        let answers = if self.writer.routes {
            routes = self.solver.routes(records.boards());
            routes.iter().map(Route::score).collect()
        } else {
            self.solver.solve_all(records.boards())
        };
        let solutions = Solutions { answers: &answers, routes: &routes };
        let file = batch.input.name();
        let mut text = texts.take();
        let mut guarded_cells = 0;
        if self.keep_columns {
            guarded_cells = self.writer.write_kept(batch.text, records, solutions, &mut text);
        } else {
            text = self.writer.write(&file, records, solutions, text);
        }
        Solved {
            file,
            text,
            answers,
            errors: stop.into_iter().chain(records.take_errors()).collect(),
            passed_over,
            kept_layout: records.kept_layout,
            skipped: std::mem::take(&mut records.skipped),
            is_cut_short: records.is_cut_short,
            guarded_cells,
            texts,
        }
    }
}
