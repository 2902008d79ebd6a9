//! The toolchains that people have, each as itself or as a script with the same fault.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

const EVERYTHING: &str = "#include <bits/stdc++.h>\n";

/// A laptop whose `bin` folder comes first on the `PATH`.
struct Laptop(Workdir);

impl Laptop {
    fn with(tool: &str) -> Option<(Self, PathBuf)> {
        has(tool).then(|| (Self(Workdir::with_sample()), which::which(tool).unwrap()))
    }

    fn link(&self, name: &str, target: &PathBuf) {
        std::fs::create_dir_all(self.0.path("bin")).unwrap();
        symlink(target, self.0.path("bin").join(name)).unwrap();
    }

    /// `rest` is the rest of the `PATH`.
    #[track_caller]
    fn grade(&self, rest: &str, name: &str, source: &str, verdict: &str) -> Value {
        self.0.write(name, source);
        let mut command = self.0.command(&format!("grade sample.in -s {name} --format json"));
        command
            .env("PATH", format!("{}{rest}", self.0.path("bin").display()))
            .env_remove("JAVA_HOME");
        let report = finish(command.spawn().unwrap()).json();
        assert_eq!(report["submissions"][0]["verdict"], verdict, "{report}");
        report["submissions"][0].clone()
    }
}

#[test]
fn a_compiler_that_lacks_cpp17_blames_no_source_for_that() {
    let dev_cpp =
        r#"case "$*" in *gnu++17* | *gnu++2*) echo unrecognized option >&2; exit 1; esac"#;
    // Its only fault is the header below.
    let mingw_8 = "";
    for fault in [dev_cpp, mingw_8] {
        let Some((laptop, real)) = Laptop::with("g++") else { return };
        let header =
            "#if __cplusplus > 201402L\n#error in <filesystem>\n#endif\n#include <stdio.h>";
        laptop.0.write("include/bits/stdc++.h", header);
        let headers = laptop.0.path("include");
        laptop.0.script("bin/g++", &format!("{fault}\nexec {real:?} -isystem {headers:?} \"$@\""));
        let right = format!("{EVERYTHING}int main() {{ puts(\"33\"); }}");
        assert_eq!(
            laptop.grade(":/usr/bin", "a.cpp", &right, "AC")["hints"],
            serde_json::json!([])
        );
        let report = laptop.grade(":/usr/bin", "a.cpp", &format!("{EVERYTHING}oops"), "CE");
        assert_mentions(&report["message"], "oops");
        assert_mentions(&report["hints"], "newer GCC");
    }
}

#[test]
fn clang_takes_what_it_can_and_gives_way_to_homebrews_gcc() {
    let Some((laptop, clang)) = Laptop::with("clang++").filter(|_| has("g++")) else { return };
    laptop.link("g++", &clang);
    let lax = "#include <cstdio>\nint main() { register long n = 33; int a[] = {n}; printf(\"%d\", *a); }";
    laptop.grade("", "a.cpp", lax, "AC");
    let gcc_only =
        "#include <cstdio>\nmain() { int n = 3; int a[n] = {0}; printf(\"%d\", 33 + *a); }";
    assert_mentions(&laptop.grade("", "a.cpp", gcc_only, "CE")["hints"], "uses GCC");
    let mut explain = laptop.0.command("explain sample.in -s a.cpp");
    let explained = finish(explain.env("PATH", laptop.0.path("bin")).spawn().unwrap()).exits(1);
    assert!(explained.out.contains("uses GCC"), "{}", explained.out);
    laptop.link("g++-14", &which::which("g++").unwrap());
    laptop.grade("", "a.cpp", gcc_only, "AC");
}

#[test]
fn apples_report_of_a_failed_assertion_names_its_line() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() {\n\
        fputs(\"Assertion failed: (n > 0), function main, file main.c, line 4.\\n\", stderr); abort(); }";
    crate::languages::assert_graded("gcc", "a.c", source, "RE", &["(n > 0), at a.c:4"]);
}

#[test]
fn a_python3_that_does_not_run_gives_way_to_python() {
    let Some((laptop, real)) = Laptop::with("python3") else { return };
    let asked =
        std::process::Command::new(real).args(["-c", "import sys; print(sys.executable)"]).output();
    laptop.0.script("bin/python3", "echo Install it from the Store >&2; exit 49");
    laptop.link("python", &String::from_utf8(asked.unwrap().stdout).unwrap().trim().into());
    laptop.grade("", "a.py", "print(33)", "AC");
}

#[test]
fn an_older_python_is_named_when_a_program_needs_more() {
    let Some((laptop, real)) = Laptop::with("python3") else { return };
    // The last argument is the script that describes it.
    let body = format!(
        r#"PATH={:?} exec {real:?} -I -S -c "import sys; sys.version_info = (3, 8); exec(sys.argv[-1])" "$@""#,
        std::env::var("PATH").unwrap()
    );
    laptop.0.script("bin/python3", &body);
    let newer = "import math\nvars(math).pop('lcm', None)\nmath.lcm(1)";
    let report = laptop.grade("", "a.py", newer, "RE");
    assert_mentions(&report["message"], "This is Python 3.8");
    // Only a Python before 3.12 refuses this.
    let is_old = std::process::Command::new(real).args(["-c", "type Sea = list"]).output().unwrap();
    if !is_old.status.success() {
        let report = laptop.grade("", "a.py", "type Sea = list", "CE");
        assert_mentions(&report["hints"], "This is Python 3.8");
    }
    for (source, verdict) in
        [("[][0]", "RE"), ("import sys\nsys.stdn", "RE"), ("def f(:", "CE"), ("print 33", "CE")]
    {
        assert!(!laptop.grade("", "a.py", source, verdict).to_string().contains("This is Python"));
    }
}

#[test]
fn a_java_runtime_ahead_of_the_kit_is_passed_over() {
    let Some((laptop, javac)) = Laptop::with("javac") else { return };
    laptop.0.script("bin/java", "echo '    java.home = /nowhere/jre' >&2");
    laptop.link("javac", &javac);
    let source = "class Main { public static void main(String[] a) { System.out.print(33); } }";
    laptop.grade("", "Main.java", source, "AC");
}

#[test]
fn java_25_runs_a_bare_main_with_a_hint() {
    let javac = std::env::var_os("TEENSHARK_JAVAC_25");
    if can_test(javac.is_some(), "no Java 25 in TEENSHARK_JAVAC_25") {
        let laptop = Laptop(Workdir::with_sample());
        laptop.link("javac", &javac.unwrap().into());
        let main = "void main() { IO.println(33); }";
        for source in [main, &format!("class Main {{ {main} }}")] {
            assert_mentions(&laptop.grade("", "a.java", source, "AC")["hints"], "Java 25");
        }
    }
}

#[test]
fn a_temporary_folder_behind_a_link_loses_no_line() {
    let Some((Laptop(workdir), _)) = Laptop::with("node") else { return };
    workdir.write("private/var/.keep", "");
    symlink("private/var", workdir.path("var")).unwrap();
    workdir.write("a.js", "\nnull.x");
    let mut command = workdir.command("grade sample.in -s a.js");
    let out = finish(command.env("TMPDIR", workdir.path("var")).spawn().unwrap()).exits(1).out;
    assert!(out.contains("a.js:2") && !out.contains("private"), "{out}");
}

#[test]
fn node_reports_an_overflow_of_a_small_stack() {
    let Some((Laptop(workdir), _)) = Laptop::with("node") else { return };
    workdir.write("a.js", "const dive = () => dive() + 1; dive()");
    // Root could lift the limit again.
    let drop_right = if rustix::process::getuid().is_root() {
        "setpriv --bounding-set -sys_resource"
    } else {
        ""
    };
    let line = format!(
        "ulimit -s 8192; {drop_right} {:?} grade sample.in -s a.js",
        env!("CARGO_BIN_EXE_teenshark")
    );
    let ran = std::process::Command::new("/bin/sh")
        .args(["-c", &line])
        .current_dir(workdir.path(""))
        .output()
        .unwrap();
    let said = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
    assert!(said.contains("RangeError") && said.contains("stack to 8 MB"), "{said}");
}

#[test]
fn the_printed_command_works_in_powershell() {
    let Some((laptop, pwsh)) = Laptop::with("pwsh") else { return };
    laptop.link("teenshark", &env!("CARGO_BIN_EXE_teenshark").into());
    let out = laptop.0.run("stress -c 'echo fish' --seed 1").exits(1).out;
    let line = out.split_once("Next: ").unwrap().1.trim();
    let mut shell = std::process::Command::new(pwsh);
    shell.env("PATH", format!("{}:/usr/bin:/bin", laptop.0.path("bin").display()));
    shell.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
    let ran = shell.args(["-NoProfile", "-Command", line]).output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stdout).contains("got fish"), "{ran:?}");
}
