//! `teenshark grade`.

use std::path::PathBuf;

use anyhow::bail;
use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{JudgeFlags, ReadFlags};
use super::output::{self, Output};
use super::{Context, Status, interrupt};
use crate::files::{Input, TestFile, find_tests};
use crate::grade::{Entrants, Grading, Paths, Progress, check_only, grade};
use crate::judge::Submission;
use crate::report::{grade_data, grade_table, html};

/// Check test files against the solver, or submissions against tests
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark grade tests/                    check the stated answers
  teenshark grade -s mine.cpp               run the built-in suite
  teenshark grade tests.zip -s class/ -o report.html
  teenshark grade tests/ -c 'pypy3 mine.py' --time-limit 2")]
pub(super) struct Flags {
    /// Files, folders or zips [default: the built-in suite]
    tests: Vec<PathBuf>,
    /// A source file to compile and run confined, or a folder of them
    #[arg(short, long = "source", value_name = "SOURCE_OR_DIR")]
    sources: Vec<PathBuf>,
    /// A command to run as it is, with no shell and no confinement
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
    /// The kind of report [default: by the extension of -o, else table]
    #[arg(long)]
    format: Option<Format>,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
    Junit,
    Html,
}

impl Flags {
    fn format(&self) -> Format {
        self.format.unwrap_or(match output::extension(self.output.as_deref()).as_str() {
            "csv" => Format::Csv,
            "json" => Format::Json,
            "xml" | "junit" => Format::Junit,
            "html" | "htm" => Format::Html,
            _ => Format::Table,
        })
    }

    pub fn run(mut self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        let paths =
            Paths { tests: &mut self.tests, sources: &self.sources, commands: &self.commands };
        let entrants = Entrants::find(paths)?;
        for path in &entrants.unknown {
            console.note(format_args!(
                "{}: not in a known language, so it was not graded",
                path.display()
            ));
        }
        if entrants.submissions.is_empty() && self.tests.is_empty() {
            bail!("nothing to check: name some tests, or a program with -s or -c");
        }
        let files = find_tests(&self.tests, self.read.options().encoding)?;
        let sources = entrants.submissions.iter().filter_map(Submission::path);
        let named = self.tests.iter().map(PathBuf::as_path).chain(sources);
        let named: Vec<Input> = named.map(Input::named).collect();
        let read = files.iter().flat_map(|file| file.answers.iter().chain([&file.boards]));
        let output = Output::open(self.output.as_deref(), read.chain(&named))?;
        let grading = if entrants.submissions.is_empty() {
            check_only(pool, files, self.read.options(), console)
        } else {
            let judge = self.judge.judge(&entrants.submissions, console)?;
            let files = (!self.tests.is_empty()).then_some(files);
            grade(pool, &judge, entrants, files, self.read.options(), console)
        };
        console.stop();
        interrupt::die_if_interrupted();
        grading.checked.passed_over.iter().for_each(|stray| console.note(stray));
        self.report(&grading, output, console)?;
        Ok(if grading.passed()? { Status::Passed } else { Status::Failed })
    }

    fn report(&self, grading: &Grading, output: Output, console: &Console) -> anyhow::Result<()> {
        let format = self.format();
        output.finish_with_report(&match format {
            Format::Table => grade_table::table(grading),
            Format::Csv => grade_data::csv(grading)?,
            Format::Json => grade_data::json(grading)?,
            Format::Junit => grade_data::junit(grading)?,
            Format::Html => html::grade(grading)?,
        })?;
        let has_programs = !grading.submissions.is_blank();
        // A CSV report has rows of one kind only.
        if format == Format::Csv && has_programs {
            console.print(&grade_table::faulty_tests(&grading.checked).unwrap_or_default());
        }
        if format != Format::Table || self.output.is_some() || has_programs {
            console.summary(grade_table::summary(grading));
        }
        Ok(())
    }
}

impl Progress for Console {
    fn start_reading(&self, files: &[TestFile]) {
        if self.shows_progress() {
            self.start(files.iter().map(|file| file.boards.size()).sum(), "{msg}");
        }
    }

    fn read(&self, bytes: u64, boards: u64) {
        self.show_boards(bytes, boards);
    }

    fn start_running(&self, runs: u64) {
        self.start(Some(runs), "{human_pos}/{human_len} runs");
    }

    fn ran(&self, runs: u64) {
        self.advance(runs);
    }
}
