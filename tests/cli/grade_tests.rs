use std::io::Write;

use serde_json::json;

use crate::support::*;

const PAIRS: [(&str, &str); 9] = [
    ("g/sample_input_7.txt", "g/sample_output_7.txt"),
    ("h/input7.in", "h/output7.out"),
    ("a/1.in", "a/1.out"),
    ("a/data/secret/group 1/x.in", "a/data/secret/group 1/x.ans"),
    ("b/input1.txt", "b/output1.txt"),
    ("c/7/input.txt", "c/7/output.txt"),
    ("d/input/input00.txt", "d/output/output00.txt"),
    ("e/in/1.txt", "e/out/1.txt"),
    ("f/t1.in.txt", "f/t1.out.txt"),
];

pub fn zip(workdir: &Workdir, members: &[(&str, &[u8])]) {
    let mut writer = zip::ZipWriter::new(std::fs::File::create(workdir.path("tests.zip")).unwrap());
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn inputs_find_their_answers_in_every_arrangement_in_folders_and_zips() {
    let workdir = Workdir::new();
    let members: Vec<_> = PAIRS
        .iter()
        .flat_map(|&(input, answer)| [(input, SAMPLE.as_bytes()), (answer, b"\xef\xbb\xbf33\r\n")])
        .collect();
    members.iter().for_each(|(name, bytes)| workdir.write(&format!("t/{name}"), bytes));
    zip(&workdir, &members);
    for (paths, right) in [
        ("t", 9),
        ("tests.zip", 9),
        ("t/e/in t/e/out", 1),
        ("t/a/1.in", 1),
        ("t/b/input1.txt t/b/output1.txt", 1),
    ] {
        let counts =
            &workdir.run(&format!("grade {paths} --format json")).exits(0).json()["test_counts"];
        assert_eq!(
            *counts,
            json!({"right": right, "wrong": 0, "missing": 0, "invalid": 0}),
            "{paths}"
        );
    }
}

#[test]
fn wrong_missing_and_invalid_tests_are_listed_and_set_the_exit_code() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", SAMPLE);
    workdir.run("grade t").complains("1 test could not be checked");
    workdir.write("t/2.txt", format!("{SAMPLE}=> 33\n\n{SAMPLE}=> 34\n"));
    let faulty = workdir.run("grade t --format csv").exits(2).out.replace('\\', "/");
    assert!(
        faulty.contains("\nt/1.in,missing,,33,") && faulty.contains("\nt/2.txt#2,wrong,34,33,"),
        "{faulty}"
    );
    workdir.copy("tests/fixtures/inputs/two_answers.txt", "t/3.txt");
    let junit =
        workdir.run("grade t --format junit").complains("line 5: the answer is ambiguous").out;
    assert!(junit.contains(r#"failures="1""#) && junit.contains(r#"errors="2""#), "{junit}");
}

#[test]
fn the_remedy_for_a_missing_answer_is_one_that_works() {
    let workdir = Workdir::with_sample();
    zip(&workdir, &[("1.in", SAMPLE.as_bytes())]);
    assert!(workdir.run("grade sample.in").out.contains("--write-answers"));
    for done in [workdir.feed("grade -", SAMPLE), workdir.run("grade tests.zip")] {
        assert!(done.out.contains("--dir mended") && !done.out.contains("--write-answers"));
    }
    zip(&workdir, &[("1.in", SAMPLE.as_bytes()), ("1.out", b"")]);
    assert!(!workdir.run("grade tests.zip").complains("is empty").err.contains("--write-answers"));
}

#[test]
fn the_command_that_mends_a_set_reads_it_as_grade_did() {
    let workdir = Workdir::new();
    let board = SAMPLE.replace('\n', " ");
    workdir.write("set.txt", format!("id,grid,expected\n# old,{board},33\na,{board},34\n"));
    let flags = "--layout csv --encoding cp949 --board-column grid --hash-rows skip";
    let advice = workdir.run(&format!("grade set.txt {flags}")).exits(1).out;
    let mut commands = advice.lines().filter_map(|line| line.split_once("teenshark solve"));
    workdir.run(&format!("solve{}", commands.next().unwrap().1)).exits(0);
    assert_eq!(workdir.files("mended"), ["1.in", "1.out"]);
    assert_eq!(workdir.read("mended/1.out"), "33\n");
}

#[test]
fn an_answer_file_holds_one_number_for_each_board() {
    let workdir = Workdir::new();
    workdir.write("1.in", SAMPLE.repeat(2));
    for (answers, code) in [("33\n33\n", 0), ("33 34", 1), ("33 33 33", 2), ("thirty", 2)] {
        workdir.write("1.out", answers);
        workdir.run("grade 1.in").exits(code);
    }
}

#[test]
fn a_zip_cannot_write_anywhere_or_expand_without_limit() {
    let workdir = Workdir::new();
    let outside = workdir.path("escaped.in");
    zip(
        &workdir,
        &[
            ("../up.in", SAMPLE.as_bytes()),
            ("../up.out", b"33"),
            (outside.to_str().unwrap(), format!("{SAMPLE}=> 33").as_bytes()),
        ],
    );
    workdir.run("grade tests.zip").exits(0);
    assert_eq!(workdir.files(""), ["tests.zip"]);

    zip(&workdir, &[("bomb.in", SAMPLE.as_bytes())]);
    let mut bytes = std::fs::read(workdir.path("tests.zip")).unwrap();
    let size = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap() + 24;
    // A member that holds more than it declares is read no further than that.
    bytes[size] = 3;
    workdir.write("tests.zip", &bytes);
    workdir.run("grade tests.zip").complains("checksum");
    bytes[size + 3] = 17;
    workdir.write("tests.zip", &bytes);
    workdir.run("grade tests.zip").complains("over 256 MB");
    workdir.write("tests.zip", &std::fs::read(workdir.path("tests.zip")).unwrap()[..100]);
    workdir.run("grade tests.zip").complains("tests.zip: cannot read");
}

#[test]
fn two_answer_files_of_one_name_fail_a_zip() {
    let workdir = Workdir::new();
    zip(&workdir, &[("1.in", SAMPLE.as_bytes()), ("1.out", b"33"), ("./1.out", b"34")]);
    workdir.run("grade tests.zip").complains("two files of this name");
}

#[test]
fn a_source_is_never_read_as_a_test() {
    let workdir = Workdir::new();
    workdir.write("mine.cpp", SAMPLE);
    workdir.run("grade mine.cpp").complains("type -s mine.cpp");
    workdir.run("grade").complains("nothing to check");
}

#[track_caller]
fn assert_all_right(workdir: &Workdir, paths: &str, right: u32) -> String {
    let done = workdir.run(&format!("grade {paths} --format json")).exits(0);
    let counts = json!({"right": right, "wrong": 0, "missing": 0, "invalid": 0});
    assert_eq!(done.json()["test_counts"], counts, "{paths}");
    done.err
}

#[test]
fn files_as_other_tools_save_them_give_the_expected_results() {
    let (workdir, folder) = (Workdir::new(), project("tests/fixtures/collections"));
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() >= 10);
    for row in table.lines().skip(1) {
        let [file, command, result, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let run = |flags| {
            let mut command = workdir.command(&format!("{command} {file} {flags}"));
            finish(command.current_dir(&folder).spawn().unwrap())
        };
        let words = |done: Done| done.out.split_whitespace().collect::<Vec<_>>().join(" ");
        match result {
            "3 right" => assert!(words(run("").exits(0)).contains("3 tests: 3 right"), "{row}"),
            "error at line 2" => {
                run("").complains("line 2");
                assert_eq!(words(run("--keep-going")), "65 error 69");
            }
            answers => assert_eq!(words(run("").exits(0)), answers, "{row}"),
        }
    }
}

#[test]
fn cp949_names_in_a_zip_need_no_flag() {
    let workdir = Workdir::new();
    workdir.copy("tests/fixtures/collections/korean_windows.zip", "k.zip");
    let names = |flags| {
        let line = format!("grade k.zip k.zip --strict --format json {flags}");
        workdir.run(&line).json()["faulty_tests"].to_string()
    };
    let is_hangul = |letter| ('가'..='힣').contains(&letter);
    assert!(names("").contains(is_hangul) && !names("").contains('%'));
    assert_eq!(names("--encoding euc-kr"), names(""));
    assert_all_right(&workdir, "k.zip", 3);
}

#[test]
fn names_pair_however_hangul_is_composed_and_keep_their_case_apart() {
    let workdir = Workdir::new();
    let other = SAMPLE.replacen("7 6 2 3", "2 3 7 6", 1);
    let answer = workdir.feed("solve", &other).out;
    assert_ne!(answer, "33\n");
    zip(
        &workdir,
        &[
            ("상어.in", SAMPLE.as_bytes()),
            ("\u{1109}\u{1161}\u{11bc}\u{110b}\u{1165}.out", b"33"),
            ("A.in", SAMPLE.as_bytes()),
            ("A.out", b"33"),
            ("a.in", other.as_bytes()),
            ("a.out", answer.as_bytes()),
            ("01", SAMPLE.as_bytes()),
            ("01.a", b"33"),
        ],
    );
    assert_all_right(&workdir, "tests.zip", 4);
}

#[test]
fn a_file_with_boards_is_read_or_named_whatever_it_is_called() {
    let stated = format!("{SAMPLE}=> 33\n");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(SAMPLE.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    let plain =
        ["week.c.txt", "v1.2", ".hidden", ".old/1.in", "x.md", "readme.txt", "x.out", "x.a"];
    let files = plain.map(|name| (name, stated.as_bytes()));
    for (name, bytes) in files.into_iter().chain([("x.md.gz", &packed[..])]) {
        let workdir = Workdir::new();
        workdir.write("t/first.txt", &stated);
        workdir.write(&format!("t/{name}"), bytes);
        zip(&workdir, &[("first.txt", stated.as_bytes()), (name, bytes)]);
        for tests in ["t", "tests.zip"] {
            for (command, both) in [("grade", "2 right"), ("solve", "33\n33\n")] {
                let Done { out, err, .. } = workdir.run(&format!("{command} {tests}")).exits(0);
                let is_named = err.replace('\\', "/").contains(&format!("{name}: it holds boards"));
                assert!(out.contains(both) != is_named, "{command} {tests} {name}\n{out}{err}");
            }
        }
    }
}

#[test]
fn pictures_and_documents_are_passed_over() {
    let workdir = Workdir::new();
    workdir.write("t/1.txt", format!("{SAMPLE}=> 33\n"));
    for name in ["board.png", "scan.tiff", "문제.hwp", "statement.pdf", ".DS_Store"] {
        workdir.copy("docs/explain.png", &format!("t/{name}"));
    }
    workdir.write("t/notes.txt", "Ask about week 3.\n");
    assert!(assert_all_right(&workdir, "t", 1).contains("scan.tiff: it is not lines of text"));
    assert_eq!(workdir.run("solve t").exits(0).out, "33\n");
}

#[cfg(unix)]
#[test]
fn one_unreadable_entry_does_not_stop_keep_going() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", SAMPLE);
    std::os::unix::fs::symlink("gone", workdir.path("t/2.in")).unwrap();
    workdir.write("t/3.in", SAMPLE);
    assert_eq!(workdir.run("solve t --keep-going").complains("2.in").out.matches("33").count(), 2);
}

#[test]
fn a_member_that_cannot_be_unpacked_fails_a_zip_unless_it_is_a_document() {
    // Offsets in an entry of the central directory, and values that mean encrypted, and PPMd.
    for (field, value) in [(8, 1), (10, 98)] {
        for (name, code) in [("statement.pdf", 0), ("notes.txt", 2), ("2.in", 2)] {
            let workdir = Workdir::new();
            zip(&workdir, &[("1.in", SAMPLE.as_bytes()), ("1.out", b"33"), (name, &[b'x'; 100])]);
            let mut bytes = std::fs::read(workdir.path("tests.zip")).unwrap();
            let entry = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
            bytes[entry + field] = value;
            workdir.write("tests.zip", bytes);
            let done = workdir.run("grade tests.zip").exits(code);
            assert!(done.out.contains("1 right"), "{}", done.out);
            assert_eq!(done.err.contains(name), name != "statement.pdf", "{}", done.err);
        }
    }
}

#[test]
fn two_tests_are_not_given_one_answer_file() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", SAMPLE);
    workdir.run("gen --seed 1 -o t/1.txt").exits(0);
    workdir.run("grade t --write-answers").complains("no answer file of its own");
    assert_eq!(workdir.files("t"), ["1.in", "1.txt"]);
}
