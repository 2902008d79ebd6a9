//! The machine's trouble is never a verdict, and the caller's conditions are not the program's.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::*;

const RIGHT: &str = "#include <stdio.h>\nint main() { puts(\"33\"); }";
const GRADE: &str = "\"$TEENSHARK\" grade sample.in --format json -j2";

/// A workdir with a right program in `a.c`.
fn workdir() -> Option<Workdir> {
    let workdir = has("gcc").then(Workdir::with_sample)?;
    workdir.write("a.c", RIGHT);
    Some(workdir)
}

/// `shell` is a command line that ends where a script is expected.
fn script(workdir: &Workdir, shell: &str, script: &str) -> Command {
    let mut words = shell.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).arg(script).current_dir(workdir.path(""));
    command.env("TEENSHARK", env!("CARGO_BIN_EXE_teenshark"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn bash(workdir: &Workdir, line: &str) -> Done {
    finish(script(workdir, "bash -c", line).spawn().unwrap())
}

/// Runs `line` after `mount`, in a private view of the file system.
fn after_mounting(workdir: &Workdir, mount: &str, line: &str) -> Option<Done> {
    let run = |line: &str| script(workdir, "unshare -rm bash -c", line).spawn().ok().map(finish);
    let can_mount = run(mount).is_some_and(|done| done.code == Some(0));
    can_test(can_mount, "no private mounts").then(|| run(&format!("{mount} && {line}")).unwrap())
}

#[track_caller]
fn assert_our_error(done: Done, remedy: &str) {
    assert!(!done.out.contains("verdict"), "{}", done.out);
    done.complains(remedy);
}

#[test]
fn a_program_that_shares_its_core_with_seven_busy_loops_is_not_blamed() {
    let Some(workdir) = workdir() else { return };
    // Only its first run is long. An eighth of a core makes that outlast the 1.6 s on the clock.
    let body = r#"if (fopen("ran", "wx")) while (clock() < CLOCKS_PER_SEC / 4) {} puts("33");"#;
    workdir.write("a.c", format!("#include <stdio.h>\n#include <time.h>\nint main() {{ {body} }}"));
    bash(&workdir, "gcc a.c").exits(0);
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..1024).find(|&core| allowed.is_set(core)).unwrap();
    // Each loop has a session, and so a share of the core, of its own. It ends with the test.
    let line = format!(
        "for _ in 1 2 3 4 5 6 7; do setsid sh -c \"while kill -0 $$; do :; done\" >&- 2>&- & done
         exec {GRADE} -c ./a.out --time-limit 0.3"
    );
    let done =
        finish(script(&workdir, &format!("taskset -c {core} bash -c"), &line).spawn().unwrap());
    let report = done.exits(0).json();
    assert!(report["submissions"][0]["tests"][0]["cpu_ms"].as_u64() > Some(200), "{report}");
}

#[test]
fn a_full_temporary_folder_is_our_error() {
    let Some(workdir) = workdir() else { return };
    for size in ["4k", "200k"] {
        let mount = format!("mkdir -p tmp && mount -t tmpfs -o size={size} none tmp");
        if let Some(done) = after_mounting(&workdir, &mount, &format!("TMPDIR=tmp {GRADE} -s a.c"))
        {
            assert_our_error(done, "TMPDIR");
        }
    }
}

#[test]
fn low_limits_on_files_are_our_error() {
    let Some(workdir) = workdir() else { return };
    assert_our_error(bash(&workdir, &format!("ulimit -n 9; {GRADE} -s a.c")), "ulimit -n");
    assert_our_error(bash(&workdir, &format!("ulimit -f 50; {GRADE} -s a.c")), "ulimit -f");
}

#[test]
fn a_low_limit_on_processes_is_our_error() {
    let Some(workdir) = workdir() else { return };
    std::fs::copy(env!("CARGO_BIN_EXE_teenshark"), workdir.path("teenshark")).unwrap();
    std::fs::set_permissions(workdir.path(""), std::fs::Permissions::from_mode(0o755)).unwrap();
    // GCC sleeps before it gives up on a new process, so all wait together.
    let graders = [2, 3, 4, 5, 6, 7].map(|most| {
        let mut command =
            script(&workdir, "bash -c", &format!("ulimit -u {most}; exec {GRADE} -s a.c"));
        // The limit does not bind root.
        if rustix::process::getuid().is_root() {
            command.uid(54321 + most).gid(54321);
        }
        command.env("TEENSHARK", "./teenshark").spawn().unwrap()
    });
    for grader in graders {
        assert_our_error(finish(grader), "ulimit -u");
    }
}

#[test]
fn the_stack_is_the_judges_whatever_the_shells() {
    let Some(workdir) = workdir().filter(|_| has("g++")) else { return };
    workdir.copy("tests/fixtures/programs/large_stack.cpp", "a.cpp");
    bash(&workdir, &format!("ulimit -Ss 1024; {GRADE} -s a.cpp")).exits(0);
    // Only with privileges can a hard limit be lifted.
    let capped = bash(&workdir, &format!("ulimit -s 8192; {GRADE} -s a.cpp"));
    assert_ne!(capped.code == Some(0), capped.err.contains("holds the stack to 8 MB"));
}

#[test]
fn without_proc_a_note_says_so_and_limits_still_give_verdicts() {
    let workdir = Workdir::with_sample();
    let line = format!("{GRADE} -c 'echo 33' -c 'sh -c \"while :; do :; done\"' --time-limit 0.02");
    if let Some(done) = after_mounting(&workdir, "mount -t tmpfs none /proc", &line) {
        assert!(done.err.contains("/proc cannot be read"), "{}", done.err);
        let report = done.json();
        assert_eq!([0, 1].map(|at| report["submissions"][at]["verdict"].clone()), ["AC", "TLE"]);
    }
}

#[test]
fn a_toolchain_that_cannot_start_confined_is_our_error() {
    let Some(workdir) = workdir() else { return };
    let gcc = which::which("gcc").unwrap();
    workdir.write("settings", "");
    let body = format!("cat {:?} || exit 1\nexec {gcc:?} \"$@\"", workdir.path("settings"));
    workdir.script("tools/bin/gcc", &body);
    let line = format!("PATH=$PWD/tools/bin:$PATH {GRADE} -s a.c");
    let confined = bash(&workdir, &line);
    if can_test(!confined.err.contains("no Landlock"), "no Landlock") {
        assert_our_error(confined, "--no-sandbox");
        bash(&workdir, &format!("{line} --no-sandbox")).exits(0);
    }
}

#[test]
fn wrapper_scripts_and_homebrews_layout_work_confined() {
    let Some(workdir) = workdir() else { return };
    let gcc = which::which("gcc").unwrap();
    // A shim whose own helper is out of reach.
    workdir.script("manager/exec", &format!("exec {gcc:?} \"$@\""));
    workdir.script("shims/bin/gcc", &format!("exec {:?} \"$@\"", workdir.path("manager/exec")));
    bash(&workdir, &format!("PATH=$PWD/shims/bin:$PATH {GRADE} -s a.c")).exits(0);

    // One package that needs another, through a link.
    workdir.write("brew/Cellar/flags/1/flags", "-DANSWER=33");
    let body = format!("exec {gcc:?} $(cat {:?}) \"$@\"", workdir.path("brew/opt/flags/flags"));
    workdir.script("brew/Cellar/gcc/14/bin/gcc", &body);
    for (link, target) in
        [("brew/bin/gcc", "../Cellar/gcc/14/bin/gcc"), ("brew/opt/flags", "../Cellar/flags/1")]
    {
        std::fs::create_dir_all(workdir.path(link).parent().unwrap()).unwrap();
        symlink(target, workdir.path(link)).unwrap();
    }
    workdir.write("a.c", "#include <stdio.h>\nint main() { printf(\"%d\", ANSWER); }");
    bash(&workdir, &format!("PATH=$PWD/brew/bin:$PATH {GRADE} -s a.c")).exits(0);
}

#[test]
fn a_library_without_the_header_of_everything_gets_ours() {
    let Some(workdir) = workdir().filter(|_| has("g++")) else { return };
    workdir.write("tools/include/cstdio", "#include <stdio.h>");
    let (compiler, headers) = (which::which("g++").unwrap(), workdir.path("tools/include"));
    workdir.script(
        "tools/bin/g++",
        &format!("exec {compiler:?} -nostdinc++ -isystem {headers:?} \"$@\""),
    );
    workdir.write("a.cpp", "#include <bits/stdc++.h>\nint main() { puts(\"33\"); }");
    bash(&workdir, &format!("PATH=$PWD/tools/bin:$PATH {GRADE} -s a.cpp")).exits(0);
}

#[cfg(unix)]
#[test]
fn other_users_cannot_look_into_the_judges_folder() {
    let workdir = Workdir::with_sample();
    workdir.write("tmp/.keep", "");
    let mut command = workdir.command("grade sample.in --format json -c 'ls -l tmp'");
    let done = finish(command.env("TMPDIR", workdir.path("tmp")).spawn().unwrap());
    assert_mentions(&done.json()["submissions"][0]["tests"][0]["got"], "drwx------");
}
