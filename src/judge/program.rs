//! Something that can be run, and the conditions under which it is.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::crash::Crash;
use super::protocol::{Confinement, Ending, Orders, Place, Request};
use super::workshop::Workshop;
use super::{Judge, Language, Limits, Literal, MEGABYTE};

/// What a program may keep in its scratch folder.
pub(super) const DISK_BYTES: u64 = 16 * MEGABYTE;

/// The ways of its author's own machine, which are humoured so that its logic can be graded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Habits {
    /// Relative paths at which the input is offered too, in its folder and beside its source.
    pub files: Vec<String>,
    /// It reads a count of cases first.
    pub counted: bool,
    /// It puts a label such as `#1` before its answer.
    pub labelled: bool,
}

/// Cheap to clone. Its build is deleted with the last clone.
#[derive(Clone)]
pub(crate) struct Program {
    origin: Origin,
    pub habits: Habits,
}

#[derive(Clone)]
enum Origin {
    /// The user's own, which runs as it would in their terminal.
    Command(Vec<String>),
    Built(Arc<Workshop>),
}

impl Program {
    pub(super) fn command(words: &[String]) -> Self {
        Self { origin: Origin::Command(words.into()), habits: Habits::default() }
    }

    pub(super) fn built(workshop: Workshop) -> Self {
        Self { origin: Origin::Built(Arc::new(workshop)), habits: Habits::default() }
    }

    pub fn with_habits(&self, habits: Habits) -> Self {
        Self { origin: self.origin.clone(), habits }
    }

    pub(super) fn workshop(&self) -> Option<&Workshop> {
        match &self.origin {
            Origin::Command(_) => None,
            Origin::Built(workshop) => Some(workshop),
        }
    }

    /// What it was built as, which a file's extension may belie. A command has none.
    pub fn language(&self) -> Option<Language> {
        self.workshop().map(|workshop| workshop.language)
    }

    /// The source that was built. Its lines are numbered as the author's are.
    pub fn text(&self) -> Option<&str> {
        self.workshop().map(|workshop| workshop.text.as_str())
    }

    /// The author's name for the source, without its folders.
    pub fn authors_file(&self) -> Option<&str> {
        self.workshop().map(|workshop| workshop.authors_file.as_str())
    }

    pub fn literals(&self) -> Vec<Literal<'_>> {
        self.workshop()
            .map_or(Vec::new(), |built| built.language.recipe().syntax().separate(&built.text).1)
    }

    /// What its runtime reported, if it died of an error.
    pub(super) fn crash(&self, ending: Ending, errors: &str) -> Option<Crash> {
        if matches!(ending, Ending::Exited(0) | Ending::Stopped(_)) {
            return None;
        }
        match self.workshop() {
            Some(workshop) => workshop.language.recipe().crash(ending, errors, &workshop.file),
            None => {
                Language::all().find_map(|language| language.recipe().crash(ending, errors, "\0"))
            }
        }
    }

    pub(super) fn request(&self, input: &str, keep: Option<&str>) -> Request {
        let offered = self.habits.files.iter().map(|name| (name.clone(), input.to_owned()));
        let mut files: Vec<(String, String)> = offered.collect();
        if let Some(workshop) = self.workshop().filter(|_| self.runs_from_scratch()) {
            files.push((workshop.file.clone(), workshop.text.clone()));
            files.extend(workshop.variant.files.iter().cloned());
        }
        Request { input: input.to_owned(), files, keep: keep.map(String::from), warm: false }
    }

    /// Parallel runs share the build folder, so a script that may look beside itself for its board
    /// is copied to where the board is.
    fn runs_from_scratch(&self) -> bool {
        !self.habits.files.is_empty()
            && self.language().is_some_and(|known| known.recipe().is_interpreted())
    }

    /// The orders for one more warden, which has `scratch` to itself.
    pub(super) fn orders(&self, judge: &Judge, limits: Limits, scratch: &Path) -> Orders {
        let mut orders = Orders {
            command: Vec::new(),
            place: Place::Callers,
            variables: Vec::new(),
            confinement: None,
            // Running on past the limit tells a borderline program from a hopeless one.
            cpu: limits.cpu.mul_f64(1.5),
            wall: limits.cpu * 2 + Duration::from_secs(1),
            memory_kb: limits.memory_mb * 1024,
            stack_bytes: limits.stack_mb * MEGABYTE,
        };
        match &self.origin {
            Origin::Command(words) => orders.command = words.clone(),
            Origin::Built(workshop) => {
                let build = workshop.folder.path();
                let home = if self.runs_from_scratch() { scratch } else { build };
                orders.command = workshop.language.recipe().command(workshop, home, limits);
                orders.variables = workshop.variables(scratch, judge);
                orders.place = Place::Scratch(scratch.into());
                orders.confinement = judge.settings.confined.then(|| Confinement {
                    readable: [&workshop.toolchain.readable[..], &[build.into()]].concat(),
                    writable: Vec::new(),
                    disk_bytes: DISK_BYTES,
                    processes: 32,
                });
            }
        }
        orders
    }
}
