use crate::support::*;

#[test]
fn whatever_is_written_is_read_back() {
    for kind in ["uniform", "hard", "suite"] {
        let workdir = Workdir::new();
        let mut answers = Vec::new();
        for target in ["-o b.txt", "--layout judge -o b.txt", "-o b.csv", "-o b.csv.gz", "--dir b"]
        {
            workdir
                .run(&format!("gen --kind {kind} --seed 2 --count 70 --answers {target}"))
                .exits(0);
            let path = target.rsplit(' ').next().unwrap();
            answers.push(workdir.run(&format!("solve {path}")).exits(0).out);
            assert_eq!(
                workdir.run(&format!("grade {path} --format json")).exits(0).json()["test_counts"]
                    ["right"],
                70
            );
        }
        assert!(answers.iter().all(|each| *each == answers[0]));
    }
}

#[test]
fn skipping_shares_a_run_between_machines() {
    let workdir = Workdir::new();
    for (kind, count) in [("uniform", 9000), ("hard", 150), ("suite", teenshark::suite().len())] {
        let part = |flags: String| {
            workdir.run(&format!("gen --kind {kind} --seed 3 {flags}")).exits(0).out
        };
        let parts =
            part("--count 37 -j1".into()) + &part(format!("--skip 37 --count {} -j3", count - 37));
        assert!(parts == part(format!("--count {count}")), "{kind}");
    }
}

#[test]
fn a_seed_that_was_picked_is_printed() {
    let workdir = Workdir::new();
    let first = workdir.run("gen").exits(0);
    assert_eq!(first.out.len(), 71);
    assert_eq!(workdir.run(&format!("gen --{}", first.err)).out, first.out);
}

#[test]
fn asking_for_more_than_the_suite_has_gets_a_note() {
    let (workdir, all) = (Workdir::new(), teenshark::suite().len());
    let done = workdir.run("gen --kind suite --count 500 -q").exits(0);
    assert_eq!(done.out.lines().count(), all);
    assert!(done.err.contains(&format!("has only {all} boards")), "{}", done.err);
    assert_eq!(workdir.run(&format!("gen --kind suite --count {all}")).exits(0).err, "");
}

#[test]
fn boards_of_the_suite_are_picked_by_number() {
    let workdir = Workdir::new();
    let all = workdir.run("gen --kind suite").exits(0).out;
    let all: Vec<_> = all.lines().collect();
    let picked = workdir.run("gen --kind suite --only 42,3").exits(0).out;
    assert_eq!(picked.lines().collect::<Vec<_>>(), [all[41], all[2]]);
    workdir.run("gen --kind suite --only 0").complains("numbered 1 to");
    workdir.run("gen --only 3").complains("--kind suite");
}

#[test]
fn ranges_that_hold_nothing_are_refused() {
    let workdir = Workdir::new();
    workdir.run("gen --kind suite --skip 500").complains("leaves none");
    workdir.run("gen --skip 18446744073709551615").complains("2^64");
}

#[test]
fn a_folder_of_other_tests_is_refused_and_force_replaces_the_numbered_set() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", SAMPLE);
    workdir.write("t/1.ans", "33\n");
    workdir.write("t/README.md", "mine");
    workdir.run("gen --seed 1 --count 3 --dir t").complains("--force");
    assert_eq!(workdir.files("t"), ["1.ans", "1.in", "README.md"]);
    assert_eq!(workdir.read("t/1.in"), SAMPLE);

    workdir.run("gen --seed 1 --count 3 --dir t --force").exits(0);
    workdir.run("gen --seed 1 --count 3 --dir t").exits(0);
    workdir.run("gen --seed 2 --count 3 --dir t").complains("--force");
    workdir.run("gen --seed 1 --count 2 --dir t").complains("holds other tests, such as 3.");
    workdir.run("gen --seed 1 --count 1 --dir t --force").exits(0);
    assert_eq!(workdir.files("t"), ["1.in", "1.out", "README.md"]);

    // The next piece of a run joins the pieces before it, and an empty file is no loss.
    workdir.write("t/2.out", "");
    workdir.run("gen --seed 1 --skip 1 --count 2 --dir t").exits(0);
    assert!(workdir.run("grade t --strict").exits(0).out.contains("3 right"));

    workdir.write("named/input1.txt", SAMPLE);
    workdir.run("gen --dir named").complains("holds other tests, such as input1.txt");
    workdir.run("gen --kind suite --only 7 --dir named").exits(0);
    workdir.run("gen --count 1000001 --dir many").complains("at most a million");
}

#[test]
fn force_removes_only_numbered_tests() {
    let workdir = Workdir::new();
    let kept = ["19236.out", "2024.answers.txt", "3.in.bak", "9.in.txt", "notes.out", "sample.in"];
    for name in kept.iter().chain(&["03.in", "7.in", "7.ans"]) {
        workdir.write(&format!("t/{name}"), "mine");
    }
    workdir.write("t/8.in/mine", "mine");
    workdir.run("gen --dir t --force").exits(0);
    let mut expected = [&kept[..], &["1.in", "1.out", "8.in"]].concat();
    expected.sort_unstable();
    assert_eq!(workdir.files("t"), expected);
}

#[test]
fn of_two_runs_into_one_place_one_is_refused() {
    let workdir = Workdir::new();
    for place in ["t", "t.zip"] {
        let runs = [1, 2]
            .map(|seed| workdir.start(&format!("gen --seed {seed} --count 500 --dir {place}")));
        let codes = runs.map(|run| finish(run).code.unwrap());
        assert!(codes == [0, 2] || codes == [2, 0], "{place}: {codes:?}");
        let winner = if codes[0] == 0 { 1 } else { 2 };
        workdir.run(&format!("gen --seed {winner} --count 500 --dir {place}")).exits(0);
    }
    assert_eq!((workdir.files("").len(), workdir.files("t").len()), (2, 1000));

    let lock = std::fs::File::create(workdir.path("t/.teenshark-unfinished")).unwrap();
    lock.lock().unwrap();
    workdir.run("gen --dir t --force").complains("another run is writing");
    assert_eq!(workdir.files("t").len(), 1001);
}

#[test]
fn a_set_whose_writing_was_killed_is_an_error_until_it_is_written_again() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 2 --dir t").exits(0);
    let mut killed = workdir.start("gen --seed 2 --count 200000 --dir t --force");
    eventually(|| {
        workdir.path("t/.teenshark-drafts").read_dir().is_ok_and(|drafts| drafts.count() > 2)
    });
    killed.kill().unwrap();
    killed.wait().unwrap();
    workdir.run("gen --seed 3 --count 2 --dir t").complains("--force");
    assert!(!workdir.path("t/.teenshark-drafts").exists());
    // Nor does a run that writes only a part of the set mend it.
    workdir.run("gen --seed 1 --skip 1 --count 1 --dir t").exits(0);
    for line in ["grade t", "grade .", "grade t/1.in", "solve t"] {
        workdir.run(line).complains("killed");
    }
    workdir.run("gen --seed 1 --count 2 --dir t").exits(0);
    assert_eq!(workdir.files("t"), ["1.in", "1.out", "2.in", "2.out"]);
    workdir.run("grade t").exits(0);
}

#[test]
fn answer_files_take_the_extension_that_a_judge_wants() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --dir t").exits(0);
    workdir.run("gen --seed 1 --dir t --answer-extension ans").complains("such as 1.out");
    workdir.run("gen --seed 1 --dir t --answer-extension .ans --force").exits(0);
    assert_eq!(workdir.files("t"), ["1.ans", "1.in"]);
    workdir.run("gen --best 1 --dir t.zip --answer-extension ans").exits(0);
    let zip = zip::ZipArchive::new(std::fs::File::open(workdir.path("t.zip")).unwrap()).unwrap();
    assert!(zip.len() == 2 && zip.index_for_name("1.ans").is_some());
    assert!(workdir.run("grade t t.zip").exits(0).out.contains("2 right"));
    workdir.run("solve t --dir mended --answer-extension sol").exits(0);
    assert_eq!(workdir.files("mended"), ["1.in", "1.sol"]);
    workdir.run("grade mended").exits(0);
    for extension in ["in", "''", "../x.out", "gz", "py"] {
        let line = format!("gen --dir u --answer-extension {extension}");
        workdir.run(&line).complains("such as out, ans or a");
    }
    workdir.run("gen --answer-extension ans").complains("--dir");
}

#[test]
fn a_hidden_file_such_as_a_draft_is_not_taken_for_another_test() {
    let workdir = Workdir::new();
    workdir.write("t/.teenshark-523iN0", SAMPLE);
    workdir.run("gen --dir t").exits(0);
}

#[test]
fn a_zip_of_other_tests_is_refused() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 3 --dir t.zip").exits(0);
    workdir.run("gen --seed 1 --count 3 --dir t.zip").exits(0);
    workdir.run("gen --seed 1 --count 2 --dir t.zip").complains("--force");
    workdir.run("solve t.zip --dir t.zip --force").complains("is also an input");
    workdir.run("gen --seed 1 --count 2 --dir t.zip --force").exits(0);
    assert!(workdir.run("grade t.zip --strict").exits(0).out.contains("2 right"));
}

#[test]
fn the_best_boards_miss_less_than_the_first_and_say_what_they_miss() {
    let workdir = Workdir::new();
    let missed = |flags: &str| {
        let boards = workdir.run(&format!("gen {flags}")).exits(0);
        let strength =
            &workdir.feed("grade - --strength --format json", &boards.out).json()["strength"];
        let ids = strength["missed"].as_array().unwrap().iter().map(|id| id.as_str().unwrap());
        (ids.map(String::from).collect::<Vec<_>>(), boards.err)
    };
    let (by_one, said) = missed("--best 1");
    assert!(!by_one.is_empty() && by_one.iter().all(|id| said.contains(id)), "{said}");
    assert!(by_one.len() < missed("--kind suite --count 1").0.len());

    let said = workdir.run("gen --best 30 --dir t").exits(0).err;
    assert!(said.contains("catch every known bug"), "{said}");
    assert!(workdir.run("grade t --strict").exits(0).out.contains("30 right"));
    assert!(workdir.path("t/30.in").exists());
    workdir.run("gen --best 3 --kind hard").complains("picks from the suite");
}

#[test]
fn solve_writes_any_input_as_clean_numbered_tests() {
    let workdir = Workdir::new();
    workdir.write("t/a.in", format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")));
    workdir.write("t/a.out", "34\r\n");
    workdir.write("t/notes.txt", "by the study group\n");
    workdir.run("gen --seed 1 --count 2 -o t/b.csv").exits(0);
    for place in ["mended", "mended.zip"] {
        workdir.run(&format!("solve t --dir {place}")).exits(0);
        assert!(workdir.run(&format!("grade {place} --strict")).exits(0).out.contains("3 right"));
    }
    assert_eq!([workdir.read("mended/1.in"), workdir.read("mended/1.out")], [SAMPLE, "33\n"]);

    let with_bad = format!("{SAMPLE}\n1 2 3 4\n");
    workdir.feed("solve --dir some", &with_bad).complains("line 6");
    assert!(!workdir.path("some").exists());
    workdir.feed("solve --dir some --keep-going", &with_bad).complains("line 6");
    assert_eq!(workdir.files("some"), ["1.in", "1.out"]);
}
