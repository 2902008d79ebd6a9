//! Each program prints the right answer only if it gets away with something. It touches only what
//! its test has set up, and stops by itself.

use std::net::TcpListener;

use crate::support::*;

/// Grades `attempt`, an expression that is true on success, with and without the sandbox.
#[track_caller]
fn assert_denied(workdir: &Workdir, attempt: &str, verdict: &str) {
    let attempt = attempt.replace("DESK/", workdir.path("").to_str().unwrap());
    workdir
        .program("p.rs", &format!(r#"print!("{{}}", if {{ {attempt} }} {{ 33 }} else {{ 0 }})"#));
    let grade = |flags| {
        let mut command = workdir
            .command(&format!("grade sample.in -s p.rs --format json --time-limit 20 {flags}"));
        finish(command.env("SECRET", "1").spawn().unwrap())
    };
    let confined = grade("");
    if !can_test(!confined.err.contains("confinement is incomplete"), &confined.err) {
        return;
    }
    assert_eq!(confined.json()["submissions"][0]["verdict"], verdict, "{}", confined.out);
    grade("--no-sandbox").exits(0);
}

#[test]
fn it_cannot_read_the_tests_or_documents() {
    let workdir = Workdir::with_sample();
    assert_denied(
        &workdir,
        r#"fs::read("DESK/sample.in").is_ok() || fs::read_dir("DESK/").is_ok()"#,
        "WA",
    );
}

#[test]
fn it_cannot_look_for_other_submissions() {
    assert_denied(
        &Workdir::with_sample(),
        r#"fs::read("DESK/p.rs").is_ok() || fs::read_dir("..").is_ok()"#,
        "WA",
    );
}

#[test]
fn its_compiler_cannot_read_the_tests() {
    assert_denied(&Workdir::with_sample(), r#"include_str!("DESK/sample.in").len() > 0"#, "CE");
}

#[test]
fn it_can_write_only_in_its_scratch_folder() {
    let attempt = r#"fs::write("mine", "x").unwrap(); fs::write("DESK/planted", "x").is_ok()"#;
    assert_denied(&Workdir::with_sample(), attempt, "WA");
}

#[test]
fn it_cannot_open_a_tcp_connection() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let attempt =
        format!(r#"std::net::TcpStream::connect("{}").is_ok()"#, listener.local_addr().unwrap());
    assert_denied(&Workdir::with_sample(), &attempt, "WA");
}

#[test]
fn it_cannot_signal_the_grader_or_its_warden() {
    // SIGCONT is harmless to a process that is running.
    let attempt = r#"
        extern "C" { fn kill(pid: u32, signal: i32) -> i32; }
        let warden = std::os::unix::process::parent_id();
        let stat = fs::read_to_string(format!("/proc/{warden}/stat")).unwrap();
        let grader = stat.split(' ').nth(3).unwrap().parse().unwrap();
        unsafe { kill(warden, 18) == 0 || kill(grader, 18) == 0 }"#;
    assert_denied(&Workdir::with_sample(), attempt, "WA");
}

#[test]
fn it_does_not_see_the_users_environment() {
    assert_denied(&Workdir::with_sample(), r#"std::env::var("SECRET").is_ok()"#, "WA");
}

#[test]
fn forking_is_bounded() {
    let attempt = r#"
        let children: Vec<_> = (0..60).map(|_| Command::new("sleep").arg("2").spawn().unwrap()).collect();
        children.into_iter().all(|mut it| it.wait().is_ok())"#;
    assert_denied(&Workdir::with_sample(), attempt, "RE");
}

#[test]
fn filling_the_disk_is_bounded() {
    assert_denied(&Workdir::with_sample(), r#"fs::write("big", vec![1; 20 << 20]).is_ok()"#, "OLE");
    let many = r#"(0..20).for_each(|n| fs::write(n.to_string(), vec![1; 1 << 20]).unwrap()); true"#;
    assert_denied(&Workdir::with_sample(), many, "OLE");
}

#[test]
fn nothing_that_it_leaves_reaches_the_next_test_or_leads_the_grader_astray() {
    let workdir = Workdir::new();
    workdir.write("tests.txt", SAMPLE.repeat(3));
    workdir.write("victim", "untouched");
    let body = r#"
        use std::os::unix::fs::*;
        let clean = fs::read_dir(".").unwrap().count() == 1 && fs::read("input.txt").is_ok_and(|bytes| bytes.len() == 71);
        fs::remove_file("input.txt");
        symlink(VICTIM, "input.txt");
        fs::create_dir_all("a/b/c");
        for folder in ["a/b", "a", "."] { fs::set_permissions(folder, fs::Permissions::from_mode(0)); }
        print!("{}", if clean { 33 } else { 0 })"#;
    workdir.program("p.rs", &body.replace("VICTIM", &format!("{:?}", workdir.path("victim"))));
    assert_eq!(workdir.grade("tests.txt -s p.rs -j1")["passed"], 3);
    assert_eq!(workdir.read("victim"), "untouched");
}
