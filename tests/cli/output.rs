use crate::support::*;

#[test]
fn the_extension_chooses_the_format() {
    let workdir = Workdir::with_sample();
    workdir.run("solve sample.in -o out.CSV").exits(0);
    assert_eq!(workdir.read("out.CSV"), "file,id,answer\nsample.in,1,33\n");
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
        "solve . -o sample.in",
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
