//! `teenshark bench`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use clap::{Args, ValueEnum};

use super::flags::{JudgeFlags, ReadFlags, seconds};
use super::output::{Force, Output, OutputForm, format_for};
use super::saved::read_saved;
use super::{Context, Status, interrupt};
use crate::bench::{
    BenchError, Benchmark, Comparison, Row, Stages, Workload, build_solvers, line_up, race,
};
use crate::files::Input;
use crate::generate::Stream;
use crate::judge::{Folder, Submission};
use crate::progress::Progress;
use crate::report;
use crate::solver::Split;

/// A solver's turn takes about this small a part of `--duration`.
const TURNS: u32 = 20;

/// Measure this machine's throughput, or race other solvers
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark bench
  teenshark bench boards.csv --stages
  teenshark bench -s old.py -s new.py
  teenshark bench -c ./mine --against before.json")]
#[command(mut_arg("time_limit", |flag| flag.default_value("10").help("CPU time for one board, or for the first 16 of a solver that reads many")))]
#[command(mut_arg("allow_local_io", |flag| flag.hide(true)))]
#[command(mut_arg("memory_limit", |flag| flag.default_value("4096").help("Memory for a solver")))]
pub(super) struct Flags {
    /// Measure on this file's boards, up to 500,000
    path: Option<PathBuf>,
    /// Without a file, which boards
    #[arg(long, default_value = "uniform", conflicts_with = "path")]
    kind: Stream,
    /// A solver to compile and time: it reads one board, or a board from each line
    #[arg(short, long = "source", value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Such a solver as a command, run with no shell and no confinement
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
    /// Also show the parts of a run, and each layout
    #[arg(long)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    stages: bool,
    /// How long to measure
    #[arg(long, value_name = "SECONDS", default_value = "9", value_parser = seconds)]
    duration: Duration,
    /// Also save the run as JSON, with its version, date and machine
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Compare with a saved run
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The kind of report
    #[arg(long, default_value = "table")]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    format: Format,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Flags {
    pub fn run(mut self, context: &Context) -> anyhow::Result<Status> {
        let console = &context.console;
        let mut solvers = Vec::new();
        for path in &self.sources {
            solvers.push(Submission::source(path, &self.judge.recipes)?);
        }
        for line in &self.commands {
            solvers.push(Submission::command(line)?);
        }
        let saved = self.against.as_deref().map(|path| saved_run(path, &solvers)).transpose()?;
        if self.output.take_if(|path| path == Path::new("-")).is_some() {
            self.format = Format::Json;
        }
        format_for(self.output.as_deref(), None, &[("json", ())])?;
        let mut read = Vec::from_iter(self.path.clone());
        read.extend(solvers.iter().flat_map(Submission::files));
        let file = self
            .output
            .as_deref()
            .map(|path| Output::create(Some(path), OutputForm::Benchmark, &read, self.force));
        let file = file.transpose()?;

        let benchmark = match self.measure(&solvers, saved.as_ref(), context) {
            Err(BenchError::Failed(fault)) => {
                console.error(fault);
                return Ok(Status::Failed);
            }
            other => other?,
        };
        console.stop();
        let comparison = saved.as_ref().map(|saved| Comparison::new(&benchmark, saved));
        // The figures are shown even if they cannot be saved, and saved if they cannot be shown.
        let shown = Output::stdout().finish_with(&match self.format {
            Format::Table => report::bench::table(&benchmark, comparison.as_ref(), self.stages),
            Format::Json => report::bench::json(&benchmark, comparison.as_ref()),
        });
        if let Some(file) = file {
            file.finish_with(&report::bench::json(&benchmark, None))?;
        }
        shown.map(|()| Status::Passed)
    }

    fn measure(
        &self,
        solvers: &[Submission],
        saved: Option<&Benchmark>,
        Context { pool, console }: &Context,
    ) -> Result<Benchmark, BenchError> {
        let folder = interrupt::guarded(Folder::temporary, Folder::path)?;
        console.start(Some(100), "measuring");
        let workload = pool.install(|| match &self.path {
            Some(path) => Workload::given(Input::named(path), self.read.options()),
            None => Ok(Workload::generated(self.kind)),
        })?;
        let threads = pool.current_num_threads();
        let stages = || Stages::new(&workload, folder.path(), threads);
        let progress = |share: f64| console.show_boards((share * 100.0) as u64, 0);
        if solvers.is_empty() {
            let stages = stages()?;
            // JSON has every stage, whatever the table shows.
            let is_whole = self.stages || self.format == Format::Json || self.output.is_some();
            let cases = if is_whole { stages.all()? } else { stages.file_to_file(Split::Branches) };
            return Ok(Benchmark::new(&workload.boards, race(&cases, self.duration, progress)?));
        }
        let judge = self.judge.judge(solvers, console)?;
        let programs = build_solvers(&judge, solvers, &workload, threads)?;
        let stages = self.stages.then(stages).transpose()?;
        let mut cases = line_up(&judge, &programs, &workload, self.duration / TURNS, saved)?;
        if let Some(stages) = &stages {
            cases.extend(stages.all()?);
        }
        let rows = race(&cases, self.duration, progress)?;
        Ok(Benchmark::new(&workload.boards[..cases[0].boards], rows))
    }
}

fn saved_run(path: &Path, solvers: &[Submission]) -> anyhow::Result<Benchmark> {
    let name = path.display();
    let saved: Benchmark = read_saved(path, "run", "teenshark bench -o FILE")?;
    let has_times = |row: &Row| row.ns_per_board > 0.0 && row.ns_quartiles[0] > 0.0;
    if saved.boards == 0 || saved.results.is_empty() || !saved.results.iter().all(has_times) {
        bail!("{name}: not a saved run: it lacks boards or times");
    }
    match &saved.command {
        Some(command) if solvers.is_empty() => {
            bail!("{name} is a run of `{command}`: give a solver with -s or -c")
        }
        None if !solvers.is_empty() => {
            bail!("{name} was saved without a solver: save a run of one first")
        }
        _ => Ok(saved),
    }
}
