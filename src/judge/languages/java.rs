//! Java, whose rules about names submissions meet in every possible way.

use std::path::{Path, PathBuf};

use super::java_outline::{JavaOutline, MainMethod};
use super::{
    Build, BuildFailure, Cause, Crash, Ending, Found, Limits, NATIVE, Recipe, Syntax, Toolchain,
    WarmDriver, ask, between, command, line_after, path_text,
};

/// The real judge's.
const STACK_MB: u64 = 512;

/// The options that make a short run start and end soonest.
pub(super) const QUICK: &str = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData";

pub(super) const JAVA: Recipe = Recipe {
    name: "Java",
    extensions: &["java"],
    needs: ("javac", "a JDK, such as default-jdk"),
    toolchain,
    build,
    command: |build, folder, limits| {
        let mut words = runtime(build, limits);
        words.extend(["-cp".into(), path_text(folder.join("classes"))]);
        words.extend(build.variant.driver.iter().map(|file| file.replace(".java", "")));
        words.push(build.entry.clone());
        words
    },
    crash,
    empty_program: Some("class Main { public static void main(String[] arguments) {} }\n"),
    syntax: Some(Syntax::Java),
    memory_mb: 1040,
    overflows_slowly: true,
    warm_driver: Some(WarmDriver {
        file: "TeensharkDriver.java",
        text: include_str!("drivers/TeensharkDriver.java"),
        boards: usize::MAX,
    }),
    ..NATIVE
};

/// The `java` on the `PATH` may be a runtime with no compiler, so it is asked last.
pub(super) fn toolchain() -> Found {
    let javac = ["-J-Dstderr.encoding=UTF-8", "-J-XshowSettings:properties", "-J-version"];
    let java = javac.map(|flag| &flag[2..]);
    let home = PathBuf::from(std::env::var_os("JAVA_HOME").unwrap_or("/".into()));
    for (tool, flags) in
        [("javac".into(), javac), (home.join("bin/javac"), javac), ("java".into(), java)]
    {
        if let Some(kit) = ask(tool, &flags)?.and_then(|[_, settings]| kit(&settings)) {
            return Ok(Some(kit));
        }
    }
    Ok(None)
}

fn kit(settings: &str) -> Option<Toolchain> {
    let setting = |name: &str| settings.lines().find_map(|line| line.trim().strip_prefix(name));
    let home = setting("java.home = ")?;
    // Up to Java 8, the runtime is a folder inside the kit.
    let has_compiler = |kit: &&Path| which::which(kit.join("bin/javac")).is_ok();
    let kit = Path::new(home).ancestors().take(2).find(has_compiler)?;
    let mut toolchain = Toolchain::in_home(kit.to_owned(), "java")?;
    toolchain.version = setting("java.specification.version = ")?.parse().unwrap_or(8);
    // Distributions move its configuration out to /etc.
    let configuration = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let configuration =
        configuration.filter(|entry| entry.file_name().to_string_lossy().starts_with("java"));
    toolchain.readable.extend(configuration.map(|entry| entry.path()));
    Some(toolchain)
}

fn build(build: &mut Build) -> Result<(), BuildFailure> {
    let outline = JavaOutline::of(&build.source.text);
    let public = build.file.trim_end_matches(".java").to_owned();
    let rank = |main: &&MainMethod| (!main.is_classic, main.class != "Main", main.class != public);
    let main = outline.mains.iter().min_by_key(rank);
    if main.is_some_and(|main| !main.is_classic) {
        let hint = "This form of `main` needs Java 25, which a judge may not have: write `public \
                    static void main(String[] args)` in a class `Main`.";
        build.hints.push(hint.into());
    }
    // Java 8 does not make the folder itself.
    std::fs::create_dir_all(build.folder.path().join("classes"))?;
    let arguments = format!(
        "-J{} -J-Xmx1g -encoding UTF-8 -nowarn -proc:none -cp . -d classes {} {}",
        QUICK.replace(' ', " -J"),
        build.file,
        build.variant.driver.as_deref().unwrap_or_default()
    );
    build.compile(command(build.toolchain.home.join("bin/javac"), &arguments))?;
    let Some(main) = main.filter(|main| main.is_classic || build.toolchain.version >= 25) else {
        let said = "no class has a `public static void main(String[])`";
        return Err(BuildFailure::Refused(said.into()));
    };
    build.entry = main.class.clone();
    if let Some(package) = &outline.package {
        build.entry = format!("{package}.{}", main.class);
        let hint = "Remove the `package` line: the real judge fails a submission that has one.";
        build.formalities.push(hint.into());
    }
    if main.class != "Main" {
        let name = &main.class;
        build
            .formalities
            .push(format!("Rename the class `{name}` to `Main`: the real judge runs no other."));
    } else if public != "Main" {
        build.formalities.push(format!(
            "Take `public` off the class `{public}`: on the real judge only `Main` may have it."
        ));
    }
    Ok(())
}

/// `java` and its options.
pub(super) fn runtime(build: &Build, limits: Limits) -> Vec<String> {
    // One array must fit in the old generation, which usually gets only two thirds of the heap.
    build.tool(&format!(
        "{QUICK} -Xmx{}m -XX:NewRatio=7 -Xss{}m -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1",
        limits.memory_mb,
        limits.stack_mb.min(STACK_MB)
    ))
}

fn crash(_: Ending, errors: &str, file: &str) -> Option<Crash> {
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
