//! Each program reads the first number, 7, from its input and prints 33.

use crate::support::*;

#[track_caller]
pub fn assert_graded(
    tool: &str,
    name: &str,
    source: impl AsRef<[u8]>,
    verdict: &str,
    said: &[&str],
) {
    if has(tool) {
        let workdir = Workdir::with_sample();
        workdir.write(name, source);
        let report = workdir
            .grade(&format!("sample.in '--source={name}' --time-limit 10 --memory-limit 128"));
        assert_eq!(report["verdict"], verdict, "{report}");
        said.iter().for_each(|text| assert_mentions(&report, text));
    }
}

const CPP: &str =
    "#include <cstdio>\nint main() { std::printf(\"%d\", std::getchar() - '0' + 26); }";

fn java(start: &str, class: &str, body: &str) -> String {
    format!(
        "{start}\n{class} {{ static class Fish {{}} public static void main(String[] a) {{ {body} }} }}"
    )
}

const JAVA_BODY: &str = "System.out.println(new java.util.Scanner(System.in).nextInt() + 26);";

#[test]
fn c_is_compiled_as_the_judge_compiles_it() {
    let source = "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\nreturn 1;\n#endif\nint new; scanf(\"%d\", &new); printf(\"%d\", new + 26); }";
    assert_graded("gcc", "a.c", source, "AC", &[r#""hints":[]"#]);
}

#[test]
fn cpp_runs_even_in_a_file_named_c() {
    assert_graded("g++", "-a b.cpp", CPP, "AC", &[]);
    assert_graded("g++", "a.c", CPP, "AC", &["C++ in a file named .c"]);
    assert_graded("g++", "a.cc", "int main() { oops }", "CE", &["oops"]);
}

#[test]
fn a_file_that_is_opened_only_for_local_testing_is_not_blamed() {
    let source = "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"a.txt\", \"r\", stdin);\n#endif\nreturn 1; }";
    assert_graded("g++", "a.cpp", source, "RE", &[r#""hints":[]"#]);
}

#[test]
fn java_runs_whatever_its_names_are() {
    assert_graded(
        "javac",
        "x.java",
        java("// public class Old", "class Main", JAVA_BODY),
        "AC",
        &[r#""hints":[]"#],
    );
    let korean = java("package 백준.week3;", "public class 청소년상어", JAVA_BODY);
    assert_graded("javac", "청소년 상어.java", korean, "AC", &["`package`", "`청소년상어`"]);
    assert_graded("javac", "Main.java", "class Main {}", "CE", &["main"]);
}

#[test]
fn java_out_of_heap_is_over_the_memory_limit() {
    assert_graded(
        "javac",
        "Main.java",
        java("", "class Main", "long[] all = new long[1 << 28];"),
        "MLE",
        &[],
    );
}

#[test]
fn cp949_sources_run_with_a_hint() {
    let korean = |before: &str, after: &str| {
        [before.as_bytes(), b"\xbb\xf3\xbe\xee\n", after.as_bytes()].concat()
    };
    assert_graded(
        "python3",
        "a.py",
        korean("# ", "print(int(input().split()[0]) + 26)"),
        "AC",
        &["not UTF-8"],
    );
    let two_names = b"\xb0\xa1 = 33; \xb3\xaa = 0; print(\xb0\xa1)";
    assert_graded("python3", "a.py", two_names, "AC", &[]);
}

#[test]
fn python_is_checked_before_it_runs_and_may_read_the_offered_file() {
    assert_graded("python3", "a.py", "def f(:", "CE", &["SyntaxError"]);
    assert_graded(
        "python3",
        "a.py",
        "print(int(open('input.txt').read(1)) + 26)",
        "LOCAL",
        &["It reads input.txt"],
    );
    assert_graded("python3", "a.py", "[][0]", "RE", &["IndexError"]);
}

#[test]
fn javascript_reads_dev_stdin() {
    let source = "console.log(parseInt(require('fs').readFileSync('/dev/stdin', 'utf8')) + 26)";
    assert_graded("node", "a.js", source, "AC", &[]);
}

#[test]
fn go_is_compiled() {
    let source = "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(n + 26) }";
    assert_graded("go", "a.go", source, "AC", &[]);
}

#[test]
fn a_crash_names_its_error_and_the_authors_line() {
    let python = "import json\n\njson.loads('x')";
    assert_graded("python3", "상어.py", python, "RE", &["JSONDecodeError", "at 상어.py:3"]);
    let parse = java("", "class Main", "Integer.parseInt(\"x\");");
    assert_graded("javac", "mine.java", parse, "RE", &["NumberFormatException", "at mine.java:2"]);
    assert_graded("node", "a.js", "\nnull.x", "RE", &["TypeError", "at a.js:2"]);
    assert_graded("rustc", "a.rs", "fn main() {\nNone::<u8>.unwrap(); }", "RE", &["at a.rs:2"]);
    let go = "package main\nfunc main() { var a []int\na[1] = 1 }";
    assert_graded("go", "a.go", go, "RE", &["index out of range", "at a.go:3"]);
}

#[test]
fn the_sanitizers_say_where_c_and_cpp_went_wrong() {
    let null = "int *volatile p;\nint main() { return *p; }";
    assert_graded("gcc", "a.c", null, "RE", &["SIGSEGV", "null pointer", "at a.c:2"]);
    let vector = "#include <vector>\nint main() { std::vector<int> v(4);\nvolatile int x = v[4]; }";
    assert_graded("g++", "a.cpp", vector, "WA", &["out of bounds, at a.cpp:3"]);
}

#[test]
fn only_a_real_memory_error_is_over_the_memory_limit() {
    assert_graded("python3", "a.py", "[0] * 10**15", "MLE", &["a.py:1"]);
    assert_graded("python3", "a.py", "raise MemoryError", "RE", &[]);
    assert_graded("python3", "a.py", "raise ValueError('MemoryError')", "RE", &[]);
}

#[test]
fn c_may_call_what_it_never_declared() {
    assert_graded("gcc", "a.c", "main() { printf(\"33\"); }", "AC", &[]);
}

#[test]
fn runtimes_get_the_judges_allowance_unless_a_limit_is_given() {
    if has("python3") {
        let workdir = Workdir::with_sample();
        workdir.write("a.py", "held = b'x' * (530 << 20)\nprint(33)");
        let verdict = |flags| {
            workdir.grade(&format!("sample.in -s a.py --time-limit 60 {flags}"))["verdict"].clone()
        };
        assert_eq!([verdict(""), verdict("--memory-limit 512")], ["AC", "MLE"]);
    }
}

#[test]
fn kotlin_is_compiled_and_a_crash_names_its_line() {
    let source =
        "fun main() {\nval n = readLine()!!.split(\" \")[0].toInt()\nprintln(listOf(33)[n - 7]) }";
    if has("kotlinc") {
        let workdir = Workdir::with_sample();
        workdir.write("other.in", SAMPLE.replacen("7 6 2 3", "2 3 7 6", 1));
        workdir.write("상어.kt", source);
        let report = workdir.grade("sample.in other.in -s 상어.kt --time-limit 10");
        assert_eq!([&report["tests"][0]["verdict"], &report["verdict"]], ["AC", "RE"], "{report}");
        assert_mentions(&report["message"], "at 상어.kt:3");
    }
}

/// Grades C# with `tool` alone on the `PATH`.
#[cfg(unix)]
fn csharp_report(tool: &str, source: &str) -> serde_json::Value {
    let workdir = Workdir::with_sample();
    workdir.write("a.cs", source);
    std::os::unix::fs::symlink(which::which(tool).unwrap(), workdir.path(tool)).unwrap();
    let mut command =
        workdir.command("grade sample.in -s a.cs --time-limit 10 --memory-limit 128 --format json");
    finish(command.env("PATH", workdir.path("")).spawn().unwrap()).json()["submissions"][0].clone()
}

#[test]
#[cfg(unix)]
fn csharp_is_graded_by_either_toolchain_and_may_read_the_offered_file() {
    let cases = [
        ("Console.WriteLine(Console.Read() - '0' + 26);", "AC", r#""hints":[]"#),
        (
            r#"Console.Write(System.IO.File.ReadAllText("in.txt")[0] - 22);"#,
            "LOCAL",
            "It reads in.txt",
        ),
        (r#"Console.Write(int.Parse("x"));"#, "RE", "FormatException|at a.cs:3"),
        ("oops", "CE", "a.cs(3"),
    ];
    for tool in ["dotnet", "mono"].into_iter().filter(|tool| has(tool)) {
        for (body, verdict, said) in cases {
            let source = format!("using System;\nclass P {{ static void Main() {{\n{body} }} }}");
            let report = csharp_report(tool, &source);
            assert_eq!(report["verdict"], verdict, "{tool}: {report}");
            said.split('|').for_each(|words| assert_mentions(&report, words));
        }
    }
}

#[test]
#[cfg(unix)]
fn modern_csharp_needs_the_dotnet_sdk() {
    let modern = "var (n, rest) = (Console.Read() - '0', new List<int> { 26 });\nConsole.Write(n + rest[^1]);";
    if has("dotnet") {
        assert_eq!(csharp_report("dotnet", modern)["verdict"], "AC");
        let endless = "int Dive(int n) => Dive(n + 1) + 1;\nDive(0);";
        assert_mentions(&csharp_report("dotnet", endless)["message"], "Stack overflow");
    }
    if has("mono") {
        assert_mentions(&csharp_report("mono", modern)["hints"], "install the .NET SDK");
    }
}

fn notebook(code: &[&str]) -> String {
    let cell = |kind, text: &str| {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        serde_json::json!({"cell_type": kind, "source": lines})
    };
    let cells: Vec<_> =
        code.iter().flat_map(|text| [cell("markdown", "# 풀이\n…"), cell("code", text)]).collect();
    serde_json::json!({"cells": cells}).to_string()
}

#[test]
fn a_notebook_is_its_code_cells_and_lines_count_through_them() {
    let read = "n = int(input().split()[0])";
    let right = notebook(&["!pip install x\n%time", "%%bash\nls -l", read, "print(n + 26)"]);
    assert_graded("python3", "a.ipynb", right, "AC", &[r#""hints":[]"#]);
    assert_graded(
        "python3",
        "a.ipynb",
        notebook(&["a = []\nb = 0", "a[b]"]),
        "RE",
        &["at a.ipynb:3"],
    );
    let read = "rows = [input() for _ in range(4)]";
    let again = format!("{read}\nprint(math.floor(33.5))");
    let attempts = notebook(&["import math", read, "print(rows)", &again]);
    assert_graded("python3", "a.ipynb", attempts, "AC", &["from code cell 4"]);
}

#[test]
fn a_notebook_that_is_not_python_is_not_graded() {
    let workdir = Workdir::with_sample();
    workdir.write("a.ipynb", r#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#);
    workdir.run("grade sample.in -s a.ipynb").complains("is in R, not Python");
    workdir.write("a.ipynb", "print(33)");
    workdir.run("grade sample.in -s a.ipynb").complains("not a notebook");
}

#[test]
fn a_recipe_of_ones_own_builds_and_runs_an_extension() {
    let workdir = Workdir::with_sample();
    workdir.write("a.shark", "read n rest; echo $((n + 26))");
    for recipe in ["shark=sh {source}", ".SHARK=cp {source} {program} && sh {program}"] {
        workdir.run(&format!("grade sample.in -s a.shark --recipe '{recipe}'")).exits(0);
    }
    workdir.write("b.shark", "if");
    let report =
        workdir.grade("sample.in -s b.shark --recipe 'shark=sh -n {source} && sh {source}'");
    assert_eq!(report["verdict"], "CE");
    assert_mentions(&report["message"], "b.shark");
    workdir.write("c.py", "echo 33");
    workdir.run("grade sample.in -s c.py --recipe 'py=sh {source}'").exits(0);
    for (recipe, complaint) in [
        ("sh {source}", "write an extension"),
        ("shark=sh", "put {source}"),
        ("shark=cc {source} -o {program}", "end with &&"),
        ("shark=no-such-tool {source}", "need `no-such-tool`"),
    ] {
        workdir
            .run(&format!("grade sample.in -s a.shark --recipe '{recipe}'"))
            .complains(complaint);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_recipe_of_ones_own_is_confined() {
    let workdir = Workdir::with_sample();
    workdir.write("answer", "33");
    workdir.write("a.shark", format!("cd '{}'; cat answer", workdir.path("").display()));
    let line = "grade sample.in -s a.shark --recipe 'shark=sh {source}'";
    workdir.run(&format!("{line} --no-sandbox")).exits(0);
    let confined = workdir.run(line);
    if can_test(!confined.err.contains("no Landlock"), "no Landlock") {
        confined.exits(1);
    }
}

#[test]
fn a_notebooks_magics_are_left_out_and_its_python_is_not() {
    let cells = [
        "%%writefile notes.txt\n7 6 2 3",
        "%%time\nimport math\nmath.floor?",
        "text = '''\n%time\n!\n'''\ntry:\n    !ls\nexcept OSError:\n    %pwd",
        "files = !ls\nbest = %time len(text)\n%time best += 0\nbest = (best + 65\n    %41)\nassert (best\n    != 0)\nprint(best)",
    ];
    assert_graded("python3", "a.ipynb", notebook(&cells), "AC", &[r#""hints":[]"#]);
    assert_graded(
        "python3",
        "a.ipynb",
        notebook(&["best = 33\nbest"]),
        "WA",
        &["`print` the answer"],
    );
}

#[test]
fn an_error_in_a_thread_is_shown_though_the_exit_code_is_0() {
    let thread = java("", "class Main", "new Thread(() -> Integer.parseInt(\"x\")).start();");
    assert_graded(
        "javac",
        "a.java",
        thread,
        "WA",
        &["got nothing: java.lang.NumberFormat", "at a.java:2"],
    );
    let handled = "import traceback\ntry: [][0]\nexcept: traceback.print_exc()\nprint(33)";
    assert_graded("python3", "a.py", handled, "AC", &[r#""hints":[]"#]);
    assert_graded(
        "python3",
        "a.py",
        "import sys\nprint(33, file=sys.stderr)",
        "WA",
        &[r"got nothing\n33"],
    );
}

#[test]
fn a_compile_error_starts_at_the_error_however_much_the_compiler_says_first() {
    if !has("g++") {
        return;
    }
    let workdir = Workdir::with_sample();
    // Each template in the chain is one more line before the error.
    let mut source = "template <class T> int size0(T fish) { return fish.length; }\n".to_owned();
    for depth in 0..25 {
        source +=
            &format!("template <class T> int size{}(T f) {{ return size{depth}(f); }}", depth + 1);
    }
    workdir.write("a.cpp", source + "\nint main() { return size25(1); }\n");
    let report = workdir.grade("sample.in -s a.cpp");
    let message = report["message"].as_str().unwrap();
    let first_line = message.lines().next().unwrap();
    assert!(first_line.contains("a.cpp:1:") && first_line.contains(" error: "), "{message}");
    assert!(message.contains("a.cpp:3:"), "{message}");
}

#[test]
fn a_link_error_starts_with_its_undefined_name() {
    let source = "int hunt(int);\nint main() { return hunt(0); }";
    assert_graded("g++", "a.cpp", source, "CE", &[r#""link error: `hunt(int)` is never defined"#]);
    assert_graded("gcc", "a.c", "int mian() { return 0; }", "CE", &["`main` is never defined"]);
}

#[test]
fn an_import_from_outside_the_standard_library_gets_a_hint() {
    let python = "import os.path, sys\ntry:\n    import shark_tools as tools\nexcept ImportError:\n    print(33)";
    assert_graded("python3", "a.py", python, "AC", &["`shark_tools`", "standard library"]);
    let removed = "if False: from cgi import test\nprint(33)";
    assert_graded("python3", "a.py", removed, "AC", &["`cgi`"]);
    let node = "require('node:fs'); require('fs/promises'); require('shark-tools/fp')";
    assert_graded("node", "a.js", node, "RE", &["`shark-tools`", "standard library"]);
}

#[test]
fn a_module_of_javascript_is_checked_as_one() {
    let start = "import fs from 'fs';\n";
    let right = format!("{start}console.log(parseInt(fs.readFileSync(0, 'utf8')) + 26)");
    assert_graded("node", "a.js", right, "AC", &[r#""hints":[]"#]);
    assert_graded("node", "a.js", format!("{start}let = = 1"), "CE", &["a.js:2"]);
    assert_graded("node", "a.js", format!("{start}null.x"), "RE", &["at a.js:2"]);
}

#[test]
fn a_wrong_answer_that_does_not_repeat_says_so() {
    assert_graded("python3", "a.py", "import os\nprint(os.urandom(9).hex())", "WA", &["and then"]);
}

/// The first file is the source, and the other is one that it needs.
fn assert_needs_joining(tool: &str, files: [(&str, &str); 2], verdict: &str) {
    if has(tool) {
        let workdir = Workdir::with_sample();
        files.iter().for_each(|(name, text)| workdir.write(name, text));
        let report = workdir.grade(&format!("sample.in -s {}", files[0].0));
        assert_eq!(report["verdict"], verdict, "{report}");
        assert_mentions(&report["hints"], "A submission is one file");
        assert!(!report.to_string().contains("This is Python"), "{report}");
    }
}

#[test]
fn a_source_gets_no_file_from_beside_it() {
    let python = [("a.py", "from lib.sea import best\nprint(best)"), ("lib/sea.py", "best = 33")];
    assert_needs_joining("python3", python, "RE");
    let node = [("a.js", "console.log(require('./sea'))"), ("sea.js", "module.exports = 33")];
    assert_needs_joining("node", node, "RE");
    let classmate = "int main() { __builtin_printf(\"33\"); }";
    assert_needs_joining("gcc", [("b.c", "#include \"a.c\""), ("a.c", classmate)], "CE");
    let main = java("", "class Main", "System.out.print(Sea.ALL);");
    let sea = "class Sea { static int ALL = 33; }";
    assert_needs_joining("javac", [("Main.java", &main), ("Sea.java", sea)], "CE");
    assert_needs_joining("rustc", [("a.rs", "mod sea; fn main() {}"), ("sea.rs", "")], "CE");
}

#[test]
fn a_neighbour_does_not_hide_a_module_of_the_library() {
    if has("python3") {
        let workdir = Workdir::with_sample();
        workdir.write("queue.py", "oops");
        workdir.write("park.py", "import queue\nprint(33)");
        workdir.run("grade sample.in -s park.py").exits(0);
    }
}

#[test]
fn a_notebook_does_what_it_does_in_jupyter() {
    let cells = [
        "cd /content",
        "pwd",
        "pip install x==1",
        "!pip install x \\\n    y",
        "\n  cd = 30\n  cd += 2",
        "%%capture\nprint('noise')\nif cd:\n    cd += 1",
        "from __future__ import annotations\nfrom IPython.display import display",
        "def best(sea: Later) -> int:\n    display(sea)\n    return sea",
        "print(best(cd))",
    ];
    assert_graded("python3", "a.ipynb", notebook(&cells), "AC", &[r#""hints":[]"#]);
    let cells = ["def f(): pass", "from __future__ import annotations", "display(33)"];
    assert_graded("python3", "a.ipynb", notebook(&cells), "AC", &[]);
    let cells = ["a = []", "%%capture\nb = 0", "from __future__ import annotations\na[b]"];
    assert_graded("python3", "a.ipynb", notebook(&cells), "RE", &["at a.ipynb:5"]);
}

#[test]
fn java_in_cp949_with_carriage_returns_keeps_its_main_and_its_name() {
    let source = java("// 풀이", "public class 상어", JAVA_BODY).replace('\n', "\r");
    let source = encoding_rs::EUC_KR.encode(&source).0;
    assert_graded("javac", "a.java", source, "AC", &["not UTF-8", "class `상어`"]);
}

/// On Windows, `/dev/stdin` is rewritten to this name.
#[test]
fn the_stand_in_for_dev_stdin_works_in_every_call_of_node() {
    let source = "const fs = require('fs'), path = './teenshark-stdin';
        if (fs.existsSync(path) && fs.openSync(path))
            fs.createReadStream(path).on('data', board => console.log(parseInt(board) + 26));";
    assert_graded("node", "a.js", source, "AC", &[r#""hints":[]"#]);
}
