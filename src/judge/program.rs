//! Something that can be run, and the conditions under which it is.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::build::Build;
use super::crash::{Cause, Crash, shortened};
use super::protocol::{Confinement, Ending, Observation, Orders, Request, WorkingFolder};
use super::{Judge, Language, Limits, MEGABYTE};

/// Stands for `/dev/stdin` on a system that has none. A source that names it finds its input there.
pub(super) const STDIN_FILE: &str = "teenshark-stdin";

/// The judge's first two samples, each with its answer.
pub(crate) const SAMPLES: [(&str, &str); 2] = [
    ("7 6 2 3 15 6 9 8\n3 1 1 8 14 7 10 1\n6 1 13 6 4 3 11 4\n16 1 8 7 5 2 12 2\n", "33"),
    ("16 7 1 4 4 3 12 8\n14 7 7 6 3 4 10 2\n5 2 15 2 8 3 6 4\n11 8 2 4 13 5 9 4\n", "43"),
];

/// The input and output that a program was written for, where they are not a judge's.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalIo {
    pub files: Vec<OfferedFile>,
    /// It reads a count of cases first.
    pub is_counted: bool,
    /// It puts a label such as `#1` before its answer.
    pub is_labelled: bool,
}

/// A file that holds the board too, in a program's folder and beside a script.
#[derive(Clone, Debug)]
pub(crate) struct OfferedFile {
    pub path: String,
    /// The author's name for it. `None` if the program would do as well on the real judge.
    pub as_written: Option<String>,
    /// Otherwise the program needs only the folder, as it does to write the file.
    pub is_read: bool,
}

impl LocalIo {
    /// What is done for it that a judge would not do, as words to follow "with".
    pub(super) fn changes(&self) -> Option<String> {
        let mut changes = Vec::new();
        for (is_read, words) in [(true, "the board in"), (false, "a folder for")] {
            let files = self.files.iter().filter(|file| file.is_read == is_read);
            let names: Vec<&str> = files.filter_map(|file| file.as_written.as_deref()).collect();
            if !names.is_empty() {
                changes.push(format!("{words} {}", names.join(" and ")));
            }
        }
        if self.is_counted {
            changes.push("a line with 1 sent before the board".into());
        }
        if self.is_labelled {
            changes.push("its label ignored".into());
        }
        Some(changes.join(" and ")).filter(|changes| !changes.is_empty())
    }
}

/// Cheap to clone. Its build is deleted with the last clone.
#[derive(Clone)]
pub(crate) struct Program {
    runnable: Runnable,
    pub local_io: LocalIo,
}

#[derive(Clone)]
enum Runnable {
    /// The user's own, which runs as it would in their terminal.
    Command(Vec<String>),
    Built(Arc<Build>),
}

impl Program {
    pub(super) fn command(words: &[String]) -> Self {
        Self { runnable: Runnable::Command(words.into()), local_io: LocalIo::default() }
    }

    pub(super) fn built(build: Build) -> Self {
        Self { runnable: Runnable::Built(Arc::new(build)), local_io: LocalIo::default() }
    }

    pub fn with_local_io(&self, local_io: LocalIo) -> Self {
        Self { runnable: self.runnable.clone(), local_io }
    }

    pub(super) fn build(&self) -> Option<&Build> {
        if let Runnable::Built(build) = &self.runnable { Some(build) } else { None }
    }

    /// A command has none.
    pub fn language(&self) -> Option<&Language> {
        self.build().map(|build| &build.language)
    }

    /// The source that was built. Its lines are numbered as the author's are.
    pub fn text(&self) -> Option<&str> {
        self.build().map(|build| build.source.text.as_str())
    }

    /// The author's name for the source, without its folders.
    pub fn authors_file(&self) -> Option<&str> {
        self.build().map(|build| build.source.name.as_str())
    }

    /// The modules of its standard library. Empty unless its interpreter can list them.
    pub fn library(&self) -> &[String] {
        self.build().map_or(&[], |build| &build.toolchain.library)
    }

    pub fn is_confined(&self) -> bool {
        self.build().is_some_and(|build| build.workspace.confined) && Judge::can_confine()
    }

    /// What only the real judge would refuse, such as the name of a Java class.
    pub fn formalities(&self) -> &[String] {
        self.build().map_or(&[], |build| &build.formalities)
    }

    /// The error that its runtime reported. One in a thread may leave the exit code at 0.
    pub(super) fn crash(&self, run: &Observation) -> Option<Crash> {
        if matches!(run.ending, Ending::Stopped(_)) || run.errors.is_empty() {
            return None;
        }
        let read =
            |language: &Language, file| (language.recipe().crash)(run.ending, &run.errors, file);
        match &self.runnable {
            Runnable::Built(build) => read(&build.language, &build.file),
            Runnable::Command(_) => Language::all().find_map(|language| read(&language, "\0")),
        }
    }

    /// The error, and the author's file and line if they are known.
    pub(super) fn describe(&self, crash: &Crash) -> String {
        let error = shortened(&crash.error);
        match self.authors_file().zip(crash.line) {
            Some((file, line)) => format!("{error}, at {file}:{line}"),
            None => error,
        }
    }

    /// The error of a run, if its runtime says on which of the author's lines it was.
    pub fn located_error(&self, run: &Observation) -> Option<String> {
        self.crash(run).filter(|crash| crash.line.is_some()).map(|crash| self.describe(&crash))
    }

    /// The file that a run failed for want of.
    pub fn missing_file(&self, run: &Observation) -> Option<String> {
        if let Cause::MissingFile(name) = self.crash(run)?.cause { Some(name) } else { None }
    }

    pub(super) fn request(&self, input: &str, keep: Option<&str>) -> Request {
        let stdin_file = self.text().filter(|text| text.contains(STDIN_FILE)).map(|_| STDIN_FILE);
        let offered = self.local_io.files.iter().map(|file| &*file.path).chain(stdin_file);
        let mut files = Vec::from_iter(offered.map(|path| (path.to_owned(), input.to_owned())));
        if let Some(build) = self.build().filter(|_| self.runs_from_scratch()) {
            files.extend(build.files());
        }
        Request { input: input.to_owned(), files, keep: keep.map(String::from), warm: false }
    }

    /// Parallel runs share the build folder, so a script that may look beside itself for its board
    /// is copied to where the board is.
    fn runs_from_scratch(&self) -> bool {
        !self.local_io.files.is_empty()
            && self.language().is_some_and(|language| language.recipe().is_interpreted)
    }

    /// The orders for one more warden, which has `scratch` to itself.
    pub(super) fn orders(&self, limits: Limits, scratch: &Path) -> Orders {
        let mut orders = Orders {
            command: Vec::new(),
            folder: WorkingFolder::Callers,
            variables: Vec::new(),
            confinement: None,
            // Running on past the limit tells a borderline program from a hopeless one.
            cpu: limits.cpu.mul_f64(1.5),
            wall: limits.cpu * 2 + Duration::from_secs(1),
            memory_kb: limits.memory_mb * 1024,
            stack_bytes: limits.stack_mb * MEGABYTE,
        };
        match &self.runnable {
            Runnable::Command(words) => orders.command = words.clone(),
            Runnable::Built(build) => {
                let home = if self.runs_from_scratch() { scratch } else { build.folder.path() };
                orders.command = (build.language.recipe().command)(build, home, limits);
                orders.variables = build.variables(scratch);
                orders.folder = WorkingFolder::Scratch(scratch.into());
                orders.confinement = build.workspace.confined.then(|| Confinement {
                    readable: [&build.toolchain.readable[..], &[build.folder.path().into()]]
                        .concat(),
                    writable: Vec::new(),
                    disk_bytes: limits.disk_mb * MEGABYTE,
                    processes: 32,
                });
            }
        }
        orders
    }
}
