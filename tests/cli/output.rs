use crate::support::*;

#[test]
fn the_extension_chooses_the_format() {
    let desk = Desk::with_sample();
    desk.run("solve sample.in -o out.CSV").exits(0);
    assert_eq!(desk.read("out.CSV"), "file,id,answer\nsample.in,1,33\n");
}

#[test]
fn a_file_is_replaced_only_by_a_finished_run() {
    let desk = Desk::new();
    desk.write("out", "old");
    let input = format!("{SAMPLE}\n1 2 3 4\n");
    desk.feed("solve -o out", &input).exits(2);
    desk.run("solve mistyped.txt --keep-going -o out").exits(2);
    assert_eq!((desk.read("out"), desk.files("")), ("old".into(), vec!["out".into()]));
    desk.feed("solve -o out --keep-going", &input).exits(2);
    assert_eq!(desk.read("out"), "33\nerror\n");
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = Desk::with_sample();
    std::fs::hard_link(desk.path("sample.in"), desk.path("alias")).unwrap();
    for line in [
        "solve sample.in -o alias",
        "solve . -o sample.in",
        "grade sample.in -o sample.in",
        "explain alias -o alias",
    ] {
        desk.run(line).complains("is also an input");
    }
    let redirected = desk
        .command("solve -o alias")
        .stdin(std::fs::File::open(desk.path("sample.in")).unwrap())
        .spawn();
    finish(redirected.unwrap()).complains("is also an input");
    assert_eq!(desk.read("sample.in"), SAMPLE);
}

#[test]
fn a_closed_pipe_ends_quietly_but_never_passes_a_failed_check() {
    let desk = Desk::with_sample();
    desk.write("sample.out", "34");
    for (line, code) in
        [("gen --seed 1 --count 1000000000000", 0), ("solve sample.in", 0), ("grade sample.in", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = finish(desk.command(&format!("{line} -q")).stdout(writer).spawn().unwrap());
        assert_eq!(done.exits(code).err, "");
    }
}

#[cfg(target_os = "linux")]
mod unix {
    use std::io::Write;
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    #[test]
    fn an_interrupted_run_leaves_the_old_file_even_if_its_input_ends_at_once() {
        let desk = Desk::new();
        desk.write("out", "old");
        let mut child = desk.start("solve -o out");
        child.stdin.as_mut().unwrap().write_all(SAMPLE.as_bytes()).unwrap();
        eventually(|| desk.files("").len() == 2);
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(finish(child).code, None);
        assert_eq!((desk.read("out"), desk.files("").len()), ("old".into(), 1));
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let desk = Desk::with_sample();
        desk.run("solve sample.in -o /dev/full").complains("cannot write");
        desk.write("out", "old");
        let script = "ulimit -f 8; exec \"$0\" gen --seed 1 --count 9999 -o out";
        let limited = Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_teenshark")])
            .current_dir(desk.path(""))
            .output();
        assert_eq!(limited.unwrap().status.code(), Some(2));
        assert_eq!((desk.read("out"), desk.files("").len()), ("old".into(), 2));
    }

    #[test]
    fn devices_pipes_and_links_are_written_through() {
        let desk = Desk::with_sample();
        desk.run("solve sample.in -o /dev/null").exits(0);
        assert!(Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success());
        let child = desk.start("solve sample.in -o pipe");
        assert_eq!(desk.read("pipe"), "33\n");
        finish(child).exits(0);
        desk.write("target", "old");
        std::os::unix::fs::symlink("target", desk.path("link")).unwrap();
        desk.run("solve sample.in -o link").exits(0);
        assert_eq!(desk.read("target"), "33\n");
    }
}
