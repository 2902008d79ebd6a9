//! `teenshark stress`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::bail;
use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{JudgeFlags, new_seed, seconds, shell_line, typed_line};
use super::output::{Force, NewFiles, Output};
use super::{Context, Status, interrupt};
use crate::board::Board;
use crate::generate::Stream;
use crate::judge::{Outcome, Submission, Verdict};
use crate::progress::Progress;
use crate::report;
use crate::stress::{Failures, Plan, Stressed, stress_engine, stress_program};
use crate::write::one_line;

/// Find a board that a program gets wrong, and say which rule it breaks
///
/// With no program, check the SIMD engine against the reference search.
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark stress -s mine.cpp
  teenshark stress -s Main.java --duration 60 --save failures
  teenshark stress -c './mine --fast' --seed 7 --count 50000")]
pub(super) struct Flags {
    /// A source file to compile and run confined
    #[arg(short, long)]
    source: Option<PathBuf>,
    /// A command to run as it is, with no shell and no confinement
    #[arg(short, long, conflicts_with = "source")]
    command: Option<String>,
    /// The most boards to try [default: 1000 for a program]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The same seed gives the same boards [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Leave out the first K boards, to share a run between machines
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..u64::MAX))]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    skip: u64,
    /// Which boards [default: hard for a program, both for the engine]
    #[arg(long, help_heading = "Less common", hide_short_help = true)]
    kind: Option<Stream>,
    /// Go on for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// Keep a counterexample in this folder, as an .in and an .out file
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Start a new process for every board, also in Python and Java
    #[arg(long, help_heading = "Less common", hide_short_help = true)]
    cold: bool,
    /// The kind of report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    judge: JudgeFlags,
    /// Taken only to say what to type instead
    #[arg(hide = true)]
    stray: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Names and saves a failing board at once, so that an interruption cannot lose it.
struct Live<'a> {
    console: &'a Console,
    folder: Option<&'a Path>,
    force: Force,
    plan: Plan,
    /// The files that this run has made for a board, which a simpler one replaces.
    made: Mutex<Vec<PathBuf>>,
}

impl Live<'_> {
    /// Gives the path of the test without its extension, if there is a folder to save it in.
    fn save(&self, board: &Board) -> anyhow::Result<Option<PathBuf>> {
        let Some(folder) = self.folder else {
            return Ok(None);
        };
        // Named after its numbers, so that a different board never replaces an earlier run's.
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(board);
        let name = format!("{:08x}", hash as u32);
        let files = ["in", "out"].map(|extension| folder.join(&name).with_extension(extension));
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let ours = files.iter().filter(|file| made.contains(file) || !file.exists());
        let ours: Vec<PathBuf> = ours.cloned().collect();
        let mut new_files = NewFiles::new(self.force);
        new_files.add_test(folder, &name, board)?;
        new_files.publish()?;
        for file in made.iter().filter(|file| !files.contains(file)) {
            // One that stays is only one more failing test.
            std::fs::remove_file(file).ok();
        }
        *made = ours;
        Ok(Some(folder.join(name)))
    }
}

/// An error in saving is left for the last save to report, after the report itself.
impl Failures for Live<'_> {
    fn found(&self, failure: &Outcome, tried: u64) {
        self.save(&failure.board).ok();
        let Plan { seed, skip, stream, .. } = self.plan;
        let kind = stream.unwrap_or(Stream::Hard).name();
        let command =
            format!("teenshark gen --kind {kind} --seed {seed} --skip {}", skip + tried - 1);
        self.console.summary(report::stress::first_failure(failure, tried, &command));
        self.console.start(None, "Looking for a simpler board");
    }

    fn diagnosing(&self) {
        self.console.start(None, "Diagnosing");
    }
}

impl Flags {
    pub fn run(self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        if let Some(stray) = &self.stray {
            let path = shell_line(&[stray.display().to_string()]);
            let program = match (&self.source, &self.command) {
                (Some(source), _) => ["-s".into(), source.display().to_string()],
                (_, Some(command)) => ["-c".into(), command.clone()],
                _ => bail!("to test {path}, type -s {path}"),
            };
            bail!(
                "stress makes its own boards: to run the tests in {path}, type teenshark grade {path} {}",
                shell_line(&program)
            );
        }
        let Self { kind: stream, skip, count, duration, cold, .. } = self;
        let plan =
            Plan { seed: self.seed.unwrap_or_else(new_seed), skip, stream, count, duration, cold };
        let live = Live {
            console,
            folder: self.save.as_deref(),
            force: self.force,
            plan,
            made: Mutex::default(),
        };
        let submission = match (&self.source, &self.command) {
            (Some(path), _) => Some(Submission::source(path, &self.judge.recipes)?),
            (_, Some(line)) => Some(Submission::command(line)?),
            _ => None,
        };
        let stressed = match submission {
            Some(submission) => {
                let judge = self.judge.judge(std::slice::from_ref(&submission), console)?;
                pool.install(|| stress_program(&judge, &submission, plan, console, &live))?
            }
            None => stress_engine(pool, plan, console),
        };
        console.stop();
        interrupt::die_if_interrupted();
        Output::stdout().finish_with(&match self.format {
            Format::Text => report::stress::text(&stressed) + &self.next(&stressed),
            Format::Json => report::stress::json(&stressed),
        })?;
        if let Some(found) = &stressed.counterexample
            && let Some(test) = live.save(&found.board)?
        {
            let test = test.to_string_lossy();
            console.summary(format_args!("Saved as {}.in and .out", one_line(&test)));
        }
        Ok(if stressed.verdict() == Verdict::Accepted { Status::Passed } else { Status::Failed })
    }

    /// After a failure, the command that runs all the same boards again.
    fn next(&self, stressed: &Stressed) -> String {
        if stressed.counterexample.is_none() {
            return String::new();
        }
        let seed =
            if self.seed.is_some() { String::new() } else { format!(" --seed {}", stressed.seed) };
        report::stress::command("\nNext: ", &(typed_line() + &seed))
    }
}
