//! This program's own cases: each stage, engine, layout, thread count and split.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::layouts::{LAYOUTS, LINES, Writes};
use super::{BenchError, BoardKind, Case, Contender, SavedSplit, Stage, Workload};
use crate::batch::{Batch, Reading, SolveJob};
use crate::board::{Board, Fish, Score};
use crate::files::Input;
use crate::generate::largest_trees;
use crate::read::ReadOptions;
use crate::solver::{Engine, Route, Solver, Split, best_route, simd_levels};
use crate::write::{ResultFormat, ResultWriter};

/// Each layout is a temporary file, so layouts and routes get no more boards than this.
const LAYOUT_BOARDS: usize = 200_000;

/// These take about as long as all the uniform boards.
const LARGEST_BOARDS: usize = 32_768;

/// A case of the best engine that this processor has.
pub(super) fn own_case(stage: Stage, on: &Workload, split: Option<Split>, threads: usize) -> Case {
    let split = split.map(SavedSplit);
    let engine = Some(simd_levels()[0].0.into());
    Case { stage, boards: on.kind, engine, split, threads: Some(threads), ..Case::default() }
}

pub(crate) struct Stages<'a> {
    workload: &'a Workload,
    /// All of its boards.
    file: (Input, ReadOptions),
    /// Of 1, 2, 4… threads.
    pools: Vec<ThreadPool>,
    folder: PathBuf,
}

impl<'a> Stages<'a> {
    /// Its files go in `folder`.
    pub fn new(
        workload: &'a Workload,
        folder: &Path,
        most_threads: usize,
    ) -> Result<Self, BenchError> {
        let mut pools = Vec::new();
        let doubling = std::iter::successors(Some(1), |threads| Some(threads * 2));
        for threads in doubling.take_while(|&threads| threads < most_threads).chain([most_threads])
        {
            pools.push(ThreadPoolBuilder::new().num_threads(threads).build()?);
        }
        let file = match workload.file.clone() {
            Some(file) => file,
            None => store(&folder.join("boards"), &LINES.write(&workload.boards))?,
        };
        Ok(Self { workload, file, pools, folder: folder.into() })
    }

    /// All of `solve` but its start-up, on each number of threads.
    pub fn file_to_file(&self, split: Split) -> Vec<Contender<'_>> {
        let expected = answer_lines(&self.workload.expected);
        let run = FileRun { file: self.file.clone(), split, writes: Writes::Answers, expected };
        let contender = |pool| {
            run.contender(self.case(Stage::FileToFile, Some(split), pool), pool, &self.folder)
        };
        self.pools.iter().map(contender).collect()
    }

    pub fn all(&self) -> Result<Vec<Contender<'_>>, BenchError> {
        let boards = &self.workload.boards;
        let single = &self.pools[0];
        let mut contenders = self.file_to_file(Split::Branches);
        contenders.extend(self.file_to_file(Split::Boards));
        let parse = move || {
            let copy = |batch: Batch| batch.records.boards().to_vec();
            let mut unread = &boards[..];
            let matches = |read: Vec<Board>| unread.split_off(..read.len()) == Some(&read[..]);
            reading(&self.file).map(single, copy).all(matches) && unread.is_empty()
        };
        contenders.push(in_memory(self.case(Stage::Parse, None, single), boards.len(), parse));
        contenders.extend(self.searches(self.workload));
        let largest = largest_trees(boards.len().min(LARGEST_BOARDS));
        contenders.extend(self.searches(&Workload::new(BoardKind::Largest, largest)));

        let few = &boards[..boards.len().min(LAYOUT_BOARDS)];
        let routes: Vec<Route> = few.par_iter().map(best_route).collect();
        for (index, layout) in LAYOUTS.iter().enumerate() {
            let (stage, expected) = match layout.writes {
                Writes::Routes => (Stage::RoutesToFile, routes.iter().map(route_line).collect()),
                _ => (Stage::Layout, answer_lines(&self.workload.expected[..few.len()])),
            };
            let file = store(&self.folder.join(index.to_string()), &layout.write(few))?;
            let run = FileRun { file, split: Split::Branches, writes: layout.writes, expected };
            for pool in self.least_and_most_threads() {
                let case = Case {
                    layout: Some(layout.name.into()),
                    ..self.case(stage, Some(run.split), pool)
                };
                contenders.push(run.contender(case, pool, &self.folder));
            }
        }
        let route = move || single.install(|| Solver::new().routes(few)) == routes;
        contenders.push(in_memory(self.case(Stage::Routes, None, single), few.len(), route));
        Ok(contenders)
    }

    fn case(&self, stage: Stage, split: Option<Split>, pool: &ThreadPool) -> Case {
        own_case(stage, self.workload, split, pool.current_num_threads())
    }

    fn least_and_most_threads(&self) -> impl Iterator<Item = &ThreadPool> {
        self.pools[..1].iter().chain(self.pools[1..].last())
    }

    /// Every engine on one thread, and the best with each split on one thread and on all.
    fn searches(&self, workload: &Workload) -> Vec<Contender<'_>> {
        let levels = simd_levels();
        let single = &self.pools[0];
        let mut searches =
            vec![("reference", Solver::new().engine(Engine::Reference), Split::Branches, single)];
        for &(engine, level) in levels[1..].iter().rev() {
            searches.push((engine, Solver::new().level(level), Split::Branches, single));
        }
        for pool in self.least_and_most_threads() {
            searches.extend(
                [Split::Branches, Split::Boards]
                    .map(|split| (levels[0].0, Solver::new(), split, pool)),
            );
        }
        let mut contenders = Vec::new();
        for (engine, solver, split, pool) in searches {
            // The plain searches get fewer boards, so that every sample takes about as long.
            let share = if matches!(engine, "reference" | "scalar") { 32 } else { 1 };
            let count = workload.boards.len().div_ceil(share);
            let boards = workload.boards[..count].to_vec();
            let expected = workload.expected[..count].to_vec();
            let solve = move || pool.install(|| solver.split(split).solve_all(&boards)) == expected;
            let case = own_case(Stage::Solve, workload, Some(split), pool.current_num_threads());
            contenders.push(in_memory(Case { engine: Some(engine.into()), ..case }, count, solve));
        }
        contenders
    }
}

/// A file of boards, and what `solve` must write for it.
struct FileRun {
    file: (Input, ReadOptions),
    split: Split,
    writes: Writes,
    /// The last field of each row, a line for each board.
    expected: String,
}

impl FileRun {
    fn contender<'a>(&self, case: Case, pool: &'a ThreadPool, folder: &Path) -> Contender<'a> {
        let wrong = format!("{case} gave a wrong result");
        let keep_columns = self.writes == Writes::KeptColumns;
        let format =
            if self.writes == Writes::Csv { ResultFormat::Csv } else { ResultFormat::Plain };
        let writer = ResultWriter {
            format,
            routes: self.writes == Writes::Routes,
            errors: keep_columns,
            guard: true,
        };
        let job = SolveJob { solver: Solver::new().split(self.split), writer, keep_columns };
        let header_rows = if keep_columns { 1 } else { 0 };
        let file = self.file.clone();
        let expected = self.expected.clone();
        let path = folder.join("answers");
        let run = move || {
            let mut output = File::create_new(&path)?;
            let start = Instant::now();
            for solved in job.run(pool, reading(&file)) {
                output.write_all(&solved.text)?;
            }
            let took = start.elapsed();
            drop(output);
            let written = fs::read_to_string(&path)?;
            fs::remove_file(&path)?;
            let rows = written.lines().skip(header_rows);
            if !rows
                .filter_map(|row| row.trim_end_matches(',').rsplit(',').next())
                .eq(expected.lines())
            {
                return Err(BenchError::Failed(wrong.clone()));
            }
            Ok(took)
        };
        Contender { case, boards: self.expected.lines().count(), run: Box::new(run) }
    }
}

/// For work that says itself whether its result was right. Comparing is a small part of it.
fn in_memory<'a>(case: Case, boards: usize, is_right: impl Fn() -> bool + 'a) -> Contender<'a> {
    let wrong = format!("{case} gave a wrong result");
    let run = move || {
        let start = Instant::now();
        if !is_right() {
            return Err(BenchError::Failed(wrong.clone()));
        }
        Ok(start.elapsed())
    };
    Contender { case, boards, run: Box::new(run) }
}

fn store(path: &Path, bytes: &[u8]) -> Result<(Input, ReadOptions), BenchError> {
    fs::write(path, bytes)?;
    Ok((Input::named(path), ReadOptions::default()))
}

fn reading((input, options): &(Input, ReadOptions)) -> Reading {
    Reading::new(vec![input.clone()], *options)
}

fn answer_lines(answers: &[Score]) -> String {
    answers.iter().map(|answer| format!("{answer}\n")).collect()
}

fn route_line(route: &Route) -> String {
    let fish: Vec<String> = route.fish().iter().map(Fish::to_string).collect();
    format!("{}\t{}\n", route.score(), fish.join(" "))
}
