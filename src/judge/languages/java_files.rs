//! Which Java files belong together: one with a `main`, and those without whose types it names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files::Input;
use crate::judge::source::{Source, Syntax};

/// A file that a submission needs beside its own.
#[derive(Clone, Debug)]
pub(crate) struct Companion {
    pub path: PathBuf,
    /// The name that `javac` wants it to have.
    pub(in crate::judge) file: String,
    pub(in crate::judge) text: String,
}

/// What can be told about a Java file without a compiler.
struct Outline {
    path: PathBuf,
    text: String,
    /// Without comments and literals.
    code: String,
    package: Option<String>,
    /// The types that it declares, nested ones too, in order.
    types: Vec<String>,
    has_main: bool,
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty())
}

impl Outline {
    fn read(file: &Input) -> Option<Self> {
        let text = Source::read(file).ok()?.text;
        let code = Syntax::LIKE_C.separate(&text).0;
        let pairs = || words(&code).zip(words(&code).skip(1));
        let declared =
            pairs().filter(|(kind, _)| ["class", "interface", "enum", "record"].contains(kind));
        let types = declared.map(|(_, name)| name.to_owned()).collect();
        let has_main = pairs().any(|pair| pair == ("void", "main"));
        let package =
            code.trim_start().strip_prefix("package ").and_then(|rest| rest.split_once(';'));
        let package = package.map(|(name, _)| name.trim().to_owned());
        Some(Self { path: file.path.clone(), text, code, package, types, has_main })
    }

    /// The folder that its package starts from.
    fn root(&self) -> Option<&Path> {
        let depth = self.package.as_ref().map_or(0, |package| package.split('.').count());
        self.path.ancestors().nth(depth + 1)
    }

    fn can_see(&self, other: &Self) -> bool {
        let is_named = |package: &String| self.code.contains(&format!("{package}."));
        (self.path.parent() == other.path.parent() && self.package == other.package)
            || (self.root() == other.root() && other.package.as_ref().is_some_and(is_named))
    }

    fn companion(&self) -> Companion {
        let stem = self.path.file_stem().unwrap_or_default();
        let name = self.types.iter().find(|&name| stem == name.as_str()).unwrap_or(&self.types[0]);
        Companion { path: self.path.clone(), file: format!("{name}.java"), text: self.text.clone() }
    }
}

/// The Java files among some others.
pub(crate) struct JavaFiles(Vec<Outline>);

impl JavaFiles {
    pub fn among(files: &[Input]) -> Self {
        Self(files.iter().filter(|file| is_java(&file.path)).filter_map(Outline::read).collect())
    }

    /// Those in the folder of a Java file that was named on its own.
    pub fn beside(path: &Path) -> Self {
        Self::among(&if is_java(path) { Input::beside(path) } else { Vec::new() })
    }

    pub(in crate::judge) fn needed_by(&self, path: &Path) -> Vec<Companion> {
        let start = self.0.iter().find(|outline| outline.path == path && outline.has_main);
        let mut group: Vec<&Outline> = start.into_iter().collect();
        let mut looked_at = 0;
        while let Some(&user) = group.get(looked_at) {
            let named: HashSet<&str> = words(&user.code).collect();
            for helper in self.0.iter().filter(|other| !other.has_main && user.can_see(other)) {
                let is_lacking = |name: &String| {
                    named.contains(name.as_str())
                        && !group.iter().any(|member| member.types.contains(name))
                };
                if helper.types.iter().any(is_lacking) {
                    group.push(helper);
                }
            }
            looked_at += 1;
        }
        group.into_iter().skip(1).map(Outline::companion).collect()
    }
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("java"))
}
