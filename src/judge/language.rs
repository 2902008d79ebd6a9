//! The languages, and the judge's commands for each.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    C,
    Cpp,
    Java,
    Python,
    JavaScript,
    Rust,
    Go,
}

/// Commands are split at spaces, and then `{tool}` becomes the toolchain's program, `{home}` its
/// root, `{source}` the source's file name, `{build}` the build folder, `{mb}` the memory limit
/// and `{class}` Java's main class.
pub(super) struct Recipe {
    pub name: &'static str,
    pub source: &'static str,
    pub compile: &'static str,
    pub run: &'static str,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "java" => Self::Java,
            "py" => Self::Python,
            "js" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            _ => return None,
        })
    }

    pub(super) fn recipe(self) -> Recipe {
        const NATIVE: &str = "{build}/main";
        let (name, source, compile, run) = match self {
            Self::C => (
                "C",
                "main.c",
                "{tool} {source} -o main -O2 -std=gnu11 -DONLINE_JUDGE -DBOJ -w -lm -static",
                NATIVE,
            ),
            Self::Cpp => (
                "C++",
                "main.cpp",
                "{tool} {source} -o main -pipe -O2 -std=gnu++17 -DONLINE_JUDGE -DBOJ -w -lm -static",
                NATIVE,
            ),
            Self::Java => (
                "Java",
                "Main.java",
                "{home}/bin/javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData \
                 -J-Xmx1g -encoding UTF-8 -nowarn -proc:none -cp . -d classes {source}",
                "{tool} -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx{mb}m \
                 -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1 -cp {build}/classes {class}",
            ),
            Self::Python => (
                "Python",
                "main.py",
                "{tool} -W ignore -m py_compile {source}",
                "{tool} -W ignore {build}/{source}",
            ),
            Self::JavaScript => {
                ("JavaScript", "main.js", "{tool} --check {source}", "{tool} {build}/{source}")
            }
            Self::Rust => {
                ("Rust", "main.rs", "{tool} --edition 2021 -O -A warnings -o main {source}", NATIVE)
            }
            Self::Go => ("Go", "main.go", "{tool} build -o main {source}", NATIVE),
        };
        Recipe { name, source, compile, run }
    }
}
