//! The languages. To add one, write its [`Recipe`] in a file of its own and list it in [`ALL`].

mod c;
mod c_family;
mod cpp;
mod csharp;
mod go;
mod java;
mod java_outline;
mod javascript;
mod kotlin;
mod notebook;
mod own;
mod python;
mod rust;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub(super) use java_outline::JavaOutline;
pub(super) use notebook::Notebook;

use super::build::{Build, BuildFailure};
use super::command_line::command;
use super::crash::{Cause, Crash, between, line_after};
use super::os::{self, path_text};
use super::toolchain::{self, Found, Toolchain, ask};
use super::warden_client::lock;
use super::{Ending, JudgeError, Limits, Syntax};

const ALL: [&Recipe; 9] = [
    &c::C,
    &cpp::CPP,
    &java::JAVA,
    &python::PYTHON,
    &javascript::JAVASCRIPT,
    &rust::RUST,
    &go::GO,
    &kotlin::KOTLIN,
    &csharp::CSHARP,
];

/// All that the judge knows about a language.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    name: &'static str,
    /// In lower case. Our copy of a source gets the first.
    extensions: &'static [&'static str],
    /// The tool to ask the user for, and what to install to get it.
    needs: (&'static str, &'static str),
    toolchain: fn() -> Found,
    /// Compiles or checks the source, which is in the build's folder already.
    pub build: fn(&mut Build) -> Result<(), BuildFailure>,
    /// The command that runs what was built, given the folder that it is in.
    pub command: fn(&Build, &Path, Limits) -> Vec<String>,
    /// For a user's own recipe: its text, and the words of each of its commands.
    as_typed: &'static str,
    own_commands: &'static [Vec<String>],
    /// Reads a runtime's report of an error, given standard error and our name for the source.
    pub crash: fn(Ending, &str, &str) -> Option<Crash>,
    /// A source that needs the toolchain's libraries and does nothing.
    pub empty_program: Option<&'static str>,
    syntax: Option<Syntax>,
    /// The real judge's allowance.
    pub memory_mb: u64,
    /// The source itself is run, so it can look beside itself.
    pub is_interpreted: bool,
    has_sanitizers: bool,
    /// Filling the whole stack and reporting it can outlast the time limit.
    pub overflows_slowly: bool,
    pub warm_driver: Option<WarmDriver>,
}

/// What keeps a runtime up between boards.
#[derive(Clone, Copy)]
pub(super) struct WarmDriver {
    pub file: &'static str,
    pub text: &'static str,
    /// How many it runs before it is started afresh.
    pub boards: usize,
}

/// What other recipes start from: a language that is compiled to a program named `main`.
pub(super) const NATIVE: Recipe = Recipe {
    name: "",
    extensions: &[],
    needs: ("", ""),
    toolchain: || Ok(None),
    build: |_| Ok(()),
    command: |_, folder, _| vec![path_text(folder.join("main"))],
    as_typed: "",
    own_commands: &[],
    crash: |_, _, _| None,
    empty_program: None,
    syntax: None,
    memory_mb: 512,
    is_interpreted: false,
    has_sanitizers: false,
    overflows_slowly: false,
    warm_driver: None,
};

#[derive(Clone, Copy)]
pub(crate) struct Language(&'static Recipe);

impl Language {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter().map(Self)
    }

    /// A user's own, from `EXTENSION=COMMAND`. It lasts as long as the built-in ones, and inherits
    /// what the one with its extension knows about such a source.
    pub fn from_recipe(recipe: &str) -> Result<Self, &'static str> {
        let (extension, commands) = own::parse(recipe)?;
        let replaced =
            Self::all().find(|known| known.takes(&extension)).map_or(&NATIVE, Self::recipe);
        let is_interpreted = commands.len() == 1;
        Ok(Self(Box::leak(Box::new(Recipe {
            // With its dot, so never the name of a built-in language.
            name: format!(".{extension}").leak(),
            extensions: vec![&*extension.leak()].leak(),
            build: own::build,
            command: own::command,
            as_typed: recipe.to_owned().leak(),
            own_commands: commands.leak(),
            is_interpreted,
            // These need flags of ours on a compiler's or a runtime's command line.
            has_sanitizers: false,
            overflows_slowly: false,
            warm_driver: replaced.warm_driver.filter(|_| replaced.is_interpreted && is_interpreted),
            ..*replaced
        }))))
    }

    /// The user's `recipes` come before the built-in ones, and the later before the earlier.
    pub fn of(path: &Path, recipes: &[Self]) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let extension = if Notebook::is_at(path) { "py" } else { &extension };
        recipes.iter().rev().copied().chain(Self::all()).find(|language| language.takes(extension))
    }

    fn takes(self, extension: &str) -> bool {
        self.0.extensions.contains(&extension)
    }

    /// `C, C++ or Java`, and so on.
    pub fn names() -> String {
        let [others @ .., last] = ALL.map(|recipe| recipe.name);
        format!("{} or {last}", others.join(", "))
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The text of a user's own recipe. Empty for a built-in language.
    pub fn as_typed(self) -> &'static str {
        self.0.as_typed
    }

    /// The grammar of its sources, if we have one.
    pub fn syntax(self) -> Option<Syntax> {
        self.0.syntax
    }

    /// Whether [`Variant::sanitized`](super::Variant::sanitized) means anything.
    pub fn has_sanitizers(self) -> bool {
        self.0.has_sanitizers
    }

    pub(super) fn recipe(self) -> &'static Recipe {
        self.0
    }

    /// The name of our copy of a source.
    pub(super) fn file_name(self, text: &str) -> String {
        if self.syntax() == Some(Syntax::Java) {
            return JavaOutline::of(text).file_name();
        }
        format!("main.{}", self.0.extensions[0])
    }

    /// The language that a source which does not compile seems to be in, and a hint that says so.
    pub(super) fn mistaken_for(self, text: &str) -> Option<(Self, &'static str)> {
        let signs = ["namespace", "std::", "<iostream>", "<cstdio>"];
        let is_cpp = self.name() == c::C.name && signs.iter().any(|sign| text.contains(sign));
        is_cpp.then_some((Self(&cpp::CPP), "This is C++ in a file named .c: submit it as C++."))
    }

    pub(super) fn find_toolchain(self) -> Result<Toolchain, JudgeError> {
        let found = match self.0.own_commands {
            [] => (self.0.toolchain)()?.ok_or(self.0.needs),
            commands => own::toolchain(commands).map_err(|tool| (tool, "it, or mend --recipe")),
        };
        found.map_err(|(tool, package)| JudgeError::MissingTool {
            language: self.name(),
            tool,
            package,
        })
    }
}

/// A value for each language, made when it is first needed. Only that language waits for it.
pub(super) struct PerLanguage<T>(Mutex<HashMap<&'static str, Arc<OnceLock<T>>>>);

impl<T: Clone> PerLanguage<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get_or_init(&self, language: Language, make: impl FnOnce() -> T) -> T {
        let cell = Arc::clone(lock(&self.0).entry(language.name()).or_default());
        cell.get_or_init(make).clone()
    }
}
