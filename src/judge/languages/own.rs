//! A user's own commands, as in `swift=swiftc -O {source} -o {program} && {program}`.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::{Build, BuildFailure, JudgeError, Limits, Toolchain, path_text};
use crate::judge::command_line::words_of;

const SOURCE: &str = "{source}";
const PROGRAM: &str = "{program}";

pub(super) struct OwnRecipe {
    /// The extension with its dot, so never the name of a built-in language.
    pub name: String,
    /// The words of each command. There is at least one, and none is empty.
    pub commands: Vec<Vec<String>>,
}

impl OwnRecipe {
    pub fn parse(recipe: &str) -> Result<Self, &'static str> {
        let (extension, line) = recipe.split_once('=').unwrap_or_default();
        let extension = extension.trim_start_matches('.').to_ascii_lowercase();
        if extension.is_empty() || !extension.chars().all(|c| c.is_alphanumeric() || c == '+') {
            return Err("write an extension, = and a command, as in 'py=pypy3 {source}'");
        }
        let words = words_of(line).ok_or("give a command after =, and close any quote")?;
        let commands: Vec<Vec<String>> = words.split(|word| word == "&&").map(Vec::from).collect();
        if commands.iter().any(Vec::is_empty) {
            return Err("put a command on each side of &&");
        }
        if !line.contains(SOURCE) {
            return Err("put {source} where the file goes, as in 'py=pypy3 {source}'");
        }
        if line.contains(PROGRAM) && commands.len() == 1 {
            return Err("the last command is the one that is graded: end with && {program}");
        }
        Ok(Self { name: format!(".{extension}"), commands })
    }

    pub fn extension(&self) -> &str {
        &self.name[1..]
    }

    /// The first tool that the commands start, able to read what all of them need. The error is a tool
    /// that is missing.
    pub fn toolchain(&self) -> Result<Toolchain, &str> {
        let first_words = self.commands.iter().map(|words| words[0].as_str());
        let mut all: Option<Toolchain> = None;
        for tool in first_words.filter(|word| !word.contains(PROGRAM) && !word.contains(SOURCE)) {
            let next = locate(tool).and_then(Toolchain::in_prefix).ok_or(tool)?;
            all.get_or_insert_with(|| next.clone()).readable.extend(next.readable);
        }
        all.ok_or(&*self.commands[0][0])
    }
}

pub(super) fn build(build: &mut Build) -> Result<(), BuildFailure> {
    let commands = build.language.own_commands();
    for words in &commands[..commands.len() - 1] {
        match build.compile(filled(words, build, build.folder.path())) {
            Err(BuildFailure::WrapperFailed(said)) => {
                let cause = format!("{}: mend --recipe, or try --no-sandbox", said.trim());
                return Err(JudgeError::CannotStart { program: words[0].clone(), cause }.into());
            }
            compiled => compiled?,
        }
    }
    Ok(())
}

pub(super) fn command(build: &Build, folder: &Path, _: Limits) -> Vec<String> {
    let words = build.language.own_commands().last().expect("a recipe has a command");
    let mut command = filled(words, build, folder);
    if let Some(at) = words.iter().position(|word| word == SOURCE) {
        command.splice(at..=at, build.scripts(folder));
    }
    command
}

fn filled(words: &[String], build: &Build, folder: &Path) -> Vec<String> {
    let source = path_text(folder.join(&build.file));
    let program = path_text(folder.join("main")) + EXE_SUFFIX;
    let fill = |word: &String| word.replace(SOURCE, &source).replace(PROGRAM, &program);
    let mut filled: Vec<String> = words.iter().map(fill).collect();
    // A confined program has neither the user's `PATH` nor their folder.
    if let Some(tool) = locate(&words[0]) {
        filled[0] = path_text(tool);
    }
    filled
}

fn locate(tool: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(tool).ok()?).ok()
}
