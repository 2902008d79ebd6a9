//! The languages. To add one, write its [`Recipe`] in a file of its own and list it in [`ALL`].

mod c;
mod c_family;
mod cpp;
mod csharp;
mod go;
mod java;
mod java_files;
mod javascript;
mod kotlin;
mod notebook;
mod own;
mod python;
mod rust;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub(crate) use java_files::{Companion, JavaFiles};
pub(super) use notebook::Notebook;

use super::crash::Crash;
use super::protocol::Ending;
use super::source::Syntax;
use super::toolchain::Toolchain;
use super::warden_client::lock;
use super::workshop::{BuildFailure, Workshop, text};
use super::{Judge, JudgeError, Limits};

const ALL: [&dyn Recipe; 9] = [
    &c::C,
    &cpp::Cpp,
    &java::Java,
    &python::Python,
    &javascript::JavaScript,
    &rust::Rust,
    &go::Go,
    &kotlin::Kotlin,
    &csharp::CSharp,
];

/// The real judge's memory limit, where it makes no allowance for a runtime.
pub(super) const USUAL_MEMORY_MB: u64 = 512;

/// All that the judge knows about a language.
pub(super) trait Recipe: Sync {
    fn name(&self) -> &str;

    /// In lower case. Our copy of a source gets the first.
    fn extensions(&self) -> &[&str];

    /// The tool to ask the user for, and what to install to get it.
    fn needs(&self) -> (&str, &str);

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError>;

    /// Compiles or checks the source, which is in the workshop already.
    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure>;

    /// The command that runs what was built, which is in `folder`.
    fn command(&self, _workshop: &Workshop, folder: &Path, _limits: Limits) -> Vec<String> {
        vec![text(folder.join("main"))]
    }

    /// The runtime's report in the standard error of a program that died. `file` is our name for
    /// the source, and our folders have been taken out of every path.
    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash>;

    /// A source that needs the toolchain's libraries and does nothing.
    fn empty_program(&self) -> Option<&str>;

    fn file_name(&self, _text: &str) -> String {
        format!("main.{}", self.extensions()[0])
    }

    fn syntax(&self) -> Syntax {
        Syntax::LIKE_C
    }

    fn memory_mb(&self) -> u64 {
        USUAL_MEMORY_MB
    }

    /// Whether the source itself is run, so that it can look beside itself.
    fn is_interpreted(&self) -> bool {
        false
    }

    /// Whether [`Variant::sanitized`](super::Variant::sanitized) means anything.
    fn has_sanitizers(&self) -> bool {
        false
    }

    /// Whether filling the whole stack and reporting it can outlast the time limit.
    fn overflows_slowly(&self) -> bool {
        false
    }

    /// The language that a source which does not compile seems to be in, and a hint that says so.
    fn mistaken_for(&self, _text: &str) -> Option<(Language, &'static str)> {
        None
    }

    /// For the environment of its compiler and its programs.
    fn variables(&self) -> &[(&str, &str)] {
        &[]
    }

    /// A variable through which its compiler is given a folder that all its builds share.
    fn cache_variable(&self) -> Option<&'static str> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Language(&'static dyn Recipe);

impl Language {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter().map(Self)
    }

    /// A user's own, from `EXTENSION=COMMAND`. It lasts as long as the built-in ones.
    pub fn from_recipe(recipe: &str) -> Result<Self, &'static str> {
        Ok(Self(Box::leak(Box::new(own::Own::parse(recipe)?))))
    }

    /// The user's `recipes` come before the built-in ones, and the later before the earlier.
    pub fn of(path: &Path, recipes: &[Self]) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let extension = if Notebook::is_at(path) { "py" } else { &extension };
        recipes.iter().rev().copied().chain(Self::all()).find(|language| language.takes(extension))
    }

    fn takes(self, extension: &str) -> bool {
        self.0.extensions().contains(&extension)
    }

    /// `C, C++ or Java`, and so on.
    pub fn names() -> String {
        let [others @ .., last] = ALL.map(Recipe::name);
        format!("{} or {last}", others.join(", "))
    }

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    pub fn has_sanitizers(self) -> bool {
        self.0.has_sanitizers()
    }

    pub(super) fn recipe(self) -> &'static dyn Recipe {
        self.0
    }

    pub(super) fn find_toolchain(self) -> Result<Toolchain, JudgeError> {
        let (tool, package) = self.0.needs();
        let (language, tool, package) = (self.name().into(), tool.into(), package.into());
        self.0.toolchain()?.ok_or(JudgeError::MissingTool { language, tool, package })
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A value for each language, made when it is first needed.
#[derive(Default)]
pub(super) struct PerLanguage<T>(Mutex<HashMap<&'static str, Arc<T>>>);

impl<T: Default> PerLanguage<T> {
    pub fn of(&self, language: Language) -> Arc<T> {
        Arc::clone(lock(&self.0).entry(language.name()).or_default())
    }
}
