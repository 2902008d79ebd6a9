//! `teenshark grade`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{JudgeFlags, ReadFlags};
use super::output::{self, Output};
use super::{Context, Status, interrupt};
use crate::files::{Input, TestFile, find_tests};
use crate::grade::{
    Checks, Choice, Entrants, Grading, Named, Pattern, Progress, check_only, grade, missing_answers,
};
use crate::judge::Submission;
use crate::report::{counted, grade_data, grade_table, html};

/// Files in no known language that get a note each. A repository may have hundreds.
const MOST_NOTED: usize = 5;

/// Check test files against the solver, or submissions against tests
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark grade tests/                    check the stated answers
  teenshark grade tests/ --strength         which mistakes would pass them?
  teenshark grade -s mine.cpp               run the built-in suite
  teenshark grade tests.zip -s class/ -o report.html -o marks.csv
  teenshark grade -s study/ --include '*19236*'
  teenshark grade tests/ -c 'pypy3 mine.py' --time-limit 2")]
pub(super) struct Flags {
    /// Files, folders or zips [default: the built-in suite]
    tests: Vec<PathBuf>,
    /// A source file to compile and run confined, or a folder or zip of them
    #[arg(short, long = "source", value_name = "SOURCE_OR_DIR")]
    sources: Vec<PathBuf>,
    /// Grade only the sources whose whole path in their -s folder matches
    #[arg(long, value_name = "GLOB", value_parser = Pattern::new, requires = "sources")]
    include: Vec<Pattern>,
    /// Leave out the sources whose whole path in their -s folder matches
    #[arg(long, value_name = "GLOB", value_parser = Pattern::new, requires = "sources")]
    exclude: Vec<Pattern>,
    /// A command to run as it is, with no shell and no confinement
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
    /// Say which known mistakes and situations the tests miss
    #[arg(long)]
    strength: bool,
    /// Allow only the judge's exact format, and no board twice
    #[arg(long, requires = "tests")]
    strict: bool,
    /// First write an answer file for each test that lacks one
    #[arg(long, requires = "tests")]
    write_answers: bool,
    /// The kind of report [default: by the extension of -o, else table]
    #[arg(long)]
    format: Option<Format>,
    /// Write a report to this file; give it again for another format
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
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

impl Format {
    fn named_by(path: &Path) -> Option<Self> {
        Some(match output::extension(Some(path)).as_str() {
            "csv" => Self::Csv,
            "json" => Self::Json,
            "xml" | "junit" => Self::Junit,
            "html" | "htm" => Self::Html,
            _ => return None,
        })
    }

    fn render(self, grading: &Grading) -> io::Result<String> {
        match self {
            Self::Table => Ok(grade_table::table(grading)),
            Self::Csv => grade_data::csv(grading),
            Self::Json => grade_data::json(grading),
            Self::Junit => grade_data::junit(grading),
            Self::Html => html::grade(grading),
        }
    }
}

impl Flags {
    pub fn run(mut self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        let mut entrants = self.entrants(console)?;
        if entrants.submissions.is_empty() && self.tests.is_empty() && !self.strength {
            bail!("nothing to check: name some tests, or a program with -s or -c");
        }
        let files = self.test_files(console)?;
        let reports = self.open_reports(&entrants, &files)?;
        let files = (!self.tests.is_empty()).then_some(files);
        let checks =
            Checks { read: self.read.options(), strict: self.strict, strength: self.strength };
        let marks = std::mem::take(&mut entrants.marks);
        let grading = if entrants.submissions.is_empty() {
            check_only(pool, files, checks, console)
        } else {
            let judge = self.judge.judge(&entrants.submissions, console)?;
            grade(pool, &judge, entrants, files, checks, console)
        };
        console.stop();
        interrupt::die_if_interrupted();
        grading.checked.passed_over.iter().for_each(|stray| console.note(stray));
        self.report(&grading, reports, console)?;
        marks.advice(&grading.submissions).iter().for_each(|advice| console.note(advice));
        Ok(if grading.passed()? { Status::Passed } else { Status::Failed })
    }

    fn entrants(&mut self, console: &Console) -> anyhow::Result<Entrants> {
        let named = Named {
            sources: &self.sources,
            commands: &self.commands,
            choice: Choice { include: &self.include, exclude: &self.exclude },
            recipes: &self.judge.recipes(),
            encoding: self.read.options().encoding,
        };
        let entrants = Entrants::find(named, &mut self.tests)?;
        for name in entrants.unknown.iter().take(MOST_NOTED) {
            console.note(format_args!("{name}: not in a known language, so it was not graded"));
        }
        if let more @ 1.. = entrants.unknown.len().saturating_sub(MOST_NOTED) {
            console.note(format_args!("the same goes for {}", counted(more, "more file")));
        }
        if let count @ 1.. = entrants.left_out.len() {
            console.summary(format_args!("Left out {}, as asked", counted(count, "source")));
        }
        Ok(entrants)
    }

    fn test_files(&self, console: &Console) -> anyhow::Result<Vec<TestFile>> {
        let options = self.read.options();
        let mut files = find_tests(&self.tests, options.encoding)?;
        if self.write_answers {
            let mut written = 0_usize;
            for file in &mut files {
                let Some(text) = missing_answers(file, options) else { continue };
                let Some(path) = file.place_for_answers() else {
                    let name = file.boards.name();
                    console.note(format_args!("{name}: no answer file can be put beside it"));
                    continue;
                };
                create(&path, &text)
                    .with_context(|| format!("{}: cannot write", path.display()))?;
                file.answers.push(Input::named(&path));
                written += 1;
            }
            console.summary(format_args!("Wrote {}", counted(written, "answer file")));
        }
        if self.strict {
            for TestFile { boards, .. } in &mut files {
                boards
                    .keep_in_memory()
                    .with_context(|| format!("{}: cannot read", boards.name()))?;
            }
        }
        Ok(files)
    }

    /// Opens every report before the run, so that a bad place costs no time.
    fn open_reports(
        &self,
        entrants: &Entrants,
        files: &[TestFile],
    ) -> anyhow::Result<Vec<(Format, Output)>> {
        if self.output.is_empty() {
            return Ok(vec![(self.format.unwrap_or(Format::Table), Output::standard())]);
        }
        let sources = entrants.submissions.iter().flat_map(Submission::paths);
        let named = self.tests.iter().chain(&self.sources).chain(&entrants.left_out);
        let named: Vec<Input> =
            named.map(PathBuf::as_path).chain(sources).map(Input::named).collect();
        let read = files.iter().flat_map(|file| file.answers.iter().chain([&file.boards]));
        let mut places = HashSet::new();
        let open = |path: &PathBuf| {
            if !places.insert(path.canonicalize().or_else(|_| std::path::absolute(path))?) {
                bail!("{} is given to -o twice: give each report its own file", path.display());
            }
            let by_name = Format::named_by(path);
            let format = if self.output.len() == 1 {
                self.format.or(by_name)
            } else {
                by_name.or(self.format)
            };
            Ok((
                format.unwrap_or(Format::Table),
                Output::open(Some(path), read.clone().chain(&named))?,
            ))
        };
        self.output.iter().map(open).collect()
    }

    fn report(
        &self,
        grading: &Grading,
        reports: Vec<(Format, Output)>,
        console: &Console,
    ) -> anyhow::Result<()> {
        let formats: Vec<Format> = reports.iter().map(|(format, _)| *format).collect();
        let write = |(format, output): (Format, Output)| {
            output.finish_with_report(&format.render(grading)?)
        };
        // One that fails must not cost the others.
        let written: Vec<anyhow::Result<()>> = reports.into_iter().map(write).collect();
        written.into_iter().collect::<anyhow::Result<()>>()?;
        let has_programs = !grading.submissions.is_blank();
        // A CSV report has rows of one kind only.
        if formats == [Format::Csv] && has_programs {
            console.print(&grade_table::faulty_tests(&grading.checked).unwrap_or_default());
        }
        if !formats.contains(&Format::Table) && !formats.contains(&Format::Json) {
            console.print(&grade_table::strength(&grading.checked).unwrap_or_default());
        }
        if formats != [Format::Table] || !self.output.is_empty() || has_programs {
            console.summary(grade_table::summary(grading));
        }
        Ok(())
    }
}

/// Writes a file that is not there yet, making its folder if need be.
fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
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
