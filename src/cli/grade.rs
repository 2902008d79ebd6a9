//! `teenshark grade`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context as _, bail};
use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{JudgeFlags, ReadFlags};
use super::output::{self, Output};
use super::{Context, Status};
use crate::files::find_tests;
use crate::files::{Input, Role, TestFile, role};
use crate::generate::suite;
use crate::grade::{Checked, Grading, Test, build_during, check_tests, grade_submissions};
use crate::judge::{Language, Submission, Verdict};
use crate::report::{counted, grade_data, grade_table, html};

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

    /// A shell turns `-s subs/*.cpp` into one `-s` and many tests, so sources are taken back.
    fn submissions(&mut self, console: &Console) -> anyhow::Result<Vec<Submission>> {
        let strays: Vec<PathBuf> =
            self.tests.extract_if(.., |it| !it.is_dir() && Language::of(it).is_some()).collect();
        if let Some(stray) = strays.first().filter(|_| self.sources.is_empty()) {
            bail!("{0} is a program, not a test: to grade it, type -s {0}", stray.display());
        }
        if !strays.is_empty() {
            let others = self.tests.extract_if(.., |it| !it.is_dir() && role(it) == Role::Other);
            others.for_each(|path| not_graded(&path, console));
        }
        let mut submissions = Vec::new();
        for path in self.sources.iter().chain(&strays) {
            if path.is_dir() {
                submissions.extend(sources_in(path, console)?);
            } else {
                submissions.push(Submission::source(path)?);
            }
        }
        for command in &self.commands {
            submissions.push(Submission::command(command)?);
        }
        Ok(submissions)
    }

    fn check(
        &self,
        files: Vec<TestFile>,
        for_submissions: bool,
        Context { pool, console }: &Context,
    ) -> Checked {
        if self.tests.is_empty() {
            let test = |(number, board)| Test { name: format!("suite#{number}"), board };
            return Checked::trusted((1_u32..).zip(suite()).map(test).collect());
        }
        if console.shows_progress() {
            console.start(files.iter().map(|file| file.boards.size()).sum(), "{msg}");
        }
        let progress = |bytes: &AtomicU64, it: &Checked| {
            console.show_boards(bytes.load(Relaxed), it.right + it.wrong + it.missing)
        };
        let checked = check_tests(pool, files, self.read.options(), for_submissions, progress);
        console.stop();
        checked.passed_over.iter().for_each(|file| console.passed_over(file));
        checked
    }

    fn grade(
        &self,
        files: Vec<TestFile>,
        submissions: &[Submission],
        context: &Context,
    ) -> anyhow::Result<Grading> {
        let Context { pool, console } = context;
        let judge = self.judge.judge(submissions, console)?;
        let (first, checked) =
            build_during(&judge, &submissions[0], || self.check(files, true, context))?;
        let tests = &checked.tests;
        if tests.is_empty() {
            return Ok(Grading { checked, submissions: Vec::new() });
        }
        console
            .start(Some((submissions.len() * tests.len()) as u64), "{human_pos}/{human_len} runs");
        let submissions = pool.install(|| {
            grade_submissions(&judge, submissions, first, tests, |runs| console.advance(runs))
        })?;
        console.stop();
        Ok(Grading { checked, submissions })
    }

    pub fn run(mut self, context: &Context) -> anyhow::Result<Status> {
        let console = &context.console;
        let submissions = self.submissions(console)?;
        if submissions.is_empty() && self.tests.is_empty() {
            bail!("nothing to check: name some tests, or a program with -s or -c");
        }
        let files = find_tests(&self.tests)?;
        let named = self
            .tests
            .iter()
            .map(PathBuf::as_path)
            .chain(submissions.iter().filter_map(Submission::path));
        let named: Vec<Input> = named.map(Input::named).collect();
        let read = files.iter().flat_map(|file| file.answers.iter().chain([&file.boards]));
        let output = Output::open(self.output.as_deref(), read.chain(&named))?;
        let grading = if submissions.is_empty() {
            Grading { checked: self.check(files, false, context), submissions: Vec::new() }
        } else {
            self.grade(files, &submissions, context)?
        };

        let format = self.format();
        output.finish_with_report(&match format {
            Format::Table => grade_table::table(&grading),
            Format::Csv => grade_data::csv(&grading)?,
            Format::Json => grade_data::json(&grading)?,
            Format::Junit => grade_data::junit(&grading)?,
            Format::Html => html::grade(&grading)?,
        })?;
        let Grading { checked, submissions } = &grading;
        // A CSV report has rows of one kind only.
        if format == Format::Csv && !submissions.is_empty() {
            console.print(&grade_table::faulty_tests(checked).unwrap_or_default());
        }
        if format != Format::Table || self.output.is_some() || !submissions.is_empty() {
            console.summary(grade_table::summary(&grading));
        }
        status(&grading)
    }
}

fn status(Grading { checked, submissions }: &Grading) -> anyhow::Result<Status> {
    if let Some(test) = checked.first_invalid() {
        bail!("{}, such as {test}", counted(checked.invalid, "invalid test"));
    }
    if checked.right + checked.wrong + checked.tests.len() as u64 == 0 {
        match checked.missing {
            0 => bail!("no boards found in the tests"),
            _ => bail!("nothing to check: no test states an answer, and no program was given"),
        }
    }
    let failed =
        checked.wrong > 0 || submissions.iter().any(|it| it.verdict() != Verdict::Accepted);
    Ok(if failed { Status::Failed } else { Status::Passed })
}

fn not_graded(path: &Path, console: &Console) {
    console.note(format_args!("{}: not in a known language, so it was not graded", path.display()));
}

fn sources_in(folder: &Path, console: &Console) -> anyhow::Result<Vec<Submission>> {
    let mut submissions = Vec::new();
    for file in Input::walk(folder).with_context(|| format!("{}: cannot read", folder.display()))? {
        if Language::of(&file.path).is_some() {
            submissions.push(Submission::source(&file.path)?);
        } else if !matches!(file.role, Role::Test | Role::Answer) {
            not_graded(&file.path, console);
        }
    }
    if submissions.is_empty() {
        bail!("{}: no C, C++, Java, Python, JavaScript, Rust or Go source in it", folder.display());
    }
    Ok(submissions)
}
