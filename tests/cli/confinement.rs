//! Each denial is tried three ways: confined, confined on the oldest kernel that has Landlock, and
//! unconfined, where it must succeed. A program touches only what its test has set up.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Kernel {
    This,
    /// One that says it has this version of Landlock. 0 is none.
    Older(u8),
}

const WITH_LANDLOCK: [Kernel; 2] = [Kernel::This, Kernel::Older(1)];

fn run_on(kernel: Kernel, workdir: &Workdir, line: &str) -> Done {
    let mut command = workdir.command(line);
    if let Kernel::Older(version) = kernel {
        let launcher = workdir.path("older_kernel");
        if !launcher.exists() {
            let source = project("tests/fixtures/confinement/older_kernel.c");
            let built = Command::new("cc").arg(source).arg("-o").arg(&launcher).status();
            assert!(built.unwrap().success());
        }
        let mut older = Command::new(launcher);
        older.arg(version.to_string()).arg(command.get_program()).args(command.get_args());
        older.current_dir(workdir.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        command = older;
    }
    finish(command.env("SECRET", "1").spawn().unwrap())
}

/// Only a machine with no Landlock at all, or no Python, skips these tests.
fn can_confine() -> bool {
    static SAID: LazyLock<String> = LazyLock::new(|| {
        let workdir = Workdir::with_sample();
        workdir.write("p.sh", "echo 33");
        workdir.run("grade sample.in -s p.sh --recipe 'sh=sh {source}'").err
    });
    has("python3") && can_test(!SAID.contains("no Landlock"), &SAID)
}

/// A flag that runs Python sources without a version manager's shim, a check of their syntax or
/// the installed packages. Those take far longer than a short program.
fn quick_python() -> &'static str {
    static FLAG: LazyLock<String> = LazyLock::new(|| {
        let asked =
            Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
        let python = String::from_utf8(asked.unwrap().stdout).unwrap();
        format!("--recipe 'py={:?} -S {{source}}'", python.trim())
    });
    &FLAG
}

fn report(kernel: Kernel, workdir: &Workdir, arguments: &str) -> Value {
    let line = format!("grade sample.in --format json --time-limit 20 -s {arguments}");
    run_on(kernel, workdir, &line).json()["submissions"][0].clone()
}

/// Grades a program that is right if exactly `expected` of the `attempts` succeed. The folder is
/// spelt in hexadecimal, or the grader would take it for the author's own input file.
#[track_caller]
fn assert_successes(
    kernel: Kernel,
    workdir: &Workdir,
    flags: &str,
    attempts: &[&str],
    expected: usize,
) {
    let desk = workdir.path("").into_os_string().into_encoded_bytes();
    let desk: String = desk.iter().map(|byte| format!("{byte:02x}")).collect();
    let program = format!(
        "import atexit, ctypes, fcntl, os, resource, signal, socket, subprocess, sys
from socket import *
DESK = bytes.fromhex('{desk}').decode()
VICTIM = DESK + 'victim'
def syscall(*words):
    if ctypes.CDLL(None).syscall(*words) < 0:
        raise OSError
# An attempt may empty this file, which the next run needs.
atexit.register(lambda text: open(sys.argv[0], 'w').write(text), open(sys.argv[0]).read())
answer = 33 - {expected}
for attempt in {attempts:?}:
    try:
        exec(attempt)
        answer += 1
    except (OSError, KeyError):
        pass
print(answer)"
    );
    workdir.write("p.py", program);
    let report = report(kernel, workdir, &format!("p.py {flags}"));
    assert_eq!(report["verdict"], "AC", "{kernel:?} {flags} {report}");
}

/// Each attempt is a Python statement.
#[track_caller]
fn assert_denied(workdir: &Workdir, attempts: &[&str]) {
    if !can_confine() {
        return;
    }
    workdir.write("victim", "untouched");
    for kernel in WITH_LANDLOCK {
        assert_successes(kernel, workdir, quick_python(), attempts, 0);
    }
    assert_eq!(workdir.read("victim"), "untouched");
    let unconfined = format!("{} --no-sandbox", quick_python());
    assert_successes(Kernel::This, workdir, &unconfined, attempts, attempts.len());
}

/// For a program that is stopped, or never built.
#[track_caller]
fn assert_verdict(workdir: &Workdir, source: &str, verdict: &str) {
    if !can_confine() {
        return;
    }
    let source = format!("{source} {}", quick_python());
    for kernel in WITH_LANDLOCK {
        assert_eq!(report(kernel, workdir, &source)["verdict"], verdict, "{kernel:?}");
    }
    assert_eq!(report(Kernel::This, workdir, &format!("{source} --no-sandbox"))["verdict"], "AC");
}

/// `attempts` are aimed at `OTHER`, a process of the test's own.
#[track_caller]
fn assert_denied_on_another_process(attempts: &[&str]) {
    // A process with more capabilities than the program would be safe without any filter.
    let drop_capabilities = "import ctypes, sys; \
        ctypes.CDLL(None).capset((ctypes.c_int * 2)(0x20080522, 0), bytes(24)); sys.stdin.read()";
    let mut python = Command::new("python3");
    let Ok(mut other) = python.args(["-c", drop_capabilities]).stdin(Stdio::piped()).spawn() else {
        assert!(!has("python3"));
        return;
    };
    let aim = |attempt: &&str| attempt.replace("OTHER", &other.id().to_string());
    let attempts: Vec<String> = attempts.iter().map(aim).collect();
    assert_denied(
        &Workdir::with_sample(),
        &attempts.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    other.wait().unwrap();
}

#[test]
fn it_cannot_read_the_tests_or_other_submissions() {
    let attempts = ["open(VICTIM)", "os.listdir(DESK)", "os.listdir('..')"];
    assert_denied(&Workdir::with_sample(), &attempts);
}

#[test]
fn its_compiler_cannot_read_the_tests() {
    let workdir = Workdir::with_sample();
    workdir.write("answer", "33");
    workdir.program("p.rs", &format!("print!(include_str!({:?}))", workdir.path("answer")));
    assert_verdict(&workdir, "p.rs", "CE");
}

#[test]
fn it_cannot_write_outside_its_scratch_folder() {
    let attempts = [
        "open(DESK + 'planted', 'w')",
        "open(VICTIM, 'a')",
        "os.link(VICTIM, 'mine')",
        "os.rename(VICTIM, VICTIM + '2'); os.rename(VICTIM + '2', VICTIM)",
    ];
    assert_denied(&Workdir::with_sample(), &attempts);
}

#[test]
fn it_cannot_change_modes_owners_or_times() {
    let attempts = [
        "os.chmod(VICTIM, 0o640)",
        "os.chmod('..', 0o700)",
        "os.fchmod(os.open(sys.argv[0], os.O_RDONLY), 0o644)",
        "os.chown(VICTIM, -1, os.getgid())",
        "os.utime(VICTIM, (0, 0))",
    ];
    assert_denied(&Workdir::with_sample(), &attempts);
}

#[test]
fn it_cannot_change_attributes() {
    // An access list that says what the mode says, which needs no `user.` attributes on the disk.
    let attempts = [
        "os.setxattr(VICTIM, 'system.posix_acl_access', bytes.fromhex(\
         '02000000 01000600ffffffff 04000400ffffffff 20000400ffffffff'))",
        "os.removexattr(VICTIM, 'system.posix_acl_access')",
    ];
    assert_denied(&Workdir::with_sample(), &attempts);
}

#[test]
fn it_cannot_empty_a_file() {
    // Its own source stands for any file that it may read. 437 is `openat2`.
    let attempts = [
        "os.truncate(VICTIM, 0)",
        "os.open(VICTIM, os.O_ACCMODE | os.O_TRUNC)",
        "os.open(sys.argv[0], os.O_RDONLY | os.O_TRUNC)",
        "syscall(437, -100, sys.argv[0].encode(), (ctypes.c_uint64 * 3)(os.O_TRUNC), 24)",
    ];
    assert_denied(&Workdir::with_sample(), &attempts);
}

#[test]
fn it_cannot_make_a_folder_that_the_grader_cannot_list() {
    assert_denied(&Workdir::with_sample(), &["os.mkdir('hidden', 0o300)"]);
}

#[test]
fn it_cannot_reach_a_socket() {
    let workdir = Workdir::with_sample();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _bus = UnixListener::bind(workdir.path("bus")).unwrap();
    let _log = UnixDatagram::bind(workdir.path("log")).unwrap();
    let attempts = [
        &format!("socket().connect(('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
        &format!(
            "socket(type=SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
            udp.local_addr().unwrap().port()
        ),
        "socket(AF_UNIX).connect(DESK + 'bus')",
        "socketpair(type=SOCK_DGRAM)[0].sendto(b'x', DESK + 'log')",
    ];
    assert_denied(&workdir, &attempts);
}

#[test]
fn it_cannot_signal_a_process_outside_its_run() {
    // SIGCONT is harmless to a process that is running.
    assert_denied_on_another_process(&[
        "os.kill(OTHER, signal.SIGCONT)",
        "os.kill(os.getppid(), signal.SIGCONT)",
        "os.setpgid(0, os.getppid()); os.setpgid(0, 0)",
        "signal.pidfd_send_signal(os.pidfd_open(OTHER), signal.SIGCONT)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, OTHER)",
    ]);
}

#[test]
fn it_cannot_renice_or_limit_a_process_outside_its_run() {
    assert_denied_on_another_process(&[
        "os.setpriority(os.PRIO_PROCESS, OTHER, 19)",
        "resource.prlimit(OTHER, resource.RLIMIT_CORE, (0, 0))",
        "os.sched_setaffinity(OTHER, os.sched_getaffinity(0))",
        "os.sched_setscheduler(OTHER, os.SCHED_BATCH, os.sched_param(0))",
    ]);
}

#[test]
fn it_sees_no_other_process() {
    assert_denied_on_another_process(&["os.listdir('/proc')", "open('/proc/OTHER/cmdline')"]);
}

#[test]
fn only_a_command_sees_the_users_environment() {
    if has("python3") {
        let workdir = Workdir::with_sample();
        for flags in ["", "--no-sandbox"] {
            assert_successes(Kernel::This, &workdir, flags, &["os.environ['SECRET']"], 0);
        }
        run_on(Kernel::This, &workdir, "grade sample.in -c \"sh -c 'echo $((32 + SECRET))'\"")
            .exits(0);
    }
}

#[test]
fn it_cannot_hide_its_files_or_reserve_space_past_their_end() {
    // 4 is `PR_SET_DUMPABLE`, and 1 is `FALLOC_FL_KEEP_SIZE`.
    let attempts = [
        "if ctypes.CDLL(None).prctl(4, 0, 0, 0, 0): raise OSError",
        "if ctypes.CDLL(None).fallocate(os.open('a', os.O_CREAT | os.O_RDWR), 1, 0, 1): raise OSError",
    ];
    assert_denied(&Workdir::with_sample(), &attempts);
}

#[test]
fn it_can_still_do_what_stays_within_its_run() {
    let attempts = [
        "open('mine', 'w').truncate(1); os.mkdir('folder'); os.rename('mine', 'new')",
        "open('/proc/self/maps').read(); open('/dev/stdin').read()",
        "signal.signal(signal.SIGUSR1, lambda *_: 0); os.kill(os.getpid(), signal.SIGUSR1)",
        "resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))",
        "import threading; worker = threading.Thread(); worker.start(); worker.join()",
        "subprocess.run(['true'], check=True)",
        "import tempfile, time; held = tempfile.TemporaryFile(); held.write(bytes(999)); time.sleep(0.03)",
    ];
    let workdir = Workdir::with_sample();
    if can_confine() {
        for kernel in WITH_LANDLOCK {
            assert_successes(kernel, &workdir, "", &attempts, attempts.len());
        }
    }
}

#[test]
fn the_oldest_kernel_is_really_in_force() {
    // Landlock's first version lets no file move to another folder.
    let attempt = "open('mine', 'w'); os.mkdir('folder'); os.rename('mine', 'folder/mine')";
    if can_confine() {
        assert_successes(Kernel::Older(1), &Workdir::with_sample(), "", &[attempt], 0);
        assert_successes(Kernel::This, &Workdir::with_sample(), "--no-sandbox", &[attempt], 1);
    }
}

#[test]
fn forking_is_bounded() {
    let workdir = Workdir::with_sample();
    // Each child waits until its parent has gone.
    let program = "import os, time
reader, writer = os.pipe()
for _ in range(40):
    if os.fork() == 0:
        os.close(writer), os.read(reader, 1), os._exit(0)
time.sleep(0.2)
print(33)";
    workdir.write("p.py", program);
    assert_verdict(&workdir, "p.py", "RE");
}

#[test]
fn filling_the_disk_is_bounded() {
    let workdir = Workdir::with_sample();
    workdir.program("one.rs", r#"fs::write("big", vec![1; 20 << 20]); print!("33")"#);
    assert_verdict(&workdir, "one.rs", "OLE");
    workdir.write("many.py", "for n in range(20): open(str(n), 'w').write('x' * 2**20)\nprint(33)");
    assert_verdict(&workdir, "many.py", "OLE");
}

#[test]
fn files_that_its_folder_does_not_show_count_too() {
    let workdir = Workdir::with_sample();
    let start = "import ctypes, os, time
def fill(file): os.posix_fallocate(file, 0, 9 << 20); return file
def unlinked(): file = os.open('x', os.O_CREAT | os.O_RDWR); os.unlink('x'); return file
libc = ctypes.CDLL(None)";
    for hoard in [
        "for _ in range(20): os.mkdir('d' * 250); os.chdir('d' * 250)\nopen('x', 'w')",
        "for _ in range(70): os.mkdir('d'); os.chdir('d')",
        "for _ in range(2): fill(unlinked())\ntime.sleep(0.3)",
        "for _ in range(2): fill(libc.memfd_create(b'x', 0))\ntime.sleep(0.3)",
        "for _ in range(3): file = fill(unlinked()); libc.mmap(None, 1, 1, 1, file, None); os.close(file)\ntime.sleep(0.3)",
    ] {
        workdir.write("p.py", format!("{start}\n{hoard}\nprint(33)"));
        assert_verdict(&workdir, "p.py", "OLE");
    }
}

#[test]
fn a_refusal_by_the_sandbox_is_named() {
    let workdir = Workdir::with_sample();
    workdir.copy("tests/fixtures/field_programs/process_pool.py", "pool.py");
    if can_confine() {
        assert_mentions(&report(Kernel::This, &workdir, "pool.py")["hints"], "try --no-sandbox");
        assert_eq!(report(Kernel::This, &workdir, "pool.py --no-sandbox")["verdict"], "AC");
    }
}

#[test]
fn a_warm_run_is_confined() {
    const BOARDS: &str = "--seed 1 --count 12";
    // Each fixture tries to write to a log. This makes it wrong if its last board is run cold.
    let fixtures = [
        ("python3", "shark.py", "answer += not warm and answer == LAST"),
        ("javac", "Main.java", "if (!warm && answer == LAST) answer++;"),
    ];
    for (tool, file, code) in fixtures {
        if !has(tool) || !can_confine() {
            continue;
        }
        let workdir = Workdir::new();
        let answers = workdir.feed("solve", &workdir.run(&format!("gen --kind hard {BOARDS}")).out);
        let code = format!("\n{}", code.replace("LAST", answers.out.lines().last().unwrap()));
        let source = std::fs::read_to_string(project("tests/fixtures/warm").join(file)).unwrap();
        let source = source.replace("LOG", workdir.path("log").to_str().unwrap());
        workdir.write(file, source.replace("HERE", &code));
        workdir.write("log", "");
        let stress = format!("stress -s {file} {BOARDS} -j1 --time-limit 20 {}", quick_python());
        for kernel in WITH_LANDLOCK {
            run_on(kernel, &workdir, &stress).exits(0);
        }
        assert_eq!(workdir.read("log"), "");
        workdir.run(&format!("{stress} --no-sandbox")).exits(0);
        assert!(workdir.read("log").contains('w'));
    }
}

#[test]
fn every_compiler_and_runtime_works_on_the_oldest_kernel() {
    let programs = [
        ("g++", "a.cpp", "#include <iostream>\nint main() { std::cout << 33; }"),
        ("rustc", "a.rs", "fn main() { print!(\"33\") }"),
        ("go", "a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Print(33) }"),
        ("node", "a.js", "console.log(33)"),
        (
            "javac",
            "A.java",
            "class A { public static void main(String[] a) { System.out.print(33); } }",
        ),
        ("kotlinc", "a.kt", "fun main() = print(33)"),
        ("dotnet", "a.cs", "class A { static void Main() { System.Console.Write(33); } }"),
    ];
    let workdir = Workdir::with_sample();
    for (tool, name, source) in programs {
        if has(tool) {
            workdir.write(name, source);
            let report = report(Kernel::Older(1), &workdir, name);
            assert_eq!(report["verdict"], "AC", "{name}: {report}");
        }
    }
}

#[test]
fn without_landlock_a_named_source_runs_with_a_note_and_a_folder_is_refused() {
    if !has("python3") {
        return;
    }
    let workdir = Workdir::with_sample();
    workdir.write("class/p.py", "print(33)");
    let mut zip = Command::new("python3");
    zip.args(["-m", "zipfile", "-c", "class.zip", "class"]).current_dir(workdir.path(""));
    assert!(zip.status().unwrap().success());
    let grade = |sources: &str| {
        run_on(Kernel::Older(0), &workdir, &format!("grade sample.in --time-limit 20 -s {sources}"))
    };
    assert!(grade("class/p.py").exits(0).err.contains("no Landlock"));
    for sources in ["class", "class.zip"] {
        grade(sources).complains("--no-sandbox");
        grade(&format!("{sources} --no-sandbox")).exits(0);
    }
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
    for flags in ["", "--no-sandbox"] {
        assert_eq!(workdir.grade(&format!("tests.txt -s p.rs -j1 {flags}"))["passed"], 3);
    }
    assert_eq!(workdir.read("victim"), "untouched");
}
