use crate::support::*;

/// An earlier output of `solve`, longer than the sample's.
const OLD: &str = "43\n76\n39\n";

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
    workdir.write("good.csv", "file,id,answer\n");
    workdir.write("sheet.xlsx", b"PK\x03\x04\0\0\0\0");
    workdir.write("bad.csv", "id,board\na,1 2 3\n");
    for input in ["sheet.xlsx", "bad.csv"] {
        for flag in ["--keep-columns", "--keep-going"] {
            workdir.run(&format!("solve {input} {flag} -o good.csv")).exits(2);
            assert_eq!(workdir.read("good.csv"), "file,id,answer\n");
        }
    }
}

/// Refused with the file left as it was, and then done with `--force`.
#[track_caller]
fn needs_force(workdir: &Workdir, line: &str, victim: &str, reason: &str) {
    let before = std::fs::read(workdir.path(victim)).unwrap();
    let refused = workdir.run(line);
    assert!(
        refused.err.contains(reason) && refused.err.contains("--force"),
        "{line}: {}",
        refused.err
    );
    refused.exits(2);
    assert_eq!(std::fs::read(workdir.path(victim)).unwrap(), before, "{line}");
    workdir.run(&format!("{line} --force")).exits(0);
    assert_ne!(std::fs::read(workdir.path(victim)).unwrap(), before, "{line}");
}

#[test]
fn a_file_that_the_command_did_not_write_is_replaced_only_by_force() {
    let board = SAMPLE.replace('\n', " ");
    let sheet = format!("id,board,answer\na,{board},33\n");
    let with_notes = format!("answer,board,error,note\n33,{board},,\n");
    let headless = format!("a,{}\n", board.replace(' ', ","));
    let summary = "1 test: 1 right, 0 wrong, 0 missing, 0 invalid\n";
    let workdir = Workdir::new();
    workdir.write("sheet.csv", &sheet);
    for (command, victim, text) in [
        ("grade", "README.md", "# Our study group\n"),
        ("grade", "week.md", &format!("## {summary}\nAsk Kim about test 3.\n")),
        ("grade", "index.html", "<!doctype html>\n<title>Teenage Shark: my notes</title>\n"),
        ("grade", "pom.xml", "<?xml version=\"1.0\"?>\n<project/>\n"),
        ("grade", "marks.csv", "name,problem,stated,answer,message,mark\n"),
        ("grade", "notes.json", "{\"todo\": \"faulty_tests\"}\n"),
        ("grade", "notes.txt", &format!("Last week:\n{summary}")),
        ("grade", "boards.txt", SAMPLE),
        ("grade", "answers.txt", "33\n"),
        ("solve", "package.json", "{\"name\": \"shark\"}\n"),
        ("solve", "a.py", "print(33)\n"),
        ("solve", "boards.txt", SAMPLE),
        ("solve", "years.txt", "2024\n2025\n"),
        ("solve", "checked.txt", "33\n43 by hand\n"),
        ("solve", "noted.csv", "file,id,answer,note\nw.csv,1,33,hard\n"),
        ("solve", "noted.jsonl", "{\"file\":\"w\",\"id\":\"1\",\"answer\":33,\"note\":1}\n"),
        ("solve", "broken.txt.gz", "not gzip"),
        ("solve --keep-columns", "mine.csv", &sheet),
        ("solve --keep-columns", "mine.csv", &with_notes),
        ("solve --keep-columns", "mine.csv", &headless),
        ("gen", "notes.txt", "Thursday, room 4\n"),
        ("gen", "cases.txt", &format!("{SAMPLE}the first sample\n")),
        ("gen", "mine.csv", &sheet),
        ("gen", "1.out", "33\n"),
        ("explain", "index.html", "<!doctype html>\n<title>Mine</title>\n"),
        ("explain", "mail.txt", "RE: the shark\n"),
        ("bench --duration 0.001 -j1", "package.json", "{\"cpu\": [\"x64\"]}\n"),
    ] {
        workdir.write(victim, text);
        let input = if command == "gen" { "" } else { "sheet.csv" };
        let line = format!("{command} {input} -o {victim}");
        needs_force(&workdir, &line, victim, "is not what this command writes");
    }
}

#[test]
fn a_tests_answer_is_replaced_only_by_that_tests() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 -o other.txt").exits(0);
    workdir.write("t/1.in", SAMPLE);
    workdir.write("t/in/2.txt", SAMPLE);
    for (inputs, answer) in [
        ("t", "t/1.out"),
        ("t", "t/out/2.txt"),
        ("t/1.in other.txt", "t/1.out"),
        ("other.txt", "t/1.out"),
        ("other.txt", "t/out/2.txt"),
    ] {
        workdir.write("t/1.out", "33\n");
        workdir.write("t/out/2.txt", "33\n");
        let line = format!("solve {inputs} -o {answer}");
        needs_force(&workdir, &line, answer, "is the answer of");
        workdir.run(&line).exits(0);
    }
    workdir.write("t/1.out", "34");
    workdir.feed("solve -o t/1.out", &workdir.read("other.txt")).complains("is the answer of");
    workdir.feed("solve -o t/1.out", SAMPLE).exits(0);
    assert_eq!(workdir.read("t/1.out"), "33\n");
    workdir.run("solve t/in/2.txt -o t/out/2.txt").exits(0);
    assert_eq!(workdir.read("t/out/2.txt"), "33\n");
}

#[cfg(unix)]
#[test]
fn a_saved_counterexample_that_was_edited_is_replaced_only_by_force() {
    let workdir = Workdir::new();
    let line = "stress -c true --seed 1 --save t";
    workdir.run(line).exits(1);
    let answer = format!("t/{}", workdir.files("t")[1]);
    let right = workdir.read(&answer);
    workdir.write(&answer, "mine");
    workdir.run(line).complains("--force");
    workdir.run(&format!("{line} --force")).exits(1);
    assert_eq!(workdir.read(&answer), right);
}

#[test]
fn force_never_replaces_a_program_that_is_run() {
    let workdir = Workdir::with_sample();
    workdir.write("run", "echo 33");
    workdir.run("grade sample.in -c 'sh run' -o run --force").complains("is also an input");
}

#[test]
fn every_command_replaces_its_own_earlier_output() {
    let workdir = Workdir::with_sample();
    let numbers = Vec::from_iter(SAMPLE.split_whitespace()).join(",");
    workdir.write("sheet.jsonl", format!("{{\"board\": [{numbers}], \"answer\": 1}}\n\n[1]\n"));
    workdir.write("headless.csv", format!("{numbers}\n"));
    workdir.write("bad-first.csv", format!("1{numbers}\n{numbers}\n"));
    workdir.write("sheet.tsv", format!("answer\tboard\r\n1\t{numbers}\r\n"));
    workdir.write("bad.txt", "1 2 3\n");
    workdir.write("wrong.txt", format!("{SAMPLE}=> 34\n"));
    let reports = "-o r.txt -o r.csv -o r.json -o r.xml -o r.html -o r.md";
    let mut lines = Vec::from(
        [
            "gen --seed 1 --count 3 --answers -o boards.txt",
            "gen --seed 1 --count 3 --answers -o boards.csv",
            // Past what is read of it, and cut there in the middle of a board.
            "gen --seed 1 --count 16000 --layout judge -o many.txt.gz",
            "gen --seed 1 --count 16000 --layout judge --answers -o many.txt.gz",
            "solve many.txt.gz --route -o many.json",
            "solve boards.csv --keep-columns --bom --route -o joined.csv",
            "solve headless.csv --keep-columns --route -o joined.csv",
            "solve bad-first.csv --keep-columns -o joined.csv",
            "solve sheet.tsv --keep-columns -o joined.tsv",
            "solve sheet.jsonl --keep-columns -o joined.jsonl",
            "solve sheet.jsonl --keep-columns --route -o joined.json",
            "solve boards.txt bad.txt --keep-going --route -o answers.txt",
            "solve boards.txt bad.txt --keep-going --bom -o answers.csv",
            "solve boards.txt bad.txt --keep-going --route -o answers.jsonl",
            "solve sample.in -o sample.out",
            "explain sample.in -o steps.txt",
            "explain sample.in --tree -o steps.txt",
            "explain sample.in --mistake clockwise -o steps.txt",
            "explain sample.in -o steps.html",
            "grade wrong.txt --format github -o github.txt",
            "grade sample.in --strength -o r.txt -o r.md",
            "bench sample.in -j1 --duration 0.001 -o run.json",
        ]
        .map(String::from),
    );
    lines.push(format!("grade sample.in {reports}"));
    lines.push(format!("grade wrong.txt {reports}"));
    lines.push(format!("grade sample.in -c {} {reports}", right_command()));
    if has("python3") {
        workdir.write("wrong.py", "print(1)");
        workdir.write("silent.py", "pass");
        workdir.write("broken.py", "print(");
        lines.push(format!("grade sample.in -s silent.py {reports}"));
        lines.extend(
            ["wrong", "silent", "broken"]
                .map(|name| format!("explain sample.in -s {name}.py -o steps.txt")),
        );
    }
    for line in lines {
        let first = workdir.run(&line);
        let second = workdir.run(&line);
        assert!(!(first.err + &second.err).contains("--force"), "{line}: {}", second.err);
        assert!(workdir.path(line.rsplit(' ').next().unwrap()).exists(), "{line}: {}", second.err);
    }
}

#[test]
fn an_empty_file_and_the_output_of_an_earlier_release_are_replaced() {
    let workdir = Workdir::with_sample();
    workdir.write("sample.out", "33\n");
    for (command, stored) in [
        ("solve sample.in", "answers.txt answers.csv answers.jsonl"),
        ("gen", "lines.txt lines.txt.gz judge.txt boards.csv"),
        ("grade sample.in", "report.json"),
        ("bench sample.in -j1 --duration 0.001", "bench.json"),
    ] {
        for name in stored.split(' ') {
            workdir.copy(&format!("tests/fixtures/released/{name}"), name);
            workdir.run(&format!("{command} -o {name}")).exits(0);
        }
    }
    // Of the pages, only the two ends are kept.
    for entry in project("tests/fixtures/earlier-output").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        workdir.copy(&format!("tests/fixtures/earlier-output/{name}"), &name);
        let command = name.split('.').next().unwrap().replace("bench", "bench --duration 0.001");
        workdir.run(&format!("{command} sample.in -j1 -o {name}")).exits(0);
    }
    let utf16 = Vec::from_iter("\u{feff}33\r\n43\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [&b""[..], b"\r\n", b"33\r\n", b"\xef\xbb\xbf33", &utf16] {
        workdir.write("saved.txt", saved);
        workdir.run("solve sample.in -o saved.txt").exits(0);
    }
}

#[test]
fn a_file_is_replaced_only_by_a_finished_run() {
    let workdir = Workdir::new();
    workdir.write("out", OLD);
    let input = format!("{SAMPLE}\n1 2 3 4\n");
    workdir.feed("solve -o out", &input).exits(2);
    workdir.run("solve mistyped.txt --keep-going -o out").exits(2);
    assert_eq!((workdir.read("out"), workdir.files("")), (OLD.into(), vec!["out".into()]));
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
    workdir.write("out", OLD);
    std::fs::hard_link(workdir.path("out"), workdir.path("alias")).unwrap();
    workdir.feed("solve -o out", &format!("{SAMPLE}\n1 2 3 4\n")).exits(2);
    assert_eq!(workdir.read("alias"), OLD);
    workdir.run("solve sample.in -o out").exits(0);
    assert_eq!((workdir.read("alias"), workdir.files("").len()), ("33\n".into(), 3));
    workdir.run("solve sample.in --route -o out").exits(0);
    assert_eq!(workdir.read("alias"), workdir.run("solve sample.in --route").out);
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
        workdir.write("out", OLD);
        let mut child = workdir.start("solve -o out");
        child.stdin.as_mut().unwrap().write_all(SAMPLE.as_bytes()).unwrap();
        eventually(|| workdir.files("").len() == 2);
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(finish(child).code, None);
        assert_eq!((workdir.read("out"), workdir.files("").len()), (OLD.into(), 1));
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let workdir = Workdir::with_sample();
        workdir.run("solve sample.in -o /dev/full").complains("cannot write");
        workdir.write("out", SAMPLE);
        let script = "ulimit -f 8; exec \"$0\" gen --seed 1 --count 9999 -o out";
        let limited = Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_teenshark")])
            .current_dir(workdir.path(""))
            .output();
        assert_eq!(limited.unwrap().status.code(), Some(2));
        assert_eq!((workdir.read("out"), workdir.files("").len()), (SAMPLE.into(), 2));
    }

    #[test]
    fn devices_pipes_and_links_are_written_through() {
        let workdir = Workdir::with_sample();
        workdir.run("solve sample.in -o /dev/null").exits(0);
        assert!(Command::new("mkfifo").arg(workdir.path("pipe")).status().unwrap().success());
        let child = workdir.start("solve sample.in -o pipe");
        assert_eq!(workdir.read("pipe"), "33\n");
        finish(child).exits(0);
        workdir.write("target", OLD);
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
            assert_eq!(workdir.files("new"), [""; 0]);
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
        workdir.write("real", OLD);
        workdir.write("out", "1\n");
        let mount = "mount --bind real out";
        if can_test(under(&workdir, "unshare -rm", mount) == Some(0), "no private mounts") {
            let script = format!("{mount} && \"$0\" solve -q sample.in -o out");
            assert_eq!(under(&workdir, "unshare -rm", &script), Some(0));
            assert_eq!([workdir.read("real"), workdir.read("out")], ["33\n", "1\n"]);
            assert_eq!(workdir.files("").len(), 3);
        }
    }

    #[test]
    fn a_disk_with_room_for_the_draft_alone_leaves_a_hard_linked_file_as_it_was() {
        let workdir = Workdir::with_sample();
        fs::create_dir(workdir.path("disk")).unwrap();
        let mount = "mount -t tmpfs -o size=1m none disk";
        if can_test(under(&workdir, "unshare -rm", mount) == Some(0), "no private mounts") {
            let script = format!(
                "{mount} && cp sample.in disk/boards && ln disk/boards disk/alias || exit 9
                 \"$0\" gen --seed 1 --count 10000 -o disk/boards 2> said; code=$?
                 cp disk/alias left; ls -A disk > listed; exit $code"
            );
            assert_eq!(under(&workdir, "unshare -rm", &script), Some(2));
            assert!(workdir.read("said").contains("No space left"));
            assert_eq!([workdir.read("left"), workdir.read("listed")], [SAMPLE, "alias\nboards\n"]);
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
        files.iter().for_each(|(name, ..)| workdir.write(name, OLD));
        let is_set_up = files.iter().all(|&(name, mode, _)| give(name, mode))
            && give("theirs", 0o755)
            && under(&workdir, ORDINARY, "true") == Some(0);
        if !can_test(is_set_up, "only root can give a file away") {
            return;
        }
        for (name, mode, code) in files {
            let script = format!("\"$0\" solve -q sample.in -o {name} 2> /dev/null");
            assert_eq!(under(&workdir, ORDINARY, &script), Some(code), "{name}");
            assert_eq!(workdir.read(name), if code == 0 { "33\n" } else { OLD });
            let kept = fs::metadata(workdir.path(name)).unwrap();
            assert_eq!((kept.uid(), kept.gid(), kept.mode() & 0o777), (OTHER, OTHER, mode));
        }
    }
}

#[cfg(unix)]
#[test]
fn force_never_replaces_a_zip_that_is_read_or_a_recipes_tool() {
    let workdir = Workdir::with_sample();
    workdir.run("gen --seed 1 --count 2 --dir t.zip").exits(0);
    std::os::unix::fs::symlink("t.zip", workdir.path("out.txt")).unwrap();
    workdir.run("solve t.zip -o out.txt --force").complains("is also an input");
    workdir.script("run", "echo 33");
    workdir.write("a.sh", "");
    for command in ["grade", "explain"] {
        let line =
            format!("{command} sample.in --recipe 'sh=./run {{source}}' -s a.sh -o run --force");
        workdir.run(&line).complains("is also an input");
    }
}

#[test]
fn a_note_that_was_added_to_our_own_output_is_replaced_only_by_force() {
    let workdir = Workdir::with_sample();
    workdir.write("sample.out", "33\n");
    workdir.write("sheet.csv", format!("id,board\na,{}\n", SAMPLE.replace('\n', " ")));
    workdir.run("gen --seed 1 --count 60000 -o many.txt").exits(0);
    let program = format!("grade sample.in -c {}", right_command());
    for (command, names) in [
        ("solve sample.in", "a.txt a.csv a.json a.jsonl"),
        ("solve many.txt", "long.csv"),
        ("solve sheet.csv --keep-columns", "kept.csv"),
        ("gen --seed 1 --count 20000", "long.txt"),
        ("grade sample.in", "r.txt r.csv r.json r.xml r.html r.md"),
        (&program, "p.txt p.csv p.md"),
        ("explain sample.in", "steps.txt steps.html"),
    ] {
        for name in names.split(' ') {
            let line = format!("{command} -o {name}");
            workdir.run(&line).exits(0);
            workdir.write(name, workdir.read(name) + "Ask about test 3, on Thursday\n");
            needs_force(&workdir, &line, name, "is not what this command writes");
        }
    }
}

#[test]
fn a_note_between_the_sections_of_a_markdown_report_is_replaced_only_by_force() {
    let workdir = Workdir::with_sample();
    let line = format!("grade sample.in -c {} -o week.md", right_command());
    workdir.run(&line).exits(0);
    workdir.write("week.md", workdir.read("week.md").replace("\n### ", "\nAsk Kim.\n\n### "));
    needs_force(&workdir, &line, "week.md", "is not what this command writes");
}

#[test]
fn a_note_deep_inside_a_long_output_is_replaced_only_by_force() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 60000 -o many.csv").exits(0);
    for (command, names) in [
        ("solve many.csv", "a.txt a.csv a.json a.jsonl"),
        ("solve many.csv --route --keep-going", "b.txt b.csv"),
        ("solve many.csv --keep-columns", "kept.csv"),
        ("gen --seed 1 --count 20000", "boards.txt boards.csv"),
    ] {
        for name in names.split(' ') {
            let line = format!("{command} -o {name}");
            workdir.run(&line).exits(0);
            let mut text = workdir.read(name);
            let near_end = text[..text.len() - 999].rfind('\n').unwrap();
            text.insert_str(near_end, "\nAsk about test 3");
            workdir.write(name, text);
            needs_force(&workdir, &line, name, "is not what this command writes");
        }
    }
}

#[test]
fn kept_rows_of_every_kind_are_replaced_but_a_note_among_them_is_not() {
    let board = SAMPLE.trim_end();
    let workdir = Workdir::new();
    let rows = format!("a,\"{board}\"\n\u{a0}\n,\n# later\nb,7 6,\"x\ny\"\n5\" c,\"{board}\"\n");
    workdir.write("sheet.csv", format!("id,board\n{rows}id,board\nd,\"{board}\"\n"));
    let line = "solve sheet.csv --keep-columns -o kept.csv";
    workdir.run(&format!("{line} --route")).exits(2);
    assert!(!workdir.run(line).err.contains("--force"));
    let kept = workdir.read("kept.csv");
    for note in [",33,\nAsk Kim\n", ",33, ask Kim\n"] {
        workdir.write("kept.csv", kept.replacen(",33,\n", note, 1));
        workdir.run(line).complains("is not what this command writes");
    }
}
