//! Kotlin, which runs as Java does.

use std::path::PathBuf;

use super::{Build, BuildFailure, Found, Recipe, command, java, path_text};

const COMPILER: &str = "lib/kotlin-compiler.jar";

pub(super) const KOTLIN: Recipe = Recipe {
    name: "Kotlin",
    extensions: &["kt"],
    needs: ("kotlinc", "Kotlin and a JDK"),
    toolchain,
    build,
    command: |build, folder, limits| {
        let mut words = java::runtime(build, limits);
        words.extend(["-jar".into(), path_text(folder.join("main.jar"))]);
        words
    },
    empty_program: Some("fun main(arguments: Array<String>) {}\n"),
    syntax: None,
    warm_driver: None,
    ..java::JAVA
};

fn toolchain() -> Found {
    Ok(java::toolchain()?.zip(home()).map(|(mut java, home)| {
        java.readable.push(home);
        java
    }))
}

/// `kotlinc` is a chain of scripts that need the user's environment, so its jar is run instead.
fn build(build: &mut Build) -> Result<(), BuildFailure> {
    let home = home().unwrap_or_default();
    let mut words = build.tool(&format!("{} -Xmx1g -Djava.io.tmpdir=. -cp", java::QUICK));
    words.extend(command(
        home.join(COMPILER),
        "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -kotlin-home",
    ));
    words.extend(command(home, "-nowarn -no-reflect -include-runtime -d main.jar"));
    words.push(build.file.clone());
    build.compile(words)
}

/// The folder that holds the compiler: as JetBrains, Homebrew and conda lay it out.
fn home() -> Option<PathBuf> {
    let script = dunce::canonicalize(which::which("kotlinc").ok()?).ok()?;
    let prefix = script.ancestors().nth(2)?;
    let places = ["", "libexec", "libexec/kotlin"].map(|part| prefix.join(part));
    places.into_iter().find(|home| home.join(COMPILER).is_file())
}
