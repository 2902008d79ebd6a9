//! `teenshark gen`.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use clap::{Args, ValueEnum};

use super::flags::new_seed;
use super::output::{self, Output, Reader};
use super::{Context, Status};
use crate::batch::ranges_in_order;
use crate::board::Board;
use crate::format::{BoardLayout, judge_input, one_line};
use crate::generate::{Stream, suite};
use crate::report::counted;
use crate::solver::{Solver, solve};

/// Generate boards
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark gen --layout judge
  teenshark gen --count 1000000 --seed 1 -o boards.txt
  teenshark gen --kind hard --count 200 --answers -o hard.csv
  teenshark gen --kind suite --dir tests")]
pub(super) struct Flags {
    /// How many boards [default: 1, or the whole suite]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The same seed gives the same boards [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Leave out the first K boards, to share a run between machines
    #[arg(long, value_name = "K", default_value_t = 0)]
    skip: u64,
    /// Unbiased boards, boards that hang on rare situations, or the built-in tests
    #[arg(long, default_value = "uniform")]
    kind: Kind,
    /// With --kind suite, just the boards with these numbers, as in 3,17,42
    #[arg(long, value_name = "N,...", value_delimiter = ',', conflicts_with_all = ["count", "skip"])]
    only: Vec<usize>,
    /// How boards are written [default: by the extension of -o, else lines]
    #[arg(long)]
    layout: Option<LayoutFlag>,
    /// Add each board's answer
    #[arg(long)]
    answers: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write N.in and N.out for each board, as the judge has them, in this folder
    #[arg(long, conflicts_with = "output")]
    dir: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Uniform,
    Hard,
    Suite,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutFlag {
    Lines,
    Judge,
    Csv,
}

/// Where boards come from.
enum Origin {
    Seeded(Stream, u64),
    Listed(Vec<Board>),
}

impl Origin {
    fn boards(&self, indices: Range<u64>) -> Vec<Board> {
        match self {
            Self::Seeded(stream, seed) => stream.boards(*seed, indices),
            Self::Listed(boards) => boards[indices.start as usize..indices.end as usize].to_vec(),
        }
    }
}

impl Flags {
    fn layout(&self) -> anyhow::Result<BoardLayout> {
        Ok(match (self.layout, output::extension(self.output.as_deref()).as_str()) {
            (_, "zip") => bail!("gen does not write zips: use --dir, or a name that ends in .gz"),
            (Some(LayoutFlag::Lines | LayoutFlag::Csv), _) if self.dir.is_some() => {
                bail!("--dir writes the judge's layout: leave --layout out, or use -o")
            }
            (Some(LayoutFlag::Csv), _) | (None, "csv") => BoardLayout::Csv,
            (Some(LayoutFlag::Judge), _) | (None, "in") => BoardLayout::Judge,
            _ => BoardLayout::Lines,
        })
    }

    fn choose(&self, context: &Context) -> anyhow::Result<(Origin, Range<u64>)> {
        let stream = match self.kind {
            Kind::Suite if !self.only.is_empty() => {
                let boards = self.pick(&suite())?;
                return Ok((Origin::Listed(boards), 0..self.only.len() as u64));
            }
            _ if !self.only.is_empty() => bail!("--only picks from the suite: add --kind suite"),
            Kind::Uniform => Stream::Uniform,
            Kind::Hard => Stream::Hard,
            Kind::Suite => {
                let boards = suite();
                let all = boards.len() as u64;
                if self.skip >= all {
                    bail!("the suite has {all} boards, so --skip {} leaves none", self.skip);
                }
                let left = all - self.skip;
                if let Some(count) = self.count.filter(|&count| count > left) {
                    context.console.note(format_args!(
                        "the suite has only {all} boards, so this gives {left}, not {count}; \
                         --kind hard gives any number"
                    ));
                }
                let end = self.skip + self.count.unwrap_or(left).min(left);
                return Ok((Origin::Listed(boards), self.skip..end));
            }
        };
        let end = self.skip.checked_add(self.count.unwrap_or(1));
        let end = end.context("--skip and --count together must stay below 2^64")?;
        let seed = self.seed.unwrap_or_else(new_seed);
        if self.seed.is_none() {
            context.console.print(&format!("seed {seed}\n"));
        }
        Ok((Origin::Seeded(stream, seed), self.skip..end))
    }

    fn pick(&self, suite: &[Board]) -> anyhow::Result<Vec<Board>> {
        let board = |&number: &usize| {
            let board = number.checked_sub(1).and_then(|index| suite.get(index)).copied();
            board.with_context(|| {
                format!("--only {number}: the suite's boards are numbered 1 to {}", suite.len())
            })
        };
        self.only.iter().map(board).collect()
    }

    pub fn run(self, context: &Context) -> anyhow::Result<Status> {
        let Context { pool, console } = context;
        let (layout, answers) = (self.layout()?, self.answers);
        let (origin, indices) = self.choose(context)?;
        let size = match origin {
            Origin::Seeded(stream, _) if self.dir.is_none() => {
                stream.task_size(pool.current_num_threads())
            }
            _ => 64,
        };
        let (first, count) = (indices.start, indices.end - indices.start);
        let mut output =
            Output::open(self.output.as_deref(), [])?.with_header(layout.header(answers));
        if self.dir.is_some() || !output.is_terminal() {
            console.start(Some(count), "{human_pos} boards");
        }
        let done = self.dir.as_ref().map(|folder| {
            format!("Wrote {} in {}", counted(count, "test"), one_line(&folder.to_string_lossy()))
        });
        let work = move |indices: Range<u64>| -> anyhow::Result<(u64, Vec<u8>)> {
            let boards = origin.boards(indices.clone());
            let text = if let Some(folder) = &self.dir {
                let mut numbered = indices.clone().zip(&boards);
                numbered.try_for_each(|(index, board)| {
                    // Picked boards join other tests, so they must not take the usual names.
                    let picked =
                        self.only.get(index as usize).map(|number| format!("suite-{number}"));
                    save_test(folder, &picked.unwrap_or_else(|| (index + 1).to_string()), board)
                })?;
                Vec::new()
            } else {
                let scores = if answers { Solver::new().solve_all(&boards) } else { Vec::new() };
                layout.write(&boards, &scores, indices.start + 1, indices.start > first)
            };
            Ok((boards.len() as u64, text))
        };
        for piece in ranges_in_order(pool, indices, size, work) {
            let (boards, text) = piece?;
            if output.write(&text)? == Reader::Gone {
                return Ok(Status::Passed);
            }
            console.advance(boards);
        }
        output.finish()?;
        done.into_iter().for_each(|done| console.summary(done));
        Ok(Status::Passed)
    }
}

/// Writes `name.in` and `name.out`, making the folder if need be.
pub(super) fn save_test(folder: &Path, name: &str, board: &Board) -> anyhow::Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make the folder", folder.display()))?;
    for (extension, text) in [("in", judge_input(board)), ("out", format!("{}\n", solve(board)))] {
        let path = folder.join(format!("{name}.{extension}"));
        fs::write(&path, text).with_context(|| format!("{}: cannot write", path.display()))?;
    }
    Ok(())
}
