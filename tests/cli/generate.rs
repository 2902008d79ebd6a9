use crate::support::*;

#[test]
fn whatever_is_written_is_read_back() {
    let workdir = Workdir::new();
    for kind in ["uniform", "hard", "suite"] {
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
