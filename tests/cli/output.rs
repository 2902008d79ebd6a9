use crate::support::*;

#[test]
fn the_extension_chooses_the_format() {
    let workdir = Workdir::with_sample();
    workdir.run("solve sample.in -o out.CSV").exits(0);
    assert_eq!(workdir.read("out.CSV"), "file,id,answer\nsample.in,1,33\n");
    workdir.run("solve sample.in sample.in -o out.json").exits(0);
    let array: serde_json::Value = serde_json::from_str(&workdir.read("out.json")).unwrap();
    assert_eq!(array[1]["answer"], 33);
}

#[test]
fn a_file_never_belies_its_extension() {
    let workdir = Workdir::with_sample();
    for line in [
        "gen -o g.jsonl",
        "gen --dir t.7z",
        "bench -o run.csv",
        "gen --dir t.zip.gz",
        "gen -o g.json.gz",
        "gen --layout judge -o g.csv",
        "solve sample.in -o a.xlsx",
        "solve sample.in -o a.tsv",
        "solve sample.in --format csv -o a.json",
        "solve sample.in --format plain -o a.csv",
        "grade sample.in -o r.jsonl",
        "grade sample.in --format csv -o r.json",
        "explain sample.in -o steps.png",
    ] {
        workdir.run(line).complains(line.rsplit(' ').next().unwrap());
    }
    assert_eq!(workdir.files(""), ["sample.in"]);
    workdir.run("solve sample.in --format csv -o a.txt").exits(0);
}

#[test]
fn a_run_that_solves_no_board_leaves_the_old_file() {
    let workdir = Workdir::new();
    workdir.write("good.csv", "old");
    workdir.write("sheet.xlsx", b"PK\x03\x04\0\0\0\0");
    workdir.write("bad.csv", "id,board\na,1 2 3\n");
    for input in ["sheet.xlsx", "bad.csv"] {
        for flag in ["--keep-columns", "--keep-going"] {
            workdir.run(&format!("solve {input} {flag} -o good.csv")).exits(2);
            assert_eq!(workdir.read("good.csv"), "old");
        }
    }
}

#[test]
fn the_users_own_work_is_replaced_only_by_force() {
    let board = SAMPLE.replace('\n', " ");
    let sheet = format!("id,board,answer\na,{board},33\n");
    let twice = format!("id,before,after\na,{board},{board}\n");
    let files = [
        ("x1.csv", &twice[..]),
        ("x2.csv", &twice),
        ("t/1.in", SAMPLE),
        ("t/1.out", "33\n"),
        ("t/in/2.txt", SAMPLE),
        ("t/out/2.txt", "33\n"),
        ("w1.txt", SAMPLE),
        ("w2.txt", SAMPLE),
        ("w1.csv", &sheet),
        ("w2.csv", &sheet),
        ("a.py", "print(33)"),
        ("run", "echo 33"),
    ];
    for (line, victim, reason) in [
        ("solve t -o t/1.out", "t/1.out", "is a test's answer"),
        ("solve t -o t/out/2.txt", "t/out/2.txt", "is a test's answer"),
        ("solve t/1.in w1.txt -o t/1.out", "t/1.out", "is a test's answer"),
        ("solve w1.txt --route -o t/1.out", "t/1.out", "is a test's answer"),
        ("gen -o t/1.out", "t/1.out", "is a test's answer"),
        ("grade w1.txt -o t/1.out", "t/1.out", "is a test's answer"),
        ("solve -o w1.txt w2.txt", "w1.txt", "holds boards"),
        ("solve --keep-columns -o w1.csv w2.csv", "w1.csv", "holds boards"),
        ("solve --board-column after -o x1.csv x2.csv", "x1.csv", "holds boards"),
        ("solve w1.txt -o a.py", "a.py", "is named as a program"),
        ("gen -o a.py", "a.py", "is named as a program"),
        ("grade t -c 'python3 a.py' -o a.py", "a.py", "a.py is "),
        ("grade t -c 'sh run' -o run", "run", "is also an input"),
        ("grade -o w1.txt t", "w1.txt", "holds boards"),
        ("explain -o w1.txt w2.txt", "w1.txt", "holds boards"),
    ] {
        let workdir = Workdir::new();
        for (name, text) in files {
            workdir.write(name, text);
        }
        let before = workdir.read(victim);
        let said = workdir.run(line).complains(reason).err;
        assert_eq!(workdir.read(victim), before, "{line}");
        if line.starts_with("solve") || line.starts_with("gen") {
            assert!(said.contains("--force"), "{said}");
            workdir.run(&format!("{line} --force")).exits(0);
            assert_ne!(workdir.read(victim), before, "{line}");
        }
    }
}

#[test]
fn a_sheet_that_only_mentions_answers_and_errors_is_not_taken_for_an_earlier_result() {
    let workdir = Workdir::new();
    let sheet = format!("answer,board,note\n33,{:?},an error\n", SAMPLE.replace('\n', " "));
    workdir.write("mine.csv", &sheet);
    workdir.write("other.csv", &sheet);
    workdir.run("solve other.csv --keep-columns -o mine.csv").complains("holds boards");
    assert_eq!(workdir.read("mine.csv"), sheet);
}

#[test]
fn every_command_replaces_its_own_earlier_result() {
    let workdir = Workdir::with_sample();
    workdir.write("sheet.jsonl", format!("{{\"board\": {:?}}}\n", SAMPLE));
    workdir.write("wrong.py", "print(1)");
    let mut lines = vec![
        "gen --count 3 -o boards.txt".to_owned(),
        "gen --count 3 -o boards.csv".into(),
        "solve boards.csv --keep-columns -o joined.csv".into(),
        "solve sheet.jsonl --keep-columns -o joined.jsonl".into(),
        "solve boards.txt boards.csv --route -o answers.txt".into(),
        "solve sample.in -o sample.out".into(),
        "explain sample.in -o steps.txt".into(),
    ];
    if has("python3") {
        let reports = "-o r.txt -o r.csv -o r.json -o r.xml -o r.html -o r.md";
        lines.push(format!("grade sample.in -s wrong.py {reports}"));
        lines.push(format!("grade sample.in -c {} {reports}", right_command()));
        lines.push("explain sample.in -s wrong.py -o steps.txt".into());
    }
    for line in lines {
        for _ in 0..2 {
            let done = workdir.run(&line);
            assert_ne!(done.code, Some(2), "{line}: {}", done.err);
        }
    }
}

#[test]
fn a_file_is_replaced_only_by_a_finished_run() {
    let workdir = Workdir::new();
    workdir.write("out", "old");
    let input = format!("{SAMPLE}\n1 2 3 4\n");
    workdir.feed("solve -o out", &input).exits(2);
    workdir.run("solve mistyped.txt --keep-going -o out").exits(2);
    assert_eq!((workdir.read("out"), workdir.files("")), ("old".into(), vec!["out".into()]));
    workdir.feed("solve -o out --keep-going", &input).exits(2);
    assert_eq!(workdir.read("out"), "33\nerror\n");
}

#[test]
fn an_input_is_never_overwritten() {
    let workdir = Workdir::with_sample();
    std::fs::hard_link(workdir.path("sample.in"), workdir.path("alias")).unwrap();
    for line in [
        "solve sample.in -o alias",
        "solve . -o sample.in --force",
        "solve . --dir . --force",
        "solve sample.in --dir . --force",
        "grade sample.in -o sample.in",
        "explain alias -o alias",
    ] {
        workdir.run(line).complains("is also an input");
    }
    let redirected = workdir
        .command("solve -o alias")
        .stdin(std::fs::File::open(workdir.path("sample.in")).unwrap())
        .spawn();
    finish(redirected.unwrap()).complains("is also an input");
    assert_eq!(workdir.read("sample.in"), SAMPLE);
}

#[test]
fn every_name_of_a_file_gets_the_output_of_a_finished_run() {
    let workdir = Workdir::with_sample();
    workdir.write("out", "a longer text");
    std::fs::hard_link(workdir.path("out"), workdir.path("alias")).unwrap();
    workdir.feed("solve -o out", &format!("{SAMPLE}\n1 2 3 4\n")).exits(2);
    assert_eq!(workdir.read("alias"), "a longer text");
    workdir.run("solve sample.in -o out").exits(0);
    assert_eq!((workdir.read("alias"), workdir.files("").len()), ("33\n".into(), 3));
}

#[test]
fn a_closed_pipe_ends_quietly_but_never_passes_a_failed_check() {
    let workdir = Workdir::with_sample();
    workdir.write("sample.out", "34");
    for (line, code) in
        [("gen --seed 1 --count 1000000000000", 0), ("solve sample.in", 0), ("grade sample.in", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = finish(workdir.command(&format!("{line} -q")).stdout(writer).spawn().unwrap());
        assert_eq!(done.exits(code).err, "");
    }
}

#[cfg(target_os = "linux")]
mod unix {
    use std::fs::{self, Permissions};
    use std::io::Write;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    #[test]
    fn an_interrupted_run_leaves_the_old_file_even_if_its_input_ends_at_once() {
        let workdir = Workdir::new();
        workdir.write("out", "old");
        let mut child = workdir.start("solve -o out");
        child.stdin.as_mut().unwrap().write_all(SAMPLE.as_bytes()).unwrap();
        eventually(|| workdir.files("").len() == 2);
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(finish(child).code, None);
        assert_eq!((workdir.read("out"), workdir.files("").len()), ("old".into(), 1));
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let workdir = Workdir::with_sample();
        workdir.run("solve sample.in -o /dev/full").complains("cannot write");
        workdir.write("out", "old");
        let script = "ulimit -f 8; exec \"$0\" gen --seed 1 --count 9999 -o out";
        let limited = Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_teenshark")])
            .current_dir(workdir.path(""))
            .output();
        assert_eq!(limited.unwrap().status.code(), Some(2));
        assert_eq!((workdir.read("out"), workdir.files("").len()), ("old".into(), 2));
    }

    #[test]
    fn devices_pipes_and_links_are_written_through() {
        let workdir = Workdir::with_sample();
        workdir.run("solve sample.in -o /dev/null").exits(0);
        assert!(Command::new("mkfifo").arg(workdir.path("pipe")).status().unwrap().success());
        let child = workdir.start("solve sample.in -o pipe");
        assert_eq!(workdir.read("pipe"), "33\n");
        finish(child).exits(0);
        workdir.write("target", "old");
        symlink("target", workdir.path("link")).unwrap();
        workdir.run("solve sample.in -o link").exits(0);
        assert_eq!(workdir.read("target"), "33\n");
    }

    #[test]
    fn a_dangling_link_stays_a_link_or_is_refused() {
        let workdir = Workdir::with_sample();
        fs::create_dir(workdir.path("links")).unwrap();
        let links = [("links/a", "b"), ("links/b", "../new"), ("lost", "no/x"), ("loop", "loop")];
        links.iter().for_each(|(link, to)| symlink(to, workdir.path(link)).unwrap());
        workdir.run("solve sample.in -o links/a").exits(0);
        assert_eq!(workdir.read("new"), "33\n");
        // The input is bad too, and is never reached.
        workdir.write("bad.in", "1 2 3");
        workdir.run("solve bad.in -o lost").complains("lost: cannot write");
        workdir.run("solve bad.in -o loop").complains("loop: cannot write");
        assert!(links.iter().all(|(link, _)| workdir.path(link).is_symlink()));
    }

    /// Runs a script, in which `$0` is the binary, under a command that changes its conditions.
    fn under(workdir: &Workdir, wrapper: &str, script: &str) -> Option<i32> {
        let mut command = Command::new("env");
        command.args(wrapper.split(' ')).args([
            "sh",
            "-c",
            script,
            env!("CARGO_BIN_EXE_teenshark"),
        ]);
        command.current_dir(workdir.path("")).status().unwrap().code()
    }

    #[test]
    fn on_a_full_disk_no_test_file_is_left_in_part() {
        let workdir = Workdir::new();
        workdir.write("old/1.in", SAMPLE);
        let full = |line: &str| {
            let script = format!("ulimit -f 0; exec \"$0\" {line} > /dev/null 2>&1");
            under(&workdir, "--", &script)
        };
        for line in [
            "gen --count 3 --dir new",
            "gen --count 3 --dir new.zip",
            "gen --count 3 --dir old --force",
            "solve old --dir new",
            "grade old --write-answers",
            "stress -c true --save new",
        ] {
            assert_eq!(full(line), Some(2), "{line}");
            assert_eq!(workdir.files(""), ["new", "old"]);
            assert!(workdir.files("new").is_empty());
            assert_eq!(workdir.files("old"), ["1.in"]);
            assert_eq!(workdir.read("old/1.in"), SAMPLE);
        }
    }

    #[test]
    fn a_link_among_the_tests_is_never_written_through() {
        let workdir = Workdir::new();
        workdir.write("victim", "");
        fs::create_dir(workdir.path("t")).unwrap();
        symlink("../victim", workdir.path("t/1.in")).unwrap();
        symlink("../absent", workdir.path("t/1.out")).unwrap();
        workdir.run("gen --dir t").complains("--force");
        workdir.run("gen --dir t --force").exits(0);
        workdir.run("grade t --strict").exits(0);
        assert_eq!(workdir.files(""), ["t", "victim"]);
        assert_eq!(workdir.read("victim"), "");
    }

    #[test]
    fn a_mounted_file_is_written_in_place() {
        let workdir = Workdir::with_sample();
        workdir.write("real", "a longer text");
        workdir.write("out", "beneath");
        let mount = "mount --bind real out";
        if can_test(under(&workdir, "unshare -rm", mount) == Some(0), "no private mounts") {
            let script = format!("{mount} && \"$0\" solve -q sample.in -o out");
            assert_eq!(under(&workdir, "unshare -rm", &script), Some(0));
            assert_eq!([workdir.read("real"), workdir.read("out")], ["33\n", "beneath"]);
            assert_eq!(workdir.files("").len(), 3);
        }
    }

    #[test]
    fn another_users_file_stays_theirs_or_is_refused() {
        const OTHER: u32 = 12345;
        // Root without its privileges is held to a file's permissions, as any user is.
        const ORDINARY: &str = "setpriv --bounding-set=-all --inh-caps=-all";
        let workdir = Workdir::with_sample();
        let give = |name: &str, mode| {
            fs::set_permissions(workdir.path(name), Permissions::from_mode(mode)).unwrap();
            chown(workdir.path(name), Some(OTHER), Some(OTHER)).is_ok()
        };
        let files = [("open", 0o666, 0), ("theirs/open", 0o666, 0), ("closed", 0o644, 2)];
        files.iter().for_each(|(name, ..)| workdir.write(name, "old"));
        let is_set_up = files.iter().all(|&(name, mode, _)| give(name, mode))
            && give("theirs", 0o755)
            && under(&workdir, ORDINARY, "true") == Some(0);
        if !can_test(is_set_up, "only root can give a file away") {
            return;
        }
        for (name, mode, code) in files {
            let script = format!("\"$0\" solve -q sample.in -o {name} 2> /dev/null");
            assert_eq!(under(&workdir, ORDINARY, &script), Some(code), "{name}");
            assert_eq!(workdir.read(name), if code == 0 { "33\n" } else { "old" });
            let kept = fs::metadata(workdir.path(name)).unwrap();
            assert_eq!((kept.uid(), kept.gid(), kept.mode() & 0o777), (OTHER, OTHER, mode));
        }
    }
}
