//! A file gives its own ids and answers, or an error.

use std::io::{Read, Write};

use serde_json::json;

use crate::support::*;

fn run(line: &str) -> Done {
    let mut command = Workdir::new().command(line);
    finish(command.current_dir(project("tests/fixtures/field_files")).spawn().unwrap())
}

/// In `template`, `L` is the first sample on one line, and `V` the same between commas.
fn filled(template: &str) -> String {
    let board = SAMPLE.trim().replace('\n', " ");
    template.replace('L', &board).replace('V', &board.replace(' ', ","))
}

fn with_file(template: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("t.txt", filled(template));
    workdir
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_counts(done: &Done, [right, wrong, missing, invalid]: [u32; 4]) {
    let counts = json!({"right": right, "wrong": wrong, "missing": missing, "invalid": invalid});
    assert_eq!(done.json()["test_counts"], counts, "{}", done.out);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn grade_reads_the_answers_under_every_name() {
    assert_counts(&run("grade labels.txt --format json").exits(1), [1, 3, 0, 0]);
    assert_counts(&run("grade two_answer_columns.csv --format json").exits(1), [1, 1, 0, 0]);
    for tests in [
        "in_out.json",
        "input_output.csv",
        "inp_out",
        "expect",
        "short_header.csv",
        "sqlite_pipes.csv",
    ] {
        assert_counts(&run(&format!("grade {tests} --format json")).exits(1), [2, 1, 0, 0]);
    }
    for text in [
        "L\n- **Expected output**: 34",
        "L\n### 정답은 34입니다.",
        "L\n> The answer is `34` // week 3",
        "입력: L\n[출력] 34",
        "board = [V]\nanswer = 34",
        "이름,입력,예상 출력\n김,L,34",
        "{\"\\uc785\\ub825\": \"L\", \"expectedOutput\": [\"34\\n\"]}",
    ] {
        assert_counts(&with_file(text).run("grade t.txt --format json").exits(1), [0, 1, 0, 0]);
    }
}

#[test]
fn a_file_with_a_tests_stem_is_its_answer_whatever_the_extension() {
    for (test, answer) in [
        ("1.in", "1.res"),
        ("1.i", "1.o"),
        ("1.dat", "1.out"),
        ("1.in", "1"),
        ("board1.txt", "answer1.txt"),
    ] {
        let workdir = Workdir::new();
        workdir.write(&format!("t/{test}"), SAMPLE);
        workdir.write(&format!("t/{answer}"), "34\n");
        for path in ["t".to_owned(), format!("t/{test}")] {
            assert_counts(&workdir.run(&format!("grade {path} --format json")), [0, 1, 0, 0]);
        }
        assert_eq!(workdir.run("solve t").exits(0).out, "33\n");
    }
    let workdir = with_file("7 6 2 3 15 6 9 8");
    workdir.write("t.in", SAMPLE);
    workdir.run("solve .").complains("t.txt: line 1");
}

#[test]
fn text_that_could_be_an_answer_is_shown_and_never_written_over() {
    for (text, shown) in [
        ("L\n=> 33\nL\nBest score: 34\n", "line 4: `Best score: 34`"),
        ("L # 34\n", "line 1: `# 34`"),
        ("V // 34\n", "`// 34`"),
        ("id,board,score\na,L,\nb,L,\nc,L,34\nd,L,\ne,L,\n", "column C (score): `34`"),
        ("{\"board\": [V], \"best\": 34}\n", "`best`: `34`"),
    ] {
        let workdir = with_file(text);
        assert!(!workdir.run("grade t.txt").complains(shown).out.contains("--write-answers"));
        workdir.run("grade t.txt --write-answers").complains(shown);
        assert_eq!(workdir.files(""), ["t.txt"]);
        workdir.run(&format!("grade t.txt -c {}", right_command())).exits(0);
    }
    for text in ["Case 1\nL\n\nCase 2\nL\n", "id,board,note\n1,L,hard\n"] {
        let workdir = with_file(text);
        assert!(workdir.run("grade t.txt").exits(2).out.contains("--write-answers"));
        workdir.run("grade t.txt --write-answers").exits(0);
    }
}

#[test]
fn two_stated_answers_are_an_error_if_they_differ() {
    for text in [
        "L\nAnswer: 33\n?\n",
        "board,expected,output\nL,33,?\n",
        "{\"in\": \"L\", \"ans\": 33, \"out\": ?}",
    ] {
        with_file(&text.replace('?', "33")).run("grade t.txt").exits(0);
        with_file(&text.replace('?', "34")).run("grade t.txt").complains("ambiguous");
    }
    let workdir = with_file("L\n=> 33\n");
    workdir.write("t.out", "34\n");
    workdir.run("grade t.txt").complains("it states 33, but its answer file 34");
}

#[test]
fn strict_reads_a_redirected_file_twice() {
    let workdir = Workdir::with_sample();
    let mut command = workdir.command("grade --strict - --format json");
    command.stdin(std::fs::File::open(workdir.path("sample.in")).unwrap());
    assert_counts(&finish(command.spawn().unwrap()).exits(2), [0, 0, 1, 0]);
}

#[test]
fn no_id_is_made_up_beside_the_users_own() {
    let ids = |done: Done| {
        let rows = done.exits(0).json();
        let id = |row: &serde_json::Value| row["id"].as_str().unwrap().to_owned();
        rows.as_array().unwrap().iter().map(id).collect::<Vec<_>>().join("/")
    };
    for (file, expected) in [
        ("pandas_index.csv", "0/1/5"),
        ("own_id.csv", "907/15/3"),
        ("blank_id.csv", "2//5"),
        ("keyed_records.json", "3/1/2"),
        ("short_header.csv", "1/2/3"),
    ] {
        assert_eq!(ids(run(&format!("solve {file} --format json"))), expected, "{file}");
    }
    for (text, expected) in [
        ("board,note\nL,a\nL,b\n", "1/2"),
        ("board,expected\n\"x\",L,33\n\"y\",L,33\n", "x/y"),
        ("{\"no\": 7, \"board\": [V]}\n", "7"),
        ("{\"board\": [V]}\n{\"id\": 1, \"board\": [V]}\n", "/1"),
        ("{\"a\": {\"n\": 1, \"board\": [V]}, \"b\": {\"name\": \"c\", \"board\": [V]}}", "a/c"),
        ("{\"id\": 9, \"case\": {\"board\": [V]}}\n", "9"),
    ] {
        assert_eq!(ids(with_file(text).run("solve t.txt --format json")), expected, "{text}");
    }
    let late = with_file(&("V\n".repeat(20_000) + "1,V\n"));
    late.run("solve t.txt --format csv").complains("give every board an id");
}

#[test]
fn rows_are_told_from_headings_comments_and_headers() {
    for (file, answers) in [
        ("numpy_cell.csv", "6 22 1"),
        ("statement.md", "14 4 5"),
        ("trailing_answer.txt", "14 4 5"),
        ("polars_columns.ndjson", "97 30 127"),
    ] {
        assert_eq!(words(&run(&format!("solve {file}")).exits(0).out), answers, "{file}");
    }
    for (file, answers, cause) in [
        ("bad_row_as_header.csv", "33 error 33", "id \"b\""),
        ("empty_cell.csv", "33 error 43", "line 3: it is empty"),
        ("hash_boards.txt", "error", "behind `#`"),
        ("two_headers.csv", "error", "line 2: a second header"),
    ] {
        assert_eq!(
            words(&run(&format!("solve {file} --keep-going")).complains(cause).out),
            answers
        );
    }
    for (text, answers) in [
        ("Run 1 of 2, 2024-03-15 10:30:00\nL // ok\nFrom (0, 0) to (1, 1)\nL#2\n", "33 33"),
        ("board\n\"[V]\"\n\"\"\n\"[V]\"\n", "33 error 33"),
        ("L\n7 #REF! 2 3\n#REF! 6 2 3 15\nL\n", "33 error error 33"),
        ("id,board\na,L\nid,board\nb,L\nboard,id\nL,c\n", "33 33 error error"),
    ] {
        assert_eq!(words(&with_file(text).run("solve t.txt --keep-going").out), answers, "{text}");
    }
}

#[test]
fn gzip_is_read_from_a_pipe_and_with_zeros_behind_it() {
    let workdir = Workdir::new();
    let packed = [gzip(SAMPLE.as_bytes()), vec![0; 600]].concat().repeat(2);
    let mut child = workdir.start("solve");
    child.stdin.take().unwrap().write_all(&packed).unwrap();
    assert_eq!(finish(child).exits(0).out, "33\n33\n");
    workdir.write("t.gz", [&packed[..], b"more text than a header"].concat());
    workdir.run("solve t.gz").complains("cannot read");
}

#[test]
fn an_input_that_is_rewritten_during_the_run_is_an_error() {
    let text = filled("L\n").repeat(300_000);
    let workdir = Workdir::new();
    workdir.write("t.txt", &text);
    let file = std::fs::File::options().write(true).open(workdir.path("t.txt")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    // The run cannot get far while nobody reads its output.
    let mut child = workdir.start("solve t.txt -j1 --format jsonl");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    (&file).write_all(text.as_bytes()).unwrap();
    finish(child).complains("it changed while it was being read");
}

#[test]
fn a_zips_names_are_decoded_together() {
    // In CP949 the first is 치, though it is UTF-8 too, and the second is 상어.
    for (second, expected) in [(&b"\xbb\xf3\xbe\xee"[..], "치.in"), (b"bbbb", "ġ.in")] {
        let workdir = Workdir::new();
        crate::grade_tests::zip(
            &workdir,
            &[("~~.in", SAMPLE.as_bytes()), ("^^^^.in", SAMPLE.as_bytes())],
        );
        let mut bytes = std::fs::read(workdir.path("tests.zip")).unwrap();
        for (stand_in, name) in [("~~.in", &b"\xc4\xa1"[..]), ("^^^^.in", second)] {
            for at in memchr::memmem::find_iter(&bytes.clone(), stand_in) {
                bytes[at..][..name.len()].copy_from_slice(name);
            }
        }
        workdir.write("tests.zip", bytes);
        assert!(workdir.run("solve tests.zip --format csv").exits(0).out.contains(expected));
    }
}
