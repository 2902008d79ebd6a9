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

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use java_outline::JavaOutline;
pub(crate) use notebook::Notebook;
use own::OwnRecipe;

use super::build::{Build, BuildFailure};
use super::command_line::command;
use super::crash::{Cause, Crash, between, line_after};
use super::os::{self, path_text};
use super::toolchain::{self, Found, Toolchain, ask};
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
    /// Whether a source that was refused with these words may suit the real judge's toolchain.
    pub may_compile_elsewhere: fn(&str, &str) -> bool,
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
    may_compile_elsewhere: |_, _| true,
    crash: |_, _, _| None,
    empty_program: None,
    syntax: None,
    memory_mb: 512,
    is_interpreted: false,
    has_sanitizers: false,
    overflows_slowly: false,
    warm_driver: None,
};

#[derive(Clone)]
pub(crate) struct Language {
    recipe: Arc<Recipe>,
    own: Option<Arc<OwnRecipe>>,
    /// This and the next are found out when they are first needed, once for all clones.
    toolchain: Arc<OnceLock<Result<Toolchain, JudgeError>>>,
    /// Whether a program that does nothing can be built and run.
    pub(super) control: Arc<OnceLock<Result<(), JudgeError>>>,
}

impl Language {
    fn new(recipe: Recipe, own: Option<Arc<OwnRecipe>>) -> Self {
        Self { recipe: recipe.into(), own, toolchain: Arc::default(), control: Arc::default() }
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        static BUILT_IN: LazyLock<[Language; ALL.len()]> =
            LazyLock::new(|| ALL.map(|recipe| Language::new(*recipe, None)));
        BUILT_IN.iter().cloned()
    }

    /// A user's own, from `EXTENSION=COMMAND`. It inherits what the built-in language with that
    /// extension knows about such a source.
    pub fn from_recipe(recipe: &str) -> Result<Self, &'static str> {
        let own = OwnRecipe::parse(recipe)?;
        let replaced = Self::all().find(|known| known.extensions().contains(&own.extension()));
        let replaced = replaced.map_or(NATIVE, |known| *known.recipe);
        let is_interpreted = own.commands.len() == 1;
        let recipe = Recipe {
            build: own::build,
            command: own::command,
            is_interpreted,
            // These need flags of ours on a compiler's or a runtime's command line.
            has_sanitizers: false,
            overflows_slowly: false,
            warm_driver: replaced.warm_driver.filter(|_| replaced.is_interpreted && is_interpreted),
            ..replaced
        };
        Ok(Self::new(recipe, Some(Arc::new(own))))
    }

    /// The user's `recipes` come before the built-in ones, and the later before the earlier.
    pub fn of(path: &Path, recipes: &[Self]) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let extension = if Notebook::is_at(path) { "py" } else { &extension };
        // Tools that save accepted solutions name them as the judge does: `.python3`, `.cpp17`.
        let unversioned = extension.trim_end_matches(|letter: char| letter.is_ascii_digit());
        [extension, unversioned].into_iter().find_map(|extension| {
            let mut all = recipes.iter().rev().cloned().chain(Self::all());
            all.find(|language| language.extensions().contains(&extension))
        })
    }

    fn extensions(&self) -> Vec<&str> {
        self.own.as_ref().map_or(self.recipe.extensions.into(), |own| vec![own.extension()])
    }

    /// `C, C++ or Java`, and so on.
    pub fn names() -> String {
        let [others @ .., last] = ALL.map(|recipe| recipe.name);
        format!("{} or {last}", others.join(", "))
    }

    pub fn name(&self) -> &str {
        self.own.as_ref().map_or(self.recipe.name, |own| &own.name)
    }

    /// The words of each command of a user's own recipe. A built-in language has none.
    pub(super) fn own_commands(&self) -> &[Vec<String>] {
        self.own.as_ref().map_or(&[], |own| &own.commands)
    }

    /// The grammar of its sources, if we have one.
    pub fn syntax(&self) -> Option<Syntax> {
        self.recipe.syntax
    }

    /// Whether [`Variant::sanitized`](super::Variant::sanitized) means anything.
    pub fn has_sanitizers(&self) -> bool {
        self.recipe.has_sanitizers
    }

    pub(super) fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The name of our copy of a source.
    pub(super) fn file_name(&self, text: &str) -> String {
        if self.syntax() == Some(Syntax::Java) {
            return JavaOutline::of(text).file_name();
        }
        format!("main.{}", self.extensions()[0])
    }

    /// The language that a source which does not compile seems to be in, and a hint that says so.
    pub(super) fn mistaken_for(&self, text: &str) -> Option<(Self, &'static str)> {
        let signs = ["namespace", "std::", "<iostream>", "<cstdio>"];
        let is_cpp = self.name() == c::C.name && signs.iter().any(|sign| text.contains(sign));
        let cpp = Self::all().find(|known| known.name() == cpp::CPP.name)?;
        is_cpp.then_some((cpp, "This is C++ in a file named .c: submit it as C++."))
    }

    pub(super) fn toolchain(&self) -> Result<Toolchain, JudgeError> {
        let missing = |(tool, package): (&str, &'static str)| JudgeError::MissingTool {
            language: self.name().into(),
            tool: tool.into(),
            package,
        };
        let find = || match &self.own {
            None => (self.recipe.toolchain)()?.ok_or_else(|| missing(self.recipe.needs)),
            Some(own) => own.toolchain().map_err(|tool| missing((tool, "it, or mend --recipe"))),
        };
        self.toolchain.get_or_init(find).clone()
    }
}
