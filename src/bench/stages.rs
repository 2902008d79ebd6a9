//! This program's own cases: each stage, engine, layout, thread count and split.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::layouts::{self, Layout};
use super::timing::{Contender, Sample, SerialTime, race, timed};
use super::workload::{LARGEST, reference_answers};
use super::{BenchError, Benchmark, Case, Stage, Workload};
use crate::batch::{Batch, Reading, SolveJob};
use crate::board::{Board, Fish, Score};
use crate::files::Input;
use crate::format::{BoardLayout, ReadOptions, ResultFormat, ResultWriter};
use crate::generate::largest_trees;
use crate::solver::{Engine, Route, Solver, Split, best_route, simd_levels};

const SPLITS: [Split; 2] = [Split::Branches, Split::Boards];

/// Each layout is a temporary file, so layouts and routes get no more boards than this.
const LAYOUT_BOARDS: usize = 200_000;

/// Spends about `time` on measuring, and tells `progress` what share of it has gone.
pub(crate) fn bench(
    workload: &Workload,
    most_threads: usize,
    time: Duration,
    progress: impl Fn(f64),
) -> Result<Benchmark, BenchError> {
    let rows = with_contenders(workload, most_threads, |all| race(all, time, progress))??;
    Ok(Benchmark::new(&workload.boards, None, rows))
}

/// Offers each of `teenshark bench`'s cases to another harness: its name, its number of boards,
/// and a function that times one checked run.
///
/// # Panics
///
/// If a file cannot be written, or a result is wrong.
pub fn each_benchmark(mut visit: impl FnMut(&str, usize, &mut dyn FnMut() -> Duration)) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let workload = Workload::new(None, ReadOptions::default(), folder.path()).expect("boards");
    let visit_all = |contenders: &[Contender]| {
        for Contender { case, boards, run } in contenders {
            visit(&case.to_string(), *boards, &mut || run().expect("a right result").took);
        }
    };
    with_contenders(&workload, rayon::current_num_threads(), visit_all).expect("threads and files");
}

fn with_contenders<R>(
    workload: &Workload,
    most_threads: usize,
    run: impl FnOnce(&[Contender]) -> R,
) -> Result<R, BenchError> {
    let doubling = std::iter::successors(Some(1), |threads| Some(threads * 2));
    let counts = doubling.take_while(|&threads| threads < most_threads).chain([most_threads]);
    let pools: Vec<ThreadPool> = counts
        .map(|threads| ThreadPoolBuilder::new().num_threads(threads).build())
        .collect::<Result<_, _>>()?;
    let Workload { name, boards, expected, .. } = workload;
    let large: Vec<Board> = largest_trees(32_768);
    let large_answers = reference_answers(&large);
    let few = &boards[..boards.len().min(LAYOUT_BOARDS)];
    let routes: Vec<Route> = few.par_iter().map(best_route).collect();
    let (best, single) = (simd_levels()[0].0, &pools[0]);
    let case =
        |stage: Stage, pool: &ThreadPool| Case::new(stage, name, best, pool.current_num_threads());

    let whole = FileRun::whole(workload)?;
    let mut contenders = vec![whole.clone().parsing(case(Stage::Parse, single), boards, single)];
    contenders.extend(solving(name, boards, expected, &pools));
    contenders.extend(solving(LARGEST, &large, &large_answers, &pools));
    let routing = || Solver::new().routes(few);
    contenders.push(in_memory(case(Stage::Routes, single), single, &routes, routing));
    for pool in &pools {
        let case = case(Stage::FileToFile, pool);
        contenders.extend(SPLITS.map(|split| whole.clone().solving(case.clone(), split, pool)));
    }

    let in_layout = |stage: Stage, layout: &Layout, run: FileRun| {
        let case = Case { layout: Some(layout.name.into()), ..case(stage, single) };
        run.solving(case, Split::Branches, single)
    };
    let lines = FileRun::laid_out(workload, &layouts::LINES, few.len())?;
    contenders.push(in_layout(Stage::Layout, &layouts::LINES, lines.clone()));
    for layout in &layouts::OTHERS {
        let run = FileRun::laid_out(workload, layout, few.len())?;
        contenders.push(in_layout(Stage::Layout, layout, run));
    }
    contenders.push(in_layout(Stage::RoutesToFile, &layouts::LINES, lines.with_routes(&routes)));
    Ok(run(&contenders))
}

/// Every engine on one thread, and the best with each split on one thread and on all.
fn solving<'a>(
    name: &str,
    boards: &'a [Board],
    expected: &'a [Score],
    pools: &'a [ThreadPool],
) -> Vec<Contender<'a>> {
    let contender = |engine: &str, solver: Solver, split: Split, pool: &'a ThreadPool| {
        // The plain searches get fewer boards, so that every sample takes about as long.
        let share = if matches!(engine, "reference" | "scalar") { 32 } else { 1 };
        let count = boards.len().div_ceil(share);
        let case = Case::new(Stage::Solve, name, engine, pool.current_num_threads()).split(split);
        let solve = move || solver.split(split).solve_all(&boards[..count]);
        in_memory(case, pool, &expected[..count], solve)
    };
    let (levels, single) = (simd_levels(), &pools[0]);
    let (best, reference) = (levels[0].0, Solver::new().engine(Engine::Reference));
    let mut contenders = vec![contender("reference", reference, Split::Branches, single)];
    for &(engine, level) in levels.iter().rev() {
        contenders.push(contender(engine, Solver::new().level(level), Split::Branches, single));
    }
    contenders.push(contender(best, Solver::new(), Split::Boards, single));
    if let Some(pool) = pools[1..].last() {
        contenders.extend(SPLITS.map(|split| contender(best, Solver::new(), split, pool)));
    }
    contenders
}

fn in_memory<'a, R: PartialEq + Send>(
    case: Case,
    pool: &'a ThreadPool,
    expected: &'a [R],
    work: impl Fn() -> Vec<R> + Sync + 'a,
) -> Contender<'a> {
    Contender::checked(case, expected.len(), move || {
        let (took, results) = pool.install(|| timed(&work));
        Ok((took.into(), results == expected))
    })
}

/// A file of boards, and what `solve` must write for it.
#[derive(Clone)]
struct FileRun {
    input: Input,
    options: ReadOptions,
    boards: usize,
    routes: bool,
    output: PathBuf,
    expected: Rc<str>,
}

impl FileRun {
    fn new(workload: &Workload, input: Input, options: ReadOptions, boards: usize) -> Self {
        let answers = workload.expected[..boards].iter().map(|answer| format!("{answer}\n"));
        let (expected, output) =
            (String::from_iter(answers).into(), workload.folder.join("answers"));
        Self { input, options, boards, routes: false, output, expected }
    }

    fn whole(workload: &Workload) -> io::Result<Self> {
        let (input, options) = match workload.file.clone() {
            Some(file) => file,
            None => {
                let text = BoardLayout::Lines.write(&workload.boards, &[], 1, false);
                (Input::named(&workload.store("boards", text)?), ReadOptions::default())
            }
        };
        Ok(Self::new(workload, input, options, workload.boards.len()))
    }

    fn laid_out(workload: &Workload, layout: &Layout, boards: usize) -> io::Result<Self> {
        let path = workload.store(layout.name, layout.write(&workload.boards[..boards]))?;
        Ok(Self::new(workload, Input::named(&path), ReadOptions::default(), boards))
    }

    fn with_routes(self, routes: &[Route]) -> Self {
        let line = |route: &Route| {
            let fish: Vec<String> = route.fish().iter().map(Fish::to_string).collect();
            format!("{}\t{}\n", route.score(), fish.join(" "))
        };
        Self { routes: true, expected: String::from_iter(routes.iter().map(line)).into(), ..self }
    }

    fn reading(&self) -> Reading {
        Reading::new(vec![self.input.clone()], self.options)
    }

    /// Reading and parsing, with nothing solved.
    fn parsing<'a>(self, case: Case, boards: &'a [Board], pool: &'a ThreadPool) -> Contender<'a> {
        Contender::checked(case, self.boards, move || {
            let copy = |batch: Batch| batch.records.boards().to_vec();
            let mut expected = boards;
            let matches = |read: Vec<Board>| expected.split_off(..read.len()) == Some(&read[..]);
            let (took, is_right) = timed(|| self.reading().map(pool, copy).all(matches));
            Ok((took.into(), is_right && expected.is_empty()))
        })
    }

    fn solving(self, case: Case, split: Split, pool: &ThreadPool) -> Contender<'_> {
        let writer =
            ResultWriter { format: ResultFormat::Plain, routes: self.routes, errors: false };
        let job = SolveJob { solver: Solver::new().split(split), writer, keep_columns: false };
        Contender::checked(case.split(split), self.boards, move || {
            let (mut file, reading) = (File::create_new(&self.output)?, self.reading());
            let (tally, mut writing) = (Arc::clone(&reading.tally), Duration::ZERO);
            let (took, written) = timed(|| {
                job.run(pool, reading).try_for_each(|solved| {
                    let (took, written) = timed(|| file.write_all(&solved.text));
                    writing += took;
                    written
                })
            });
            written?;
            drop(file);
            let is_right = fs::read(&self.output)? == self.expected.as_bytes();
            fs::remove_file(&self.output)?;
            // Amdahl's law starts from the shares of a run on one thread.
            let serial = SerialTime { joining: tally.serial_time(), writing };
            let serial = (pool.current_num_threads() == 1).then_some(serial);
            Ok((Sample { took, serial }, is_right))
        })
    }
}
