//! A user's own recipe, as in `swift=swiftc -O {source} -o {program} && {program}`.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::{Language, Recipe, USUAL_MEMORY_MB};
use crate::judge::crash::Crash;
use crate::judge::protocol::Ending;
use crate::judge::source::Syntax;
use crate::judge::submission::words_of;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{BuildFailure, Workshop, text};
use crate::judge::{Judge, JudgeError, Limits};

const SOURCE: &str = "{source}";
const PROGRAM: &str = "{program}";

pub(super) struct Own {
    /// The extension with its dot, so never the name of a built-in language.
    name: String,
    extension: [&'static str; 1],
    /// Each but the last builds, and the last runs. None is empty.
    commands: Vec<Vec<String>>,
    /// The built-in language of the same extension, which knows how such a source is written.
    replaced: Option<&'static dyn Recipe>,
}

impl Own {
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
        let replaced = Language::all().find(|known| known.takes(&extension)).map(Language::recipe);
        let name = format!(".{extension}");
        Ok(Self { name, extension: [extension.leak()], commands, replaced })
    }

    /// The programs that it starts, besides the one that it builds.
    fn tools(&self) -> impl Iterator<Item = &str> {
        let first_words = self.commands.iter().map(|words| words[0].as_str());
        first_words.filter(|word| !word.contains(PROGRAM) && !word.contains(SOURCE))
    }

    fn filled(words: &[String], workshop: &Workshop, folder: &Path) -> Vec<String> {
        let source = text(folder.join(&workshop.file));
        let program = text(folder.join("main")) + EXE_SUFFIX;
        let fill = |word: &String| word.replace(SOURCE, &source).replace(PROGRAM, &program);
        let mut filled: Vec<String> = words.iter().map(fill).collect();
        // A confined program has neither the user's `PATH` nor their folder.
        if let Some(tool) = locate(&words[0]) {
            filled[0] = text(tool);
        }
        filled
    }
}

fn locate(tool: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(tool).ok()?).ok()
}

impl Recipe for Own {
    fn name(&self) -> &str {
        &self.name
    }

    fn extensions(&self) -> &[&str] {
        &self.extension
    }

    fn needs(&self) -> (&str, &str) {
        let missing = self.tools().find(|tool| locate(tool).is_none());
        (missing.unwrap_or(&self.commands[0][0]), "it, or mend --recipe")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        let each = self.tools().map(|tool| Toolchain::in_prefix(locate(tool)?));
        let join = |mut all: Toolchain, next: Toolchain| {
            all.readable.extend(next.readable);
            all
        };
        Ok(each.collect::<Option<Vec<Toolchain>>>().and_then(|all| all.into_iter().reduce(join)))
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        for words in &self.commands[..self.commands.len() - 1] {
            match workshop.compile(judge, Self::filled(words, workshop, workshop.folder.path())) {
                Err(BuildFailure::WrapperFailed(said)) => {
                    return Err(BuildFailure::Judge(JudgeError::CannotStart {
                        program: words[0].clone(),
                        cause: format!("{}: mend --recipe, or try --no-sandbox", said.trim()),
                    }));
                }
                compiled => compiled?,
            }
        }
        Ok(())
    }

    fn command(&self, workshop: &Workshop, folder: &Path, _: Limits) -> Vec<String> {
        Self::filled(&self.commands[self.commands.len() - 1], workshop, folder)
    }

    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        self.replaced?.crash(ending, errors, file)
    }

    fn empty_program(&self) -> Option<&str> {
        self.replaced?.empty_program()
    }

    fn file_name(&self, text: &str) -> String {
        self.replaced.map_or_else(|| format!("main{}", self.name), |known| known.file_name(text))
    }

    fn syntax(&self) -> Syntax {
        self.replaced.map_or(Syntax::LIKE_C, Recipe::syntax)
    }

    fn memory_mb(&self) -> u64 {
        self.replaced.map_or(USUAL_MEMORY_MB, Recipe::memory_mb)
    }

    fn is_interpreted(&self) -> bool {
        self.commands.len() == 1
    }
}
