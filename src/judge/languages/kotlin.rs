//! Kotlin, which runs as Java does.

use std::path::{Path, PathBuf};

use super::Recipe;
use super::java::Java;
use crate::judge::crash::Crash;
use crate::judge::protocol::Ending;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{BuildFailure, Workshop, command, text};
use crate::judge::{Judge, JudgeError, Limits};

const COMPILER: &str = "lib/kotlin-compiler.jar";

pub(super) struct Kotlin;

impl Recipe for Kotlin {
    fn name(&self) -> &str {
        "Kotlin"
    }

    fn extensions(&self) -> &[&str] {
        &["kt"]
    }

    fn needs(&self) -> (&str, &str) {
        ("kotlinc", "Kotlin and a JDK")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        Ok(Java.toolchain()?.zip(home()).map(|(mut java, home)| {
            java.readable.push(home);
            java
        }))
    }

    /// `kotlinc` is a chain of scripts that need the user's environment, so its jar is run instead.
    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        let home = home().unwrap_or_default();
        let mut words = command(
            &workshop.toolchain.tool,
            "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx1g -Djava.io.tmpdir=. -cp",
        );
        words.push(text(home.join(COMPILER)));
        words.extend(command("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-kotlin-home"));
        words.push(text(home));
        words.extend(command(&workshop.file, "-nowarn -no-reflect -include-runtime -d main.jar"));
        workshop.compile(judge, words)
    }

    /// Java's options, with a jar in the place of its classes.
    fn command(&self, workshop: &Workshop, folder: &Path, limits: Limits) -> Vec<String> {
        let options = Java.command(workshop, folder, limits).into_iter();
        let jar = ["-jar".to_owned(), text(folder.join("main.jar"))];
        options.take_while(|word| word != "-cp").chain(jar).collect()
    }

    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        Java.crash(ending, errors, file)
    }

    fn empty_program(&self) -> Option<&str> {
        Some("fun main(arguments: Array<String>) {}\n")
    }

    fn memory_mb(&self) -> u64 {
        Java.memory_mb()
    }

    fn overflows_slowly(&self) -> bool {
        true
    }
}

/// The folder that holds the compiler: as JetBrains, Homebrew and conda lay it out.
fn home() -> Option<PathBuf> {
    let script = which::which("kotlinc").ok()?.canonicalize().ok()?;
    let prefix = script.ancestors().nth(2)?;
    let places = ["", "libexec", "libexec/kotlin"].map(|part| prefix.join(part));
    places.into_iter().find(|home| home.join(COMPILER).is_file())
}
