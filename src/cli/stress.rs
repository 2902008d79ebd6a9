//! `teenshark stress`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{JudgeFlags, new_seed, seconds};
use super::generate::save_test;
use super::output::Output;
use super::{Context, Status, interrupt};
use crate::format::one_line;
use crate::generate::Stream;
use crate::judge::Submission;
use crate::report;
use crate::stress::{Counterexample, Plan, Progress, stress_engine, stress_program};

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
    skip: u64,
    /// Which boards [default: hard for a program, both for the engine]
    #[arg(long)]
    kind: Option<Kind>,
    /// Go on for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// Keep a counterexample in this folder, as an .in and an .out file
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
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
enum Kind {
    Hard,
    Uniform,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Progress for Console {
    fn expect(&self, boards: Option<u64>) {
        self.start(boards, "{human_pos} boards");
    }

    fn advance(&self, boards: u64) {
        Console::advance(self, boards);
    }
}

impl Flags {
    pub fn run(self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        if let Some(stray) = &self.stray {
            anyhow::bail!("to test {0}, type -s {0}", stray.display());
        }
        let stream = self.kind.map(|kind| match kind {
            Kind::Hard => Stream::Hard,
            Kind::Uniform => Stream::Uniform,
        });
        let Self { skip, count, duration, .. } = self;
        let plan = Plan { seed: self.seed.unwrap_or_else(new_seed), skip, stream, count, duration };
        let source = self.source.as_deref().map(Submission::source);
        let stressed =
            match source.or(self.command.as_deref().map(Submission::command)).transpose()? {
                Some(submission) => {
                    let judge = self.judge.judge(std::slice::from_ref(&submission), console)?;
                    pool.install(|| stress_program(&judge, &submission, plan, console))?
                }
                None => stress_engine(pool, plan, console),
            };
        console.stop();
        interrupt::die_if_interrupted();
        Output::standard().finish_with_report(&match self.format {
            Format::Text => report::stress::text(&stressed, |found| self.command_line(plan, found)),
            Format::Json => report::stress::json(&stressed),
        })?;
        if let Some((folder, found)) = self.save.as_ref().zip(stressed.counterexample.as_ref()) {
            // Named after its numbers, so that a different board never replaces an earlier one.
            let name = format!(
                "{:08x}",
                BuildHasherDefault::<DefaultHasher>::new().hash_one(found.board) as u32
            );
            save_test(folder, &name, &found.board)?;
            console.summary(format_args!(
                "Saved as {}.in and .out",
                one_line(&folder.join(name).to_string_lossy())
            ));
        }
        let failed = stressed.counterexample.is_some() || stressed.compile_error.is_some();
        Ok(if failed { Status::Failed } else { Status::Passed })
    }

    /// The command that finds this counterexample again.
    fn command_line(&self, plan: Plan, found: &Counterexample) -> String {
        let mut words: Vec<String> = vec!["teenshark".into(), "stress".into()];
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
        self.source.iter().for_each(|source| add("-s", source.display().to_string()));
        self.command.iter().for_each(|command| add("-c", command.clone()));
        add("--seed", plan.seed.to_string());
        let is_program = self.source.is_some() || self.command.is_some();
        if found.stream != Stream::Hard || !is_program {
            add("--kind", found.stream.name().into());
        }
        if plan.skip > 0 {
            add("--skip", plan.skip.to_string());
        }
        add("--count", (found.index - plan.skip + 1).to_string());
        words.extend(self.judge.words());
        shlex::try_join(words.iter().map(String::as_str)).expect("a command line holds no NUL")
    }
}
