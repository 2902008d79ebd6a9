//! The command line: flags, progress and exit codes. Only this part prints.

mod bench;
mod console;
mod explain;
mod flags;
mod generate;
mod grade;
mod interrupt;
mod output;
mod progress_line;
mod saved;
mod solve;
mod solve_dir;
mod sources;
mod stress;

use std::num::NonZero;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::generate::{rebuild_pool, rebuild_rates, rebuild_suite};
use crate::judge;
use console::Console;
use output::Output;

/// Solve, grade and stress-test the Teenage Shark puzzle (Baekjoon 19236)
#[derive(Parser)]
#[command(
    name = "teenshark",
    version,
    max_term_width = 80,
    after_help = "\
Examples:
  teenshark solve boards.csv -o answers.csv
  teenshark stress -s mine.cpp
  teenshark grade tests/ -s submissions/ -o report.html

Exit codes: 0 done and passed, 1 a check failed, 2 bad usage or input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one for each core]
    #[arg(short = 'j', long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Show no progress and no summary
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Flags),
    Gen(generate::Flags),
    Grade(grade::Flags),
    Stress(stress::Flags),
    Explain(explain::Flags),
    Bench(bench::Flags),
    /// Print a completion script for a shell
    #[command(after_help = "\
Examples:
  source <(teenshark completions bash)
  teenshark completions fish > ~/.config/fish/completions/teenshark.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print a new copy of an embedded data file, or of the table of detection rates
    #[command(hide = true)]
    Rebuild {
        data: Data,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Data {
    Pool,
    Suite,
    Rates,
}

/// How a command ended. A later one outranks an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    Failed = 1,
    Trouble = 2,
}

/// What every command is given.
struct Context {
    pool: ThreadPool,
    console: Console,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == judge::WARDEN_COMMAND) {
        // Its only listener is the grader, which reports a warden that fails.
        return judge::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let result = run(cli, console.clone());
    console.stop();
    interrupt::die_if_interrupted();
    let status = result.unwrap_or_else(|error| {
        console.error(format_args!("{error:#}"));
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn run(cli: Cli, console: Console) -> anyhow::Result<Status> {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let pool = ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or_else(cores, usize::from))
        .build()
        .map_err(|_| judge::Shortage::Processes)?;
    let context = Context { pool, console };
    let text = match cli.command {
        Command::Solve(flags) => return flags.run(&context),
        Command::Gen(flags) => return flags.run(&context),
        Command::Grade(flags) => return flags.run(&context),
        Command::Stress(flags) => return flags.run(&context),
        Command::Explain(flags) => return flags.run(&context),
        Command::Bench(flags) => return flags.run(&context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "teenshark", &mut script);
            String::from_utf8(script)?
        }
        Command::Rebuild { data: Data::Pool } => context.pool.install(rebuild_pool),
        Command::Rebuild { data: Data::Rates } => context.pool.install(rebuild_rates),
        Command::Rebuild { data: Data::Suite } => context.pool.install(rebuild_suite),
    };
    Output::stdout().finish_with(&text)?;
    Ok(Status::Passed)
}
