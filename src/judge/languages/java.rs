//! Java, whose rules about names submissions meet in every possible way.

use std::path::Path;

use walkdir::WalkDir;

use super::Recipe;
use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::source::Syntax;
use crate::judge::toolchain::{self, Toolchain};
use crate::judge::workshop::{BuildFailure, Workshop, command, text};
use crate::judge::{Judge, JudgeError, Limits};

/// The real judge's.
const STACK_MB: u64 = 512;

/// The options that make a short run start and end soonest.
const QUICK: [&str; 3] = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];

pub(super) struct Java;

impl Recipe for Java {
    fn name(&self) -> &str {
        "Java"
    }

    fn extensions(&self) -> &[&str] {
        &["java"]
    }

    fn needs(&self) -> (&str, &str) {
        ("javac", "a JDK, such as default-jdk")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        let said = toolchain::ask("java", &["-XshowSettings:properties", "-version"])?;
        Ok(said.and_then(|[_, settings]| kit(&settings)))
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        let arguments = format!(
            "-J{} -J-Xmx1g -encoding UTF-8 -nowarn -proc:none -cp . -d classes {}",
            QUICK.join(" -J"),
            workshop.file
        );
        // Java 8 does not make the folder itself.
        std::fs::create_dir_all(workshop.path("classes"))?;
        workshop.compile(judge, command(workshop.toolchain.home.join("bin/javac"), &arguments))?;
        let mains = classes_with_main(&workshop.path("classes"));
        let public = workshop.file.trim_end_matches(".java");
        let rank = |class: &&String| (short(class) != "Main", short(class) != public);
        let Some(entry) = mains.iter().min_by_key(rank) else {
            let said = "no class has a `public static void main(String[])`";
            return Err(BuildFailure::Refused(said.into()));
        };
        workshop.hints.extend(naming_hints(entry, public));
        workshop.entry = entry.clone();
        Ok(())
    }

    fn command(&self, workshop: &Workshop, folder: &Path, limits: Limits) -> Vec<String> {
        // One array must fit in the old generation, which usually gets only two thirds of the heap.
        let arguments = format!(
            "{} -Xmx{}m -XX:NewRatio=7 -Xss{}m -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1 -cp",
            QUICK.join(" "),
            limits.memory_mb,
            limits.stack_mb.min(STACK_MB)
        );
        let mut words = command(&workshop.toolchain.tool, &arguments);
        words.extend([text(folder.join("classes")), workshop.entry.clone()]);
        words
    }

    fn crash(&self, _: Ending, errors: &str, file: &str) -> Option<Crash> {
        let (_, report) = errors.rsplit_once("Exception in thread \"")?.1.split_once("\" ")?;
        // An error in a static initialiser comes wrapped in one that says nothing.
        let report = report.rsplit("\nCaused by: ").next()?;
        let error = report.lines().next()?;
        let missing = between(error, "FileNotFoundException: ", " (")
            .or_else(|| Some(error.split_once("NoSuchFileException: ")?.1));
        let is_memory = error.starts_with("java.lang.OutOfMemoryError: ")
            && ["heap space", "array size", "GC overhead"].iter().any(|kind| error.contains(kind));
        let cause = match missing {
            Some(name) => Cause::MissingFile(name.into()),
            None if is_memory => Cause::OutOfMemory,
            None if error == "java.lang.StackOverflowError" => Cause::StackOverflow,
            None => Cause::Other,
        };
        Some(Crash { error: error.into(), line: line_after(report, &format!("{file}:")), cause })
    }

    fn empty_program(&self) -> Option<&str> {
        Some("class Main { public static void main(String[] arguments) {} }\n")
    }

    /// `javac` wants the name of the public class. One too long for a file is left for it to
    /// complain about.
    fn file_name(&self, text: &str) -> String {
        let class = public_class(&Syntax::LIKE_C.separate(text).0).filter(|name| name.len() < 200);
        format!("{}.java", class.as_deref().unwrap_or("Main"))
    }

    fn memory_mb(&self) -> u64 {
        1040
    }

    fn overflows_slowly(&self) -> bool {
        true
    }
}

fn kit(settings: &str) -> Option<Toolchain> {
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
    // Up to Java 8, the runtime is a folder inside the kit.
    let has_compiler = |kit: &&Path| which::which(kit.join("bin/javac")).is_ok();
    let kit = Path::new(home).ancestors().take(2).find(has_compiler)?;
    let mut toolchain = Toolchain::in_home(kit.to_owned(), "java")?;
    // Distributions move its configuration out to /etc.
    let configuration = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let configuration =
        configuration.filter(|entry| entry.file_name().to_string_lossy().starts_with("java"));
    toolchain.readable.extend(configuration.map(|entry| entry.path()));
    Some(toolchain)
}

/// The public top-level class of a source that has no comments or literals.
fn public_class(code: &str) -> Option<String> {
    let mut depth = 0;
    let top_level = |&c: &char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    };
    let outline: String = code.chars().filter(top_level).collect();
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let words = outline.split(|c| !is_name(c)).filter(|word| !word.is_empty());
    let mut declaration =
        words.skip_while(|&word| word != "public").skip_while(|&word| word != "class");
    declaration.nth(1).map(String::from)
}

/// The full name of each compiled class that has a `main`.
fn classes_with_main(classes: &Path) -> Vec<String> {
    // Entries of a class file's constant pool: a tag, a length and the text.
    const NAME: &[u8] = b"\x01\x00\x04main";
    const SIGNATURE: &[u8] = b"([Ljava/lang/String;)V";
    let has_main = |path: &Path| {
        let holds = |bytes: &[u8], text: &[u8]| memchr::memmem::find(bytes, text).is_some();
        std::fs::read(path).is_ok_and(|bytes| holds(&bytes, NAME) && holds(&bytes, SIGNATURE))
    };
    let files = WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let names = files.filter(|file| has_main(file.path())).filter_map(|file| {
        let path = file.path().strip_prefix(classes).ok()?.with_extension("");
        Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "."))
    });
    names.collect()
}

/// A class's name without its package.
fn short(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

fn naming_hints(entry: &str, public: &str) -> Vec<String> {
    let (mut hints, name) = (Vec::new(), short(entry));
    if name != entry {
        hints.push(
            "Remove the `package` line: the real judge fails a submission that has one.".into(),
        );
    }
    if name != "Main" {
        hints.push(format!("Rename the class `{name}` to `Main`: the real judge runs no other."));
    } else if public != "Main" {
        hints.push(format!(
            "Take `public` off the class `{public}`: on the real judge only `Main` may have it."
        ));
    }
    hints
}
