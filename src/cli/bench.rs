//! `teenshark bench`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use clap::{Args, ValueEnum};
use tempfile::TempDir;

use super::flags::{ReadFlags, seconds};
use super::output::{Output, extension, is_foreign};
use super::{Context, Status, interrupt};
use crate::bench::{BenchError, Benchmark, Comparison, Rival, Workload, bench};
use crate::files::Input;
use crate::report;

/// Measure this machine's throughput, or another solver's
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark bench
  teenshark bench boards.csv --format json
  teenshark bench -c ./mine -o before.json
  teenshark bench -c ./mine --against before.json")]
pub(super) struct Flags {
    /// Measure on this file's boards, up to 500,000 [default: uniform boards]
    path: Option<PathBuf>,
    /// Time another solver: it reads a board a line, and prints an answer a line
    #[arg(short, long)]
    command: Option<String>,
    /// Stop a run of -c that is this much later than expected
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    #[arg(requires = "command")]
    time_limit: Duration,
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
    format: Format,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Flags {
    pub fn run(self, context: &Context) -> anyhow::Result<Status> {
        let console = &context.console;
        let given = self.path.as_deref().map(Input::named);
        let saved = self.against.as_deref().map(|path| self.saved_run(path)).transpose()?;
        let file = self.output.as_deref().filter(|&path| path != Path::new("-"));
        let format =
            if file.is_none() && self.output.is_some() { Format::Json } else { self.format };
        let extension = extension(file);
        if is_foreign(&extension) && !extension.starts_with("json") {
            console.note(format_args!("-o saves a run as JSON, not as .{extension}"));
        }
        let file = file.map(|path| Output::open(Some(path), &given)).transpose()?;

        let folder = interrupt::guarded(tempfile::tempdir, TempDir::path)?;
        console.start(Some(100), "measuring");
        let benchmark = match self.measure(given.as_ref(), saved.as_ref(), folder.path(), context) {
            Err(fault @ (BenchError::WrongResult(_) | BenchError::CommandFailed { .. })) => {
                console.error(fault);
                return Ok(Status::Failed);
            }
            other => other?,
        };
        console.stop();
        let comparison = saved.as_ref().map(|saved| Comparison::new(&benchmark, saved));
        // The figures are shown even if they cannot be saved, and saved if they cannot be shown.
        let shown = Output::standard().finish_with_report(&match format {
            Format::Table => report::bench::table(&benchmark, comparison.as_ref()),
            Format::Json => report::bench::json(&benchmark, comparison.as_ref()),
        });
        if let Some(file) = file {
            file.finish_with(report::bench::json(&benchmark, None).as_bytes())?;
        }
        shown.map(|()| Status::Passed)
    }

    fn saved_run(&self, path: &Path) -> anyhow::Result<Benchmark> {
        let (saved, name) = (Benchmark::read(&Input::named(path))?, path.display());
        match (&saved.command, &self.command) {
            (Some(command), None) => bail!("{name} is a run of `{command}`: give a solver with -c"),
            (None, Some(_)) => {
                bail!("{name} was saved without -c: save a run with -c and -o first")
            }
            _ => Ok(saved),
        }
    }

    fn measure(
        &self,
        given: Option<&Input>,
        saved: Option<&Benchmark>,
        folder: &Path,
        Context { pool, console }: &Context,
    ) -> Result<Benchmark, BenchError> {
        let rival =
            self.command.as_deref().map(|line| Rival::new(line, self.time_limit)).transpose()?;
        let workload = pool.install(|| Workload::new(given, self.read.options(), folder))?;
        let threads = pool.current_num_threads();
        let progress = |share: f64| console.show_boards((share * 100.0) as u64, 0);
        match rival {
            Some(rival) => rival.bench(&workload, saved, threads, self.duration, progress),
            None => bench(&workload, threads, self.duration, progress),
        }
    }
}
