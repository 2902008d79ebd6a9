//! `teenshark bench`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use tempfile::TempDir;

use super::flags::{ReadFlags, seconds};
use super::output::Output;
use super::{Context, Status, interrupt};
use crate::bench::{BenchError, Workload, bench};
use crate::report;

/// Measure this machine's throughput
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark bench
  teenshark bench boards.csv --format json")]
pub(super) struct Flags {
    /// Measure on this file's boards, up to 500,000 [default: uniform boards]
    path: Option<PathBuf>,
    /// How long to measure
    #[arg(long, value_name = "SECONDS", default_value = "9", value_parser = seconds)]
    duration: Duration,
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
    pub fn run(self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        let folder = interrupt::guarded(tempfile::tempdir, TempDir::path)?;
        console.start(Some(100), "measuring");
        let workload = pool
            .install(|| Workload::new(self.path.as_deref(), self.read.options(), folder.path()))?;
        let progress = |share: f64| console.show_boards((share * 100.0) as u64, 0);
        let benchmark = match bench(&workload, pool.current_num_threads(), self.duration, progress)
        {
            Err(wrong @ BenchError::WrongResult(_)) => {
                console.error(wrong);
                return Ok(Status::Failed);
            }
            other => other?,
        };
        console.stop();
        Output::standard().finish_with_report(&match self.format {
            Format::Table => report::bench::table(&benchmark),
            Format::Json => report::bench::json(&benchmark),
        })?;
        Ok(Status::Passed)
    }
}
