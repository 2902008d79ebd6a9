//! The flags of `grade` that name programs, and what is said of those that are left out.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use encoding_rs::Encoding;

use super::console::Console;
use crate::grade::{Choice, Graded, NamedPrograms, Pattern, Programs};
use crate::judge::Language;
use crate::report::counted;

/// Files in no known language that get a note each. A repository may have hundreds.
const MOST_NOTED_FILES: usize = 5;

#[derive(Args)]
pub(super) struct SourceFlags {
    /// A source file to compile and run confined, or a folder or zip of them
    #[arg(short, long = "source", value_name = "SOURCE_OR_DIR", num_args = 0..=1)]
    sources: Option<Vec<PathBuf>>,
    /// Grade only the sources whose path or text names this puzzle; there may be none
    #[arg(long)]
    pub this_problem: bool,
    /// Grade only the sources whose whole path in their -s folder matches
    #[arg(long, value_name = "GLOB", value_parser = Pattern::new, requires = "sources")]
    include: Vec<Pattern>,
    /// Leave out the sources whose whole path in their -s folder matches
    #[arg(long, value_name = "GLOB", value_parser = Pattern::new, requires = "sources")]
    exclude: Vec<Pattern>,
    /// A command to run as it is, with no shell and no confinement
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
}

impl SourceFlags {
    pub fn sources(&self) -> &[PathBuf] {
        self.sources.as_deref().unwrap_or_default()
    }

    pub fn choice(&self) -> Choice<'_> {
        Choice { include: &self.include, exclude: &self.exclude, this_problem: self.this_problem }
    }

    /// Takes from `tests` whatever a shell meant for `-s`.
    pub fn find(
        &mut self,
        tests: &mut Vec<PathBuf>,
        recipes: &[Language],
        encoding: Option<&'static Encoding>,
        console: &Console,
    ) -> anyhow::Result<Programs> {
        match &mut self.sources {
            None if self.this_problem => {
                bail!("--this-problem chooses among sources: name them with -s")
            }
            Some(sources) if sources.is_empty() && !self.this_problem => {
                bail!("-s needs a file, a folder or a zip")
            }
            // In `-s $(git diff --name-only)`, a member's own `input.txt` must not become the tests.
            Some(sources) if self.this_problem && sources.iter().any(|path| path.is_file()) => {
                let words = std::env::args_os();
                let list: HashSet<OsString> =
                    words.skip_while(|word| word != "-s" && word != "--source").collect();
                sources.extend(
                    tests.extract_if(.., |path| list.contains(path.as_os_str()) && !path.is_dir()),
                );
            }
            _ => {}
        }
        let named = NamedPrograms {
            sources: self.sources(),
            commands: &self.commands,
            choice: self.choice(),
            recipes,
            encoding,
        };
        let found = Programs::find(named, tests)?;
        for name in found.unknown.iter().take(MOST_NOTED_FILES) {
            console.note(format_args!("{name}: not in a known language, so it was not graded"));
        }
        let more = found.unknown.len().saturating_sub(MOST_NOTED_FILES);
        if more > 0 {
            console.note(format_args!("the same goes for {}", counted(more, "more file")));
        }
        for name in found.left_out.iter().map(|file| file.name()) {
            if found.for_this_puzzle.contains(&name) {
                console.note(format_args!("{name}: names this puzzle, but a glob leaves it out"));
            }
        }
        if !found.left_out.is_empty() {
            let sources = counted(found.left_out.len(), "source");
            console.summary(format_args!("Left out {sources}, as asked"));
        }
        Ok(found)
    }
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
