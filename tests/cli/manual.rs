//! The READMEs, the docs and the help say what the binary does.

use crate::support::*;

fn text(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

/// Runs each `$ teenshark` line of a page's console blocks, and compares what it prints.
fn assert_transcripts_are_real(page: &str) {
    let workdir = Workdir::new();
    for folder in ["data", "data/solutions"] {
        let files = project(folder)
            .read_dir()
            .unwrap()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file());
        files
            .map(|entry| format!("{folder}/{}", entry.file_name().display()))
            .for_each(|path| workdir.copy(&path, &path));
    }
    let page = text(page);
    let blocks = page.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ teenshark ").skip(1)).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
        if !line.contains(" -s ") || (cfg!(unix) && has("python3")) {
            let done = workdir.run(line);
            assert_ne!(done.code, Some(2), "{line}\n{}", done.err);
            assert_eq!(done.out.trim_end(), expected.trim_end(), "{line}");
        }
    }
}

#[test]
fn the_readmes_transcripts_are_real() {
    assert_transcripts_are_real("README.md");
}

#[test]
fn the_korean_readmes_transcripts_are_real() {
    assert_transcripts_are_real("README.ko.md");
}

#[test]
fn the_table_of_mistakes_has_every_id() {
    let refusal = Workdir::new().run("explain --mistake ?").exits(2).err;
    let ids = refusal.split_once("possible values:").unwrap().1.split(']').next().unwrap();
    let page = text("docs/stress.md");
    assert!(ids.split(',').count() >= 22);
    ids.split(',').for_each(|id| assert!(page.contains(&format!("| `{}`", id.trim())), "{id}"));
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
