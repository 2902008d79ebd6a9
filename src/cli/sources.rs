//! The flags of `grade` that name programs, and what is said of those that are left out.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Args;
use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::console::Console;
use crate::files::{Role, role};
use crate::grade::{Graded, NamedSources, PathGlob, Programs, Selection, is_in_other_language};
use crate::judge::{Language, Submission};
use crate::report::counted;

#[derive(Args)]
pub(super) struct SourceFlags {
    /// A source file to compile and run confined, or a folder or zip of them
    #[arg(short, long = "source", value_name = "SOURCE_OR_DIR", num_args = 0..=1)]
    sources: Option<Vec<PathBuf>>,
    /// Grade only the sources whose path or text names this puzzle; there may be none
    #[arg(long)]
    this_problem: bool,
    /// Grade only the sources whose whole path in their -s folder matches
    #[arg(long, value_name = "GLOB", value_parser = PathGlob::new, requires = "sources")]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    include: Vec<PathGlob>,
    /// Leave out the sources whose whole path in their -s folder matches
    #[arg(long, value_name = "GLOB", value_parser = PathGlob::new, requires = "sources")]
    exclude: Vec<PathGlob>,
    /// A command to run as it is, with no shell and no confinement
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
}

impl SourceFlags {
    pub fn sources(&self) -> &[PathBuf] {
        self.sources.as_deref().unwrap_or_default()
    }

    pub fn are_named(&self) -> bool {
        self.sources.is_some() || !self.commands.is_empty()
    }

    pub fn selection(&self) -> Selection<'_> {
        Selection {
            include: &self.include,
            exclude: &self.exclude,
            this_problem: self.this_problem,
        }
    }

    pub fn find(
        &mut self,
        tests: &mut Vec<PathBuf>,
        recipes: &[Language],
        encoding: Option<&'static Encoding>,
        console: &Console,
    ) -> anyhow::Result<Programs> {
        self.take_sources_from(tests, recipes)?;
        let (paths, selection) = (self.sources(), self.selection());
        let mut found = Programs::find(NamedSources { paths, selection, recipes, encoding })?;
        for command in &self.commands {
            found.submissions.push(Submission::command(command)?);
        }
        let cause = match (self.this_problem, self.include.len() + self.exclude.len()) {
            (true, 0) => "its path has another problem's number",
            (true, _) => "a glob, or another problem's number in its path, leaves it out",
            (false, _) => "a glob leaves it out",
        };
        for name in found.left_out.iter().map(|file| file.name()) {
            if found.for_this_puzzle.contains(&name) {
                console.note(format_args!("{name}: names this puzzle, but {cause}"));
            }
        }
        if !found.left_out.is_empty() {
            let files = counted(found.left_out.len(), "file");
            console.summary(format_args!("Left out {files}, which a JSON report lists"));
        }
        Ok(found)
    }

    /// A shell turns `-s class/*` into one source and many tests, so sources are taken back.
    fn take_sources_from(
        &mut self,
        tests: &mut Vec<PathBuf>,
        recipes: &[Language],
    ) -> anyhow::Result<()> {
        let is_program = |path: &Path| !path.is_dir() && Language::of(path, recipes).is_some();
        let stray = tests.iter().find(|path| is_program(path));
        let sources = match (&mut self.sources, stray) {
            (None, _) if self.this_problem => {
                bail!("--this-problem chooses among sources: name them with -s")
            }
            (None, Some(stray)) => {
                bail!("{0} is a program, not a test: to grade it, type -s {0}", stray.display())
            }
            (None, None) => return Ok(()),
            (Some(sources), _) if sources.is_empty() && !self.this_problem => {
                bail!("-s needs a file, a folder or a zip")
            }
            (Some(sources), _) => sources,
        };
        let is_flag =
            |word: &str| ["-s", "-qs", "--source"].iter().any(|flag| word.starts_with(flag));
        let after_s: HashSet<OsString> =
            std::env::args_os().skip_while(|word| !is_flag(&word.to_string_lossy())).collect();
        let is_listed = |path: &Path| after_s.contains(path.as_os_str());
        let holds_program =
            |path: &Path| WalkDir::new(path).into_iter().flatten().any(|it| is_program(it.path()));
        let member = tests.iter().find(|path| is_listed(path) && holds_program(path));
        let are_folders = sources.iter().all(|path| is_folder(path));
        if let Some(folder) =
            member.filter(|path| are_folders && !self.this_problem && path.is_dir())
        {
            bail!(
                "{} holds programs, and stands where tests would: put tests before -s, or give -s \
                 the one folder that holds all the sources",
                folder.display()
            );
        }
        // In `study/*` or a list of changed files, a member's `input.txt` must not become the tests.
        let is_list = self.this_problem && (!are_folders || member.is_some());
        let has_stray = stray.is_some();
        let is_source = |path: &mut PathBuf| {
            let is_no_test = !path.is_dir()
                && (is_program(path) || is_in_other_language(path) || role(path) == Role::Other);
            (has_stray && is_no_test)
                || (is_listed(path) && (is_list || (has_stray && path.is_symlink())))
        };
        sources.extend(tests.extract_if(.., is_source));
        Ok(())
    }
}

/// Git lists a link and a submodule, which is an empty folder, among the changed files.
fn is_folder(path: &Path) -> bool {
    !path.is_symlink() && path.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// One program that fails every test is just wrong. Several look like other problems.
pub(super) fn advice(all: &[Graded], for_this_puzzle: &HashSet<String>) -> Option<String> {
    let unnamed = all.iter().filter(|graded| !for_this_puzzle.contains(&graded.name));
    let (failing, passing): (Vec<&Graded>, Vec<&Graded>) =
        unnamed.partition(|graded| graded.passed() == 0);
    if failing.len() < 2 || for_this_puzzle.is_empty() {
        return None;
    }
    let mut advice = format!(
        "{} submissions passed no test, and may be for other problems. To grade only what is \
         named for this one, add --this-problem",
        failing.len()
    );
    if let Some(Graded { name, .. }) = passing.first() {
        let count = passing.len();
        advice += &format!(" (that also leaves out {count} that passed tests, such as {name})");
    }
    Some(advice)
}
