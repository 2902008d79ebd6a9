use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// The judge's first sample. Its answer is 33.
pub const SAMPLE: &str =
    "7 6 2 3 15 6 9 8\n3 1 1 8 14 7 10 1\n6 1 13 6 4 3 11 4\n16 1 8 7 5 2 12 2\n";

/// The binary under test. `TEENSHARK` names another, such as a release build for the slow tests.
static BINARY: LazyLock<String> = LazyLock::new(|| {
    std::env::var("TEENSHARK").unwrap_or_else(|_| env!("CARGO_BIN_EXE_teenshark").into())
});

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each test that was cut short, and what it lacked.
static SKIPPED: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// Whether a test can go on. If not, the run's last line says so, and in CI the test fails.
#[expect(unsafe_code, reason = "the harness has no hook for the end of a run")]
pub fn can_test(is_possible: bool, lack: &str) -> bool {
    unsafe extern "C" {
        safe fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
    }
    if !is_possible {
        assert!(std::env::var_os("TEENSHARK_ALL_LANGUAGES").is_none(), "{lack}");
        let mut skipped = SKIPPED.lock().unwrap();
        if skipped.is_empty() {
            atexit(say_what_was_skipped);
        }
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        skipped.push((test, lack.lines().next().unwrap_or_default().to_owned()));
    }
    is_possible
}

extern "C" fn say_what_was_skipped() {
    let (tests, lacks): (BTreeSet<_>, BTreeSet<_>) = SKIPPED.lock().unwrap().drain(..).unzip();
    println!("SKIPPED all or part of {} tests: {}", tests.len(), Vec::from_iter(lacks).join(", "));
}

/// Whether a toolchain is installed.
pub fn has(tool: &str) -> bool {
    can_test(which::which(tool).is_ok(), &format!("no {tool}"))
}

/// Waits for something that another process will do.
pub fn eventually(mut happened: impl FnMut() -> bool) {
    let pause = || std::thread::sleep(Duration::from_millis(10));
    assert!((0..6000).any(|_| happened() || (pause(), false).1), "it never happened");
}

pub struct Done {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Done {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.err.contains(text), "{}", self.err);
        self.exits(2)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}\n{}", self.out, self.err))
    }
}

pub fn finish(child: Child) -> Done {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Done { code: output.status.code(), out, err }
}

/// A temporary folder to run commands in.
pub struct Workdir(TempDir);

impl Workdir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the first sample as `sample.in`.
    pub fn with_sample() -> Self {
        let workdir = Self::new();
        workdir.write("sample.in", SAMPLE);
        workdir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn copy(&self, from: &str, to: &str) {
        self.write(to, fs::read(project(from)).unwrap());
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A Rust submission whose `main` is `body`.
    pub fn program(&self, name: &str, body: &str) {
        let prelude = "use std::{fs, io::*, process::*, thread, time::Duration};";
        self.write(name, format!("{prelude}\nfn main() {{ {body} }}\n"));
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY.as_str());
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Done {
        finish(self.start(line))
    }

    pub fn feed(&self, line: &str, input: &str) -> Done {
        let mut child = self.start(line);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        finish(child)
    }

    /// The JSON report of the one submission that `grade` is given.
    pub fn grade(&self, arguments: &str) -> Value {
        self.run(&format!("grade --format json {arguments}")).json()["submissions"][0].clone()
    }
}

/// `teenshark solve` as a `-c` command: a right solution that needs no compiler.
pub fn right_command() -> String {
    shlex::try_quote(&format!("'{}' solve -q -j1", *BINARY)).unwrap().into_owned()
}

#[track_caller]
pub fn assert_mentions(value: &Value, text: &str) {
    assert!(value.to_string().contains(text), "{value}");
}
