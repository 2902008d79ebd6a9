//! The boards that are timed, and the checked work that is done on them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::timing::{Contender, timed};
use super::{BenchError, Case, Stage};
use crate::batch::{Batch, Reading, SolveJob};
use crate::board::{Board, Score};
use crate::files::Input;
use crate::format::{BoardLayout, Boards, ReadOptions, ResultFormat, ResultWriter};
use crate::generate::Stream;
use crate::solver::{Solver, Split, solve};

const MOST_BOARDS: usize = 500_000;

pub(crate) struct Workload {
    pub(super) name: &'static str,
    pub(super) boards: Vec<Board>,
    pub(super) expected: Vec<Score>,
    input: Input,
    options: ReadOptions,
    output: PathBuf,
    /// What `solve` must write, by the reference search.
    answers: String,
}

pub(super) fn reference_answers(boards: &[Board]) -> Vec<Score> {
    boards.par_iter().map(solve).collect()
}

impl Workload {
    /// Uniform boards, or those of a file. Files of its own go in `folder`.
    pub fn new(
        given: Option<&Path>,
        mut options: ReadOptions,
        folder: &Path,
    ) -> Result<Self, BenchError> {
        let given = given.map(Input::named);
        let mut boards = match &given {
            None => Stream::Uniform.boards(0, 0..MOST_BOARDS as u64),
            Some(input) => {
                let bad = |error: &dyn std::fmt::Display| {
                    BenchError::Input(format!("{}: {error}", input.name()))
                };
                let records = Boards::new(input.open().map_err(|it| bad(&it))?, options);
                let boards = records.take(MOST_BOARDS + 1).map(|record| record.map(|it| it.board));
                boards.collect::<Result<Vec<Board>, _>>().map_err(|it| bad(&it))?
            }
        };
        let name = if given.is_some() { "given" } else { "uniform" };
        // A pipe cannot be read again, and a huge file would take too long.
        let input =
            match given.filter(|input| input.size().is_some() && boards.len() <= MOST_BOARDS) {
                Some(input) => input,
                None => {
                    boards.truncate(MOST_BOARDS);
                    options = ReadOptions::default();
                    let path = folder.join("boards.txt");
                    fs::write(&path, BoardLayout::Lines.write(&boards, &[], 1, false))?;
                    Input::named(&path)
                }
            };
        let expected = reference_answers(&boards);
        let answers = expected.iter().map(|answer| format!("{answer}\n")).collect();
        Ok(Self {
            name,
            boards,
            expected,
            input,
            options,
            output: folder.join("answers.txt"),
            answers,
        })
    }

    fn reading(&self) -> Reading {
        Reading::new(vec![self.input.clone()], self.options)
    }

    /// Reading and parsing, with nothing solved.
    pub(super) fn parsing<'a>(
        &'a self,
        engine: &'static str,
        pool: &'a ThreadPool,
    ) -> Contender<'a> {
        let sample = move || {
            let copy = |batch: Batch| batch.records.boards().to_vec();
            let mut expected = &self.boards[..];
            let mut matches =
                |boards: Vec<Board>| expected.split_off(..boards.len()) == Some(&boards[..]);
            let (took, right) = timed(|| self.reading().map(pool, copy).all(&mut matches));
            Ok((took, right && expected.is_empty()))
        };
        let case = Case { stage: Stage::Parse, boards: self.name, engine, split: None, threads: 1 };
        Contender { case, boards: self.boards.len(), sample: Box::new(sample) }
    }

    pub(super) fn file_to_file<'a>(
        &'a self,
        engine: &'static str,
        split: Split,
        pool: &'a ThreadPool,
    ) -> Contender<'a> {
        let writer = ResultWriter { format: ResultFormat::Plain, routes: false, errors: false };
        let job = SolveJob { solver: Solver::new().split(split), writer, keep_columns: false };
        let sample = move || {
            let mut file = File::create_new(&self.output)?;
            let (took, written) =
                timed(|| job.run(pool, self.reading()).try_for_each(|it| file.write_all(&it.text)));
            written?;
            drop(file);
            let right = fs::read(&self.output)? == self.answers.as_bytes();
            fs::remove_file(&self.output)?;
            Ok((took, right))
        };
        let threads = pool.current_num_threads();
        let case = Case {
            stage: Stage::FileToFile,
            boards: self.name,
            engine,
            split: Some(split),
            threads,
        };
        Contender { case, boards: self.boards.len(), sample: Box::new(sample) }
    }
}

/// Solving boards that are in memory.
pub(super) fn solving<'a>(
    case: Case,
    solver: Solver,
    boards: &'a [Board],
    expected: &'a [Score],
    pool: &'a ThreadPool,
) -> Contender<'a> {
    let sample = move || {
        let (took, answers) = pool.install(|| timed(|| solver.solve_all(boards)));
        Ok((took, answers == expected))
    };
    Contender { case, boards: boards.len(), sample: Box::new(sample) }
}
