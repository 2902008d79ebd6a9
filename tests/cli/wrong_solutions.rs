//! Ordinary C++ solutions, each with edits that make it wrong.

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct Wrong {
    name: String,
    base: String,
    mistakes: Vec<String>,
    edits: Vec<(String, String)>,
    #[serde(default)]
    passes_suite: bool,
}

fn load(list: &str) -> Vec<Wrong> {
    serde_json::from_slice(&std::fs::read(project("tests/fixtures/solutions").join(list)).unwrap())
        .unwrap()
}

impl Wrong {
    /// A workdir with this program as `p.cpp`.
    fn workdir(&self) -> Workdir {
        let base =
            std::fs::read_to_string(project("tests/fixtures/solutions").join(&self.base)).unwrap();
        let workdir = Workdir::new();
        workdir.write(
            "p.cpp",
            self.edits.iter().fold(base, |source, (old, new)| {
                assert_eq!(source.matches(old).count(), 1, "{}: {old}", self.name);
                source.replace(old, new)
            }),
        );
        workdir
    }

    #[track_caller]
    fn assert_named(&self, report: &serde_json::Value) {
        // No board tells these two apart.
        let twin = |id: &String| id.replace("shark-leaves-trail", "fish-avoid-empty");
        let set = |ids: &[String]| ids.iter().map(twin).collect::<std::collections::BTreeSet<_>>();
        let named: Vec<String> = serde_json::from_value(report["diagnosis"].clone()).unwrap();
        let mut expected = set(&self.mistakes);
        // Under another wrong rule, the rarest mistake may show on no board that is tried.
        if expected.len() > 1 && !named.iter().any(|id| id == "score-only-at-wall") {
            expected.remove("score-only-at-wall");
        }
        assert_eq!(set(&named), expected, "{}", self.name);
    }

    fn assert_caught_within(&self, boards: u32) {
        let report = self
            .workdir()
            .run(&format!("stress -s p.cpp --seed 1 --count {boards} --format json"))
            .json();
        assert!(report["counterexample"].is_object(), "{} was not caught", self.name);
        self.assert_named(&report);
    }

    fn assert_caught_by_the_suite_and_by_stress(&self) {
        let report = self.workdir().grade("-s p.cpp");
        assert!(
            report["passed"].as_u64().unwrap() + 2 <= report["total"].as_u64().unwrap(),
            "{}",
            self.name
        );
        self.assert_named(&report);
        self.assert_caught_within(100);
    }
}

#[test]
fn the_right_solutions_pass_the_suite() {
    if has("g++") {
        let done = finish(
            Workdir::new()
                .command("grade --exclude '*.json' -s")
                .arg(project("tests/fixtures/solutions"))
                .spawn()
                .unwrap(),
        );
        assert!(done.exits(0).err.contains("3 of 3"));
    }
}

#[test]
fn a_common_a_rare_and_a_corrupting_mistake_are_caught_and_named() {
    if has("g++") {
        let names = ["clockwise-scan", "score-only-at-wall-copy", "swim-not-undone-undo"];
        let chosen: Vec<_> =
            load("listed.json").into_iter().filter(|wrong| names.contains(&&*wrong.name)).collect();
        assert_eq!(chosen.len(), names.len());
        chosen.iter().for_each(Wrong::assert_caught_by_the_suite_and_by_stress);
    }
}

#[test]
#[ignore = "compiles every wrong solution, which takes minutes"]
fn every_listed_mistake_is_caught_by_the_suite_and_within_100_boards_and_named() {
    load("listed.json").par_iter().for_each(Wrong::assert_caught_by_the_suite_and_by_stress);
}

#[test]
#[ignore = "compiles every wrong solution, which takes minutes"]
fn rare_unlisted_bugs_are_caught_by_the_suite_and_within_1000_boards_with_no_diagnosis() {
    load("rare.json").par_iter().for_each(|wrong| {
        let report = wrong.workdir().grade("-s p.cpp");
        assert!(report["verdict"] == "WA" || wrong.passes_suite, "{}", wrong.name);
        wrong.assert_named(&report);
        wrong.assert_caught_within(1000);
    });
}
