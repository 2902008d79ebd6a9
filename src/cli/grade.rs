//! `teenshark grade`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};
use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{JudgeFlags, ReadFlags, shell_line, typed_line};
use super::output::{self, Force, NewFiles, Output, OutputForm};
use super::saved::read_saved;
use super::sources::{SourceFlags, advice};
use super::{Context, Status, interrupt};
use crate::files::{Input, TestFile, find_tests};
use crate::grade::{
    Checks, Counts, EarlierReport, Fault, Graded, Grading, Programs, missing_answers,
};
use crate::judge::Submission;
use crate::read::ReadOptions;
use crate::report::{counted, grade_data, grade_github, grade_markdown, grade_table, html};

/// Check test files against the solver, or submissions against tests
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark grade tests/                    check the stated answers
  teenshark grade tests/ --strength         which mistakes would pass them?
  teenshark grade -s mine.cpp               run the built-in suite
  teenshark grade tests.zip -s class/ -o report.html -o marks.csv
  teenshark grade -s study/ --this-problem --against last.json -o week.md
  teenshark grade tests/ -c 'pypy3 mine.py' --time-limit 2")]
pub(super) struct Flags {
    /// Files, folders or zips [default: the built-in suite]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    programs: SourceFlags,
    /// Say who is new, fixed or broken since this JSON report
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Say which known bugs and rare situations the tests miss
    #[arg(long)]
    strength: bool,
    /// Allow only the judge's exact format, and no board twice
    #[arg(long, requires = "tests")]
    #[arg(help_heading = "Less common", hide_short_help = true)]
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
    force: Force,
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
    Markdown,
    Github,
}

impl Format {
    const BY_EXTENSION: [(&str, Self); 8] = [
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("xml", Self::Junit),
        ("junit", Self::Junit),
        ("html", Self::Html),
        ("htm", Self::Html),
        ("md", Self::Markdown),
        ("markdown", Self::Markdown),
    ];

    fn render(self, grading: &Grading) -> anyhow::Result<String> {
        Ok(match self {
            Self::Table => grade_table::table(grading),
            Self::Csv => grade_data::csv(grading)?,
            Self::Json => grade_data::json(grading)?,
            Self::Junit => grade_data::junit(grading)?,
            Self::Html => html::grade(grading)?,
            Self::Markdown => grade_markdown::markdown(grading),
            Self::Github => grade_github::github(grading),
        })
    }
}

impl Flags {
    pub fn run(mut self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        let encoding = self.read.options().encoding;
        let mut found =
            self.programs.find(&mut self.tests, &self.judge.recipes, encoding, console)?;
        self.judge.refuse_unconfined(self.programs.sources())?;
        let has_programs = self.programs.are_named();
        let read_earlier = |path| read_saved(path, "report", "teenshark grade -o FILE.json");
        let earlier: Option<EarlierReport> =
            self.against.as_deref().map(read_earlier).transpose()?;
        if !has_programs && earlier.is_some() {
            bail!("--against compares programs: name some with -s or -c");
        }
        if !has_programs && self.tests.is_empty() && !self.strength {
            bail!("nothing to check: name some tests, or a program with -s or -c");
        }
        let files = self.test_files(console)?;
        let reports = self.open_reports(&found, &files)?;
        let files = if self.tests.is_empty() { None } else { Some(files) };
        let checks = Checks {
            read: self.read.options(),
            strict: self.strict,
            strength: self.strength,
            for_submissions: has_programs,
        };
        let for_this_puzzle = std::mem::take(&mut found.for_this_puzzle);
        let judge = has_programs.then(|| self.judge.judge(&found.submissions, console));
        let judge = judge.transpose()?;
        let mut grading = Grading::of_tests(pool, files, checks, console);
        if let Some(judge) = judge {
            pool.install(|| grading.add_submissions(&judge, found, console));
        }
        console.stop();
        interrupt::die_if_interrupted();
        for stray in &grading.checked.passed_over {
            console.note(stray);
        }
        console.report_skipped(&grading.checked.skipped);
        if let Some(earlier) = &earlier {
            earlier.compare(&mut grading);
        }
        if grading.checked.is_mendable {
            grading.checked.mend_command = Some(self.mend_command());
        }
        self.report(&grading, reports, console)?;
        if !self.programs.selection().is_made()
            && let Some(advice) = advice(&grading.submissions, &for_this_puzzle)
        {
            console.note(advice);
        }
        status(&grading)
    }

    fn mend_command(&self) -> String {
        let mut words = vec!["teenshark".to_owned(), "solve".into()];
        words.extend(self.tests.iter().map(|path| path.display().to_string()));
        words.extend(self.read.words());
        words.extend(["--dir".into(), "mended".into()]);
        shell_line(&words)
    }

    fn test_files(&self, console: &Console) -> anyhow::Result<Vec<TestFile>> {
        let options = self.read.options();
        let mut files = find_tests(&self.tests, options.encoding)?;
        if self.write_answers {
            write_answers(&mut files, options, self.force, console)?;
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
        found: &Programs,
        files: &[TestFile],
    ) -> anyhow::Result<Vec<(Format, Output)>> {
        if self.output.is_empty() {
            return Ok(vec![(self.format.unwrap_or(Format::Table), Output::stdout())]);
        }
        let mut read = [&self.tests, self.programs.sources()].concat();
        read.extend(found.submissions.iter().flat_map(Submission::files));
        let tests = files.iter().flat_map(|file| file.answers.iter().chain([&file.boards]));
        read.extend(tests.chain(&found.left_out).map(|file| file.path.clone()));
        // Among several reports, `--format` is for those whose names say nothing.
        let asked = if self.output.len() == 1 { self.format } else { None };
        let mut places = HashSet::new();
        let mut reports = Vec::new();
        for path in &self.output {
            if !places.insert(path.canonicalize().or_else(|_| std::path::absolute(path))?) {
                bail!("{} is given to -o twice: give each report its own file", path.display());
            }
            let named = output::format_for(Some(path), asked, &Format::BY_EXTENSION)?;
            let format = named.or(self.format).unwrap_or(Format::Table);
            reports.push((
                format,
                Output::create(Some(path), OutputForm::Grading, &read, self.force)?,
            ));
        }
        Ok(reports)
    }

    fn report(
        &self,
        grading: &Grading,
        reports: Vec<(Format, Output)>,
        console: &Console,
    ) -> anyhow::Result<()> {
        let formats: Vec<Format> = reports.iter().map(|(format, _)| *format).collect();
        let is_table_seen =
            reports.iter().any(|(kind, output)| *kind == Format::Table && output.is_terminal());
        let is_all_in_files = !self.output.is_empty() && self.output.iter().all(|path| path != "-");
        // One that fails must not cost the others.
        let mut written = Ok(());
        for (format, output) in reports {
            let finish = if format == Format::Table {
                Output::finish_with_prose
            } else {
                Output::finish_with
            };
            written = written.and(format.render(grading).and_then(|text| finish(output, &text)));
        }
        written?;
        // A CSV report has rows of one kind only.
        if formats == [Format::Csv] && grading.is_of_programs {
            console.print(&grade_table::faulty_tests(&grading.checked).unwrap_or_default());
        }
        if !formats.contains(&Format::Table) && !formats.contains(&Format::Json) {
            console.print(&grade_table::strength(&grading.checked).unwrap_or_default());
        }
        let has_rows = !grading.submissions.is_empty() || !grading.not_graded.is_empty();
        if is_all_in_files && has_rows {
            console.summary(grade_table::overview(grading));
        }
        if !is_table_seen {
            console.print(&grade_table::gone(grading).unwrap_or_default());
        }
        if formats != [Format::Table] || !self.output.is_empty() || has_rows {
            console.summary(grade_table::summary(grading));
        }
        if let [only] = &grading.submissions[..]
            && only.failure().is_some()
            && formats == [Format::Table]
        {
            console.summary(crate::report::stress::command("Next: ", &typed_line()).trim_end());
        }
        Ok(())
    }
}

/// It is an error if the grading neither passed nor failed.
fn status(Grading { checked, submissions, not_graded, .. }: &Grading) -> anyhow::Result<Status> {
    let Counts { right, wrong, missing, invalid } = checked.counts;
    for test in &checked.faulty {
        if let Fault::Invalid { message } = &test.fault {
            bail!("{}, such as {}: {message}", counted(invalid, "invalid test"), test.name);
        }
    }
    let unanswered =
        checked.faulty.iter().filter(|test| matches!(test.fault, Fault::Missing { .. }));
    if let Some(test) = unanswered.min_by_key(|test| test.unread.is_none()) {
        let count = counted(missing, "test");
        bail!("{count} could not be checked, such as {}: it {}", test.name, test.message());
    }
    ensure!(right + wrong > 0 || !checked.tests.is_empty(), "no boards found in the tests");
    if let Some(entry) = not_graded.first() {
        bail!("{} was not graded: {}", entry.name, entry.reason);
    }
    let passed = wrong == 0 && submissions.iter().all(Graded::is_accepted);
    Ok(if passed { Status::Passed } else { Status::Failed })
}

fn write_answers(
    files: &mut [TestFile],
    options: ReadOptions,
    force: Force,
    console: &Console,
) -> anyhow::Result<()> {
    let mut new_files = NewFiles::new(force);
    let mut written = 0_usize;
    // Both `1.in` and `1.txt` would take `1.out` for theirs.
    let mut claims: HashMap<PathBuf, usize> = HashMap::new();
    for place in files.iter().filter_map(|file| file.boards.place_for_answers()) {
        *claims.entry(place).or_default() += 1;
    }
    for file in files {
        let Some(text) = missing_answers(file, options) else { continue };
        let empty = file.answers.first().map(|empty| empty.path.clone());
        let place = empty.or(file.boards.place_for_answers());
        let Some(path) = place.filter(|place| claims.get(place) <= Some(&1)) else {
            let name = file.boards.name();
            console.note(format_args!("{name}: no answer file of its own can be put beside it"));
            continue;
        };
        new_files.add(&path, text.as_bytes())?;
        file.answers = vec![Input::named(&path)];
        written += 1;
    }
    new_files.publish()?;
    console.summary(format_args!("Wrote {}", counted(written, "answer file")));
    Ok(())
}
