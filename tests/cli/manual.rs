//! The READMEs, the docs and the help say what the binary does.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::support::*;

fn text(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

/// The words of a transcript, but for what hangs on the machine: any figure of `bench` and its
/// processor, times and sizes, and which board was the slowest.
fn steady_words(command: &str, transcript: &str) -> Vec<String> {
    let is_bench = command.starts_with("bench");
    let mut kept: Vec<String> = Vec::new();
    let mut is_about_slowest = false;
    for line in transcript.lines().skip(usize::from(is_bench)) {
        is_about_slowest = line.contains("lowest board") || (is_about_slowest && !line.is_empty());
        for word in line.split_whitespace() {
            let is_figure = word.contains(|c: char| c.is_ascii_digit() || c == '±');
            if word == "ms" || word == "MB" {
                kept.pop_if(|_| !is_about_slowest);
            }
            if !(is_figure && (is_bench || is_about_slowest)) {
                kept.push(word.to_owned());
            }
        }
    }
    kept
}

fn path_with_teenshark() -> OsString {
    let own = Path::new(env!("CARGO_BIN_EXE_teenshark")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    env::join_paths([own].into_iter().chain(env::split_paths(&others))).unwrap()
}

/// Runs each `$ teenshark` line of a page's console blocks in turn, beside a copy of `data` and
/// `benches`, and compares what it prints. Gives the number of those lines.
fn assert_transcripts_are_real(page: &str) -> usize {
    let workdir = Workdir::new();
    for entry in ["data", "benches"].into_iter().flat_map(|folder| WalkDir::new(project(folder))) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(project("")).unwrap().to_str().unwrap();
            workdir.copy(name, name);
        }
    }
    let page = text(page);
    let blocks = page.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ teenshark ").skip(1)).collect();
    for example in &examples {
        let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
        let tool = if line.contains(".cpp") { "g++" } else { "python3" };
        if line.contains(" -s ") && !(cfg!(target_os = "linux") && has(tool)) {
            continue;
        }
        let done =
            finish(workdir.command(line).env("PATH", path_with_teenshark()).spawn().unwrap());
        assert_ne!(done.code, Some(2), "{line}\n{}", done.err);
        let is_same = steady_words(line, &done.out) == steady_words(line, expected);
        assert!(is_same, "`{line}` now prints:\n{}", done.out);
    }
    examples.len()
}

#[test]
fn the_readmes_transcripts_are_real() {
    assert!(assert_transcripts_are_real("README.md") >= 3);
}

#[test]
fn the_korean_readmes_transcripts_are_real() {
    assert!(assert_transcripts_are_real("README.ko.md") >= 3);
}

#[test]
fn the_manuals_transcripts_are_real() {
    let mut examples = 0;
    for page in project("docs").read_dir().unwrap() {
        let name = page.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".md") {
            examples += assert_transcripts_are_real(&format!("docs/{name}"));
        }
    }
    assert!(examples >= 2);
}

#[test]
fn the_table_of_mistakes_has_every_id() {
    let refusal = Workdir::new().run("explain --mistake ?").exits(2).err;
    let ids = refusal.split_once("possible values:").unwrap().1.split(']').next().unwrap();
    let page = text("docs/stress.md");
    assert!(ids.split(',').count() >= 22);
    ids.split(',').for_each(|id| assert!(page.contains(&format!("| `{}`", id.trim())), "{id}"));
}

/// A unit test of `generate` checks the same table quickly, on fewer boards.
#[test]
#[ignore = "it plays every mistake on a million boards"]
fn the_table_of_mistakes_is_the_one_that_rebuild_prints() {
    let table = Workdir::new().run("rebuild rates").exits(0).out;
    assert!(table.lines().count() > 22 && text("docs/stress.md").contains(&table), "{table}");
}

#[test]
fn every_commands_help_has_examples_and_fits_80_columns() {
    for command in ["", "solve", "gen", "grade", "stress", "explain", "bench", "completions"] {
        let help = Workdir::new().run(&format!("{command} --help")).exits(0).out;
        assert!(
            help.contains("Examples:") && help.lines().all(|line| line.chars().count() <= 80),
            "{help}"
        );
    }
}

#[test]
fn completions_know_the_flags() {
    assert!(Workdir::new().run("completions bash").exits(0).out.contains("--keep-going"));
}

fn workflow() -> String {
    text("docs/class.md")
        .split("```")
        .find_map(|block| block.strip_prefix("yaml\n"))
        .unwrap()
        .into()
}

#[test]
fn the_workflow_passes_actionlint() {
    if has("actionlint") {
        let workdir = Workdir::new();
        workdir.write("shark.yml", workflow());
        let linted = Command::new("actionlint").arg(workdir.path("shark.yml")).output().unwrap();
        assert!(linted.status.success(), "{}", String::from_utf8_lossy(&linted.stdout));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_workflows_last_step_fails_a_wrong_solution_and_passes_any_other_change() {
    if !has("git") || !has("python3") {
        return;
    }
    let workdir = Workdir::new();
    let step = workflow().split_once("run: |\n").unwrap().1.to_owned();
    let pull_request = |change: &str| {
        let git = "git -c user.name=test -c user.email=test -c commit.gpgsign=false";
        let commit = format!("git add -A; {git} commit -q --allow-empty -m change");
        let mut bash = Command::new("bash");
        bash.args(["-ec", &format!("git init -q; {commit}; {change}; {commit}\n{step}")]);
        bash.current_dir(workdir.path("repository")).env("PATH", path_with_teenshark());
        bash.env("RUNNER_TEMP", workdir.path("")).env("GITHUB_STEP_SUMMARY", workdir.path("page"));
        finish(
            bash.stdout(std::process::Stdio::piped())
                .stderr(std::process::Stdio::piped())
                .spawn()
                .unwrap(),
        )
    };
    workdir.write("repository/README.md", "");
    let wrong = pull_request("echo 1 > README.md; echo 'print(' > '청소년 상어.py'").exits(1);
    assert!(wrong.out.starts_with("::error file=청소년 상어.py,line=1,"), "{}", wrong.out);
    assert!(workdir.read("page").contains("청소년 상어.py`: Compile error"));
    pull_request("rm ./*.py; echo 2 > README.md; echo 'print(' > 1000.py").exits(0);
    pull_request("rm 1000.py").exits(0);
}
