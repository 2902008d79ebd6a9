//! From a submission to a program that can be run, or to its compile error.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use super::link::Link;
use super::protocol::{Confinement, Ending, Folder, INPUT_FILE, Orders, Request};
use super::source::Source;
use super::toolchain::Toolchain;
use super::{Judge, JudgeError, Language, java};

const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Submission {
    Source { path: PathBuf, language: Language },
    Command { line: String, words: Vec<String> },
}

impl Submission {
    pub fn source(path: &Path) -> Result<Self, JudgeError> {
        path.metadata().map_err(|cause| JudgeError::Source { path: path.into(), cause })?;
        let language =
            Language::of(path).ok_or_else(|| JudgeError::UnknownLanguage(path.into()))?;
        Ok(Self::Source { path: path.into(), language })
    }

    pub fn command(line: &str) -> Result<Self, JudgeError> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        Ok(Self::Command {
            line: line.into(),
            words: words.ok_or_else(|| JudgeError::BadCommand(line.into()))?,
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Source { path, .. } => path.to_string_lossy().into_owned(),
            Self::Command { line, .. } => line.clone(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Source { path, .. } => Some(path),
            Self::Command { .. } => None,
        }
    }

    pub fn language(&self) -> Option<Language> {
        match self {
            Self::Source { language, .. } => Some(*language),
            Self::Command { .. } => None,
        }
    }
}

pub(crate) struct Built {
    /// The program, or the compiler's message.
    pub program: Result<Program, String>,
    pub hints: Vec<String>,
}

pub(crate) struct Program {
    command: Vec<String>,
    /// Absent for a command, which is the user's own and runs as it would in their terminal.
    workshop: Option<Workshop>,
    /// The string literals of its source.
    pub literals: Vec<String>,
    pub may_read_input_file: bool,
}

/// Where and with what a source was built.
struct Workshop {
    folder: PathBuf,
    toolchain: Toolchain,
    source: String,
}

impl Judge {
    pub fn build(&self, submission: &Submission) -> Result<Built, JudgeError> {
        let (path, language) = match submission {
            Submission::Source { path, language } => (path, *language),
            Submission::Command { words, .. } => {
                let program = Program {
                    command: words.clone(),
                    workshop: None,
                    literals: Vec::new(),
                    may_read_input_file: false,
                };
                return Ok(Built { program: Ok(program), hints: Vec::new() });
            }
        };
        let source = Source::read(path, language)?;
        let mut built = self.compile(&source, language)?;
        let looks_like_cpp = || {
            ["namespace", "std::", "<iostream>", "<cstdio>"]
                .iter()
                .any(|it| source.text.contains(it))
        };
        if built.program.is_err() && language == Language::C && looks_like_cpp() {
            built = self.compile(&source, Language::Cpp)?;
            built.hints.push("This is C++ in a file named .c: submit it as C++.".into());
        }
        if source.garbled {
            built.hints.push(
                "The source is not UTF-8 (CP949?), so its non-ASCII text was replaced: save it as UTF-8.".into(),
            );
        }
        Ok(built)
    }

    fn compile(&self, source: &Source, language: Language) -> Result<Built, JudgeError> {
        let recipe = language.recipe();
        let named = (language == Language::Java).then(|| java::file_name(&source.code)).flatten();
        let workshop = Workshop {
            folder: self.new_folder()?,
            toolchain: self.toolchains.get(language)?,
            // A name too long for a file is left for the compiler to complain about.
            source: named
                .filter(|name| name.len() < 200)
                .unwrap_or_else(|| recipe.source.to_owned()),
        };
        std::fs::write(workshop.folder.join(&workshop.source), &source.text)?;
        let mut command = workshop.words(recipe.compile, self, "");
        let mut compiled = self.run_compiler(&command, &workshop)?;
        // Not every system has static libraries.
        let is_linker =
            |message: &String| message.contains("cannot find -l") || message.contains("not found");
        if compiled.as_ref().is_err_and(is_linker)
            && command.pop_if(|last| last == "-static").is_some()
        {
            compiled = self.run_compiler(&command, &workshop)?;
        }
        let mut hints = Vec::new();
        let class = compiled.and_then(|()| match language {
            Language::Java => main_class(&workshop, &mut hints),
            _ => Ok(String::new()),
        });
        let program = class.map(|class| Program {
            command: workshop.words(recipe.run, self, &class),
            workshop: Some(workshop),
            literals: source.literals.clone(),
            may_read_input_file: source.text.contains(INPUT_FILE),
        });
        Ok(Built { program, hints })
    }

    fn run_compiler(
        &self,
        command: &[String],
        workshop: &Workshop,
    ) -> Result<Result<(), String>, JudgeError> {
        // Go would otherwise compile its standard library again for every submission.
        let cache = self.folder().join("go-cache");
        let writable = Vec::from_iter(workshop.source.ends_with(".go").then(|| cache.clone()));
        std::fs::create_dir_all(&cache)?;
        let mut variables = workshop.variables(&workshop.folder, self.confined);
        variables.extend([("GOCACHE".into(), text(&cache)), ("CGO_ENABLED".into(), "0".into())]);
        let readable = workshop.toolchain.readable.clone();
        let orders = Orders {
            command: command.to_vec(),
            folder: Folder::Build(workshop.folder.clone()),
            variables,
            confinement: (self.confined).then_some(Confinement {
                readable,
                writable,
                disk_bytes: 512 * MEGABYTE,
                processes: 512,
            }),
            cpu: Duration::from_secs(60),
            wall: Duration::from_secs(120),
            memory_kb: 2 << 20,
        };
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let run =
            Link::start(&orders)?.run(&Request { input: String::new(), offer_file: false })?;
        Ok(match run.ending {
            Ending::Exited(0) => Ok(()),
            Ending::Exited(_) if !run.errors_start.is_empty() => Err(run.errors_start),
            ending => Err(format!("compiler: {}\n{}", ending.describe(), run.errors_start)
                .trim_end()
                .into()),
        })
    }
}

fn main_class(workshop: &Workshop, hints: &mut Vec<String>) -> Result<String, String> {
    let class = java::main_class(
        &workshop.folder.join("classes"),
        workshop.source.trim_end_matches(".java"),
    );
    let class = class.ok_or("no class has a `public static void main(String[])`")?;
    let (package, name) = class.rsplit_once('.').unwrap_or(("", &class));
    if !package.is_empty() {
        hints.push(
            "Remove the `package` line: the real judge fails a submission that has one.".into(),
        );
    }
    if name != "Main" {
        hints.push(format!("Rename the class `{name}` to `Main`: the real judge runs no other."));
    }
    Ok(class)
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Workshop {
    fn words(&self, template: &str, judge: &Judge, class: &str) -> Vec<String> {
        let values = [
            ("{tool}", text(&self.toolchain.tool)),
            ("{home}", text(&self.toolchain.home)),
            ("{build}", text(&self.folder)),
            ("{mb}", (judge.limits.memory_kb / 1024).to_string()),
            ("{source}", self.source.clone()),
            ("{class}", class.to_owned()),
        ];
        let fill = |word: &str| {
            values.iter().fold(word.to_owned(), |word, (key, value)| word.replace(key, value))
        };
        template.split(' ').map(fill).collect()
    }

    fn variables(&self, folder: &Path, confined: bool) -> Vec<(String, String)> {
        // Java reads names of files and classes in the locale's encoding.
        let mut variables = vec![("LC_ALL", "C.UTF-8".to_owned()), ("TMPDIR", text(folder))];
        if confined {
            let path = format!("{}/bin:/usr/local/bin:/usr/bin:/bin", text(&self.toolchain.home));
            variables.extend([("HOME", text(folder)), ("PATH", path)]);
        }
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

impl Program {
    /// The orders for one more warden, with a scratch folder of its own.
    pub(super) fn orders(&self, judge: &Judge) -> Result<Orders, JudgeError> {
        let mut orders = Orders {
            command: self.command.clone(),
            folder: Folder::Callers,
            variables: Vec::new(),
            confinement: None,
            // Running on past the limit tells a borderline program from a hopeless one.
            cpu: judge.limits.cpu.mul_f64(1.5),
            wall: judge.limits.cpu * 2 + Duration::from_secs(1),
            memory_kb: judge.limits.memory_kb,
        };
        if let Some(workshop) = &self.workshop {
            let scratch = judge.new_folder()?;
            orders.variables = workshop.variables(&scratch, judge.confined);
            orders.folder = Folder::Scratch(scratch);
            orders.confinement = judge.confined.then(|| Confinement {
                readable: [
                    &workshop.toolchain.readable[..],
                    std::slice::from_ref(&workshop.folder),
                ]
                .concat(),
                writable: Vec::new(),
                disk_bytes: 16 * MEGABYTE,
                processes: 32,
            });
        }
        Ok(orders)
    }
}
