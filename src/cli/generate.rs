//! `teenshark gen`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{new_seed, one_of};
use super::output::{self, DirFlags, Force, MOST_TESTS, Numbering, Output, OutputForm, Reader};
use super::{Context, Status};
use crate::batch::ranges_in_order;
use crate::board::Board;
use crate::generate::{Stream, Strength, strongest, suite};
use crate::progress::Progress;
use crate::report::strength;
use crate::solver::Solver;
use crate::write::BoardLayout;

const LAYOUTS: [(&str, BoardLayout); 3] =
    [("lines", BoardLayout::Lines), ("judge", BoardLayout::Judge), ("csv", BoardLayout::Csv)];

/// Generate boards
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark gen --layout judge
  teenshark gen --count 1000000 --seed 1 -o boards.txt
  teenshark gen --kind hard --count 200 --answers -o hard.csv
  teenshark gen --best 30 --dir tests")]
pub(super) struct Flags {
    /// How many boards [default: 1, or the whole suite]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The same seed gives the same boards [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Leave out the first K boards, to share a run between machines
    #[arg(long, value_name = "K", default_value_t = 0)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    skip: u64,
    /// Unbiased boards, boards that hang on rare situations, or the built-in tests
    /// [default: uniform]
    #[arg(long)]
    kind: Option<Kind>,
    /// With --kind suite, just the boards with these numbers, as in 3,17,42
    #[arg(long, value_name = "N,...", value_delimiter = ',', conflicts_with_all = ["count", "skip"])]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    only: Vec<usize>,
    /// The N boards of the suite that catch the most bugs between them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with_all = ["count", "skip", "only"])]
    best: Option<u64>,
    /// How boards are written [default: by the extension of -o, else lines]
    #[arg(long, value_parser = one_of(LAYOUTS))]
    layout: Option<BoardLayout>,
    /// Add each board's answer
    #[arg(long)]
    answers: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    tests: DirFlags,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Uniform,
    Hard,
    Suite,
}

/// Where boards come from.
enum BoardSource {
    Seeded(Stream, u64),
    Listed(Vec<Board>),
}

impl BoardSource {
    fn boards(&self, indices: Range<u64>) -> Vec<Board> {
        match self {
            Self::Seeded(stream, seed) => stream.boards(*seed, indices),
            Self::Listed(boards) => boards[indices.start as usize..indices.end as usize].to_vec(),
        }
    }

    fn task_size(&self, threads: usize) -> u64 {
        match self {
            Self::Seeded(stream, _) => stream.task_size(threads),
            Self::Listed(boards) => boards.len() as u64,
        }
    }
}

impl Flags {
    pub fn run(self, context: &Context) -> anyhow::Result<Status> {
        let layout = self.layout()?;
        let (source, indices) = context.pool.install(|| self.choose(&context.console))?;
        let best = self.best.map(|_| source.boards(indices.clone()));
        match &self.tests.dir {
            Some(place) => self.write_tests(place, source, indices, context)?,
            None => self.write_boards(layout, source, indices, context)?,
        }
        if let Some(boards) = best {
            let strength = context.pool.install(|| Strength::of(&boards));
            context.console.summary(strength::holes(&strength).trim_end());
        }
        Ok(Status::Passed)
    }

    fn layout(&self) -> anyhow::Result<BoardLayout> {
        if self.tests.dir.is_some() && self.layout.is_some_and(|asked| asked != BoardLayout::Judge)
        {
            bail!("--dir writes the judge's layout: leave --layout out, or use -o");
        }
        let path = self.output.as_deref();
        let usual = match path.map(output::extension).as_deref() {
            Some("zip") => bail!("-o writes one file: for a zip of tests, give its name to --dir"),
            Some("in") => BoardLayout::Judge,
            _ => BoardLayout::Lines,
        };
        Ok(output::format_for(path, self.layout, &[("csv", BoardLayout::Csv)])?.unwrap_or(usual))
    }

    fn choose(&self, console: &Console) -> anyhow::Result<(BoardSource, Range<u64>)> {
        let stream = match (self.kind, self.best) {
            (Some(Kind::Suite), _) | (None, Some(_)) => {
                let boards = self.of_suite(console)?;
                let indices = self.skip..boards.len() as u64;
                return Ok((BoardSource::Listed(boards), indices));
            }
            (_, Some(_)) => bail!("--best picks from the suite: leave --kind out"),
            _ if !self.only.is_empty() => bail!("--only picks from the suite: add --kind suite"),
            (Some(Kind::Hard), None) => Stream::Hard,
            (Some(Kind::Uniform) | None, None) => Stream::Uniform,
        };
        let end = self.skip.checked_add(self.count.unwrap_or(1));
        let end = end.context("--skip and --count together must stay below 2^64")?;
        let seed = self.seed.unwrap_or_else(new_seed);
        if self.seed.is_none() {
            console.print(&format!("seed {seed}\n"));
        }
        Ok((BoardSource::Seeded(stream, seed), self.skip..end))
    }

    /// The suite's boards up to the last that is wanted, with those that `--skip` leaves out.
    fn of_suite(&self, console: &Console) -> anyhow::Result<Vec<Board>> {
        let suite = suite();
        let all = suite.len();
        if !self.only.is_empty() {
            if let Some(number) = self.only.iter().find(|number| !(1..=all).contains(number)) {
                bail!("--only {number}: the suite's boards are numbered 1 to {all}");
            }
            return Ok(self.only.iter().map(|number| suite[number - 1]).collect());
        }
        let left = (all as u64).saturating_sub(self.skip);
        ensure!(left > 0, "the suite has {all} boards, so --skip {} leaves none", self.skip);
        let wanted = self.best.or(self.count).unwrap_or(left);
        if wanted > left {
            console.note(format_args!(
                "the suite has only {all} boards, so this gives {left}, not {wanted}; \
                 --kind hard gives any number"
            ));
        }
        let end = (self.skip + wanted.min(left)) as usize;
        Ok(if self.best.is_some() { strongest(end) } else { suite[..end].to_vec() })
    }

    fn write_boards(
        &self,
        layout: BoardLayout,
        source: BoardSource,
        indices: Range<u64>,
        Context { pool, console }: &Context,
    ) -> anyhow::Result<()> {
        let mut output =
            Output::create(self.output.as_deref(), OutputForm::Boards, &[], self.force)?;
        output.write(layout.header(self.answers).as_bytes())?;
        if !output.is_terminal() {
            console.start(Some(indices.end - indices.start), "{human_pos} boards");
        }
        let task_size = source.task_size(pool.current_num_threads());
        let first = indices.start;
        let answers = self.answers;
        let to_text = move |indices: Range<u64>| {
            let boards = source.boards(indices.clone());
            let scores = if answers { Solver::new().solve_all(&boards) } else { Vec::new() };
            (boards.len(), layout.write(&boards, &scores, indices.start + 1, indices.start > first))
        };
        for (boards, text) in ranges_in_order(pool, indices, task_size, to_text) {
            if output.write(&text)? == Reader::Gone {
                return Ok(());
            }
            console.advance(boards as u64);
        }
        output.finish()
    }

    fn write_tests(
        &self,
        place: &Path,
        source: BoardSource,
        indices: Range<u64>,
        Context { pool, console }: &Context,
    ) -> anyhow::Result<()> {
        let count = indices.end - indices.start;
        ensure!(count <= MOST_TESTS, "--dir takes at most a million boards: use -o");
        console.start(Some(count), "{human_pos} boards");
        let task_size = source.task_size(pool.current_num_threads());
        let mut boards = Vec::new();
        for piece in ranges_in_order(pool, indices, task_size, move |piece| source.boards(piece)) {
            console.advance(piece.len() as u64);
            boards.extend(piece);
        }
        let names = if self.only.is_empty() {
            Numbering::From(self.skip + 1)
        } else {
            // Picked boards join other tests, so they must not take the usual names.
            Numbering::Named(self.only.iter().map(|number| format!("suite-{number}")).collect())
        };
        console.summary(self.tests.set(place, self.force).write(&boards, names)?);
        Ok(())
    }
}
