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

fn zip(desk: &Desk, members: &[(&str, &[u8])]) {
    let mut writer = zip::ZipWriter::new(std::fs::File::create(desk.path("tests.zip")).unwrap());
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn inputs_find_their_answers_in_every_arrangement_in_folders_and_zips() {
    let desk = Desk::new();
    let members: Vec<_> = PAIRS
        .iter()
        .flat_map(|&(input, answer)| [(input, SAMPLE.as_bytes()), (answer, b"\xef\xbb\xbf33\r\n")])
        .collect();
    members.iter().for_each(|(name, bytes)| desk.write(&format!("t/{name}"), bytes));
    zip(&desk, &members);
    for (paths, right) in [
        ("t", 9),
        ("tests.zip", 9),
        ("t/e/in t/e/out", 1),
        ("t/a/1.in", 1),
        ("t/b/input1.txt t/b/output1.txt", 1),
    ] {
        let counts =
            &desk.run(&format!("grade {paths} --format json")).exits(0).json()["test_counts"];
        assert_eq!(
            *counts,
            json!({"right": right, "wrong": 0, "missing": 0, "invalid": 0}),
            "{paths}"
        );
    }
}

#[test]
fn wrong_missing_and_invalid_tests_are_listed_and_set_the_exit_code() {
    let desk = Desk::new();
    desk.write("t/1.in", SAMPLE);
    desk.run("grade t").complains("nothing to check");
    desk.write("t/2.txt", format!("{SAMPLE}=> 33\n\n{SAMPLE}=> 34\n"));
    let faulty = desk.run("grade t --format csv").exits(1).out.replace('\\', "/");
    assert!(
        faulty.contains("\nt/1.in,missing,,33,") && faulty.contains("\nt/2.txt#2,wrong,34,33,"),
        "{faulty}"
    );
    desk.copy("tests/inputs/two_answers.txt", "t/3.txt");
    let junit = desk.run("grade t --format junit").complains("line 5: the answer is ambiguous").out;
    assert!(junit.contains(r#"failures="1""#) && junit.contains(r#"errors="1""#), "{junit}");
}

#[test]
fn an_answer_file_holds_one_number_for_each_board() {
    let desk = Desk::new();
    desk.write("1.in", SAMPLE.repeat(2));
    for (answers, code) in [("33\n33\n", 0), ("33 34", 1), ("33 33 33", 2), ("thirty", 2)] {
        desk.write("1.out", answers);
        desk.run("grade 1.in").exits(code);
    }
}

#[test]
fn a_zip_cannot_write_anywhere_or_expand_without_limit() {
    let desk = Desk::new();
    let outside = desk.path("escaped.in");
    zip(
        &desk,
        &[
            ("../up.in", SAMPLE.as_bytes()),
            ("../up.out", b"33"),
            (outside.to_str().unwrap(), SAMPLE.as_bytes()),
        ],
    );
    desk.run("grade tests.zip").exits(0);
    assert_eq!(desk.files(""), ["tests.zip"]);

    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![b'\n'; 1 << 20]).unwrap();
    zip(&desk, &[("bomb.in.gz", &packer.finish().unwrap().repeat(257))]);
    desk.run("grade tests.zip").complains("over 256 MB");
    desk.write("tests.zip", &std::fs::read(desk.path("tests.zip")).unwrap()[..100]);
    desk.run("grade tests.zip").complains("tests.zip: cannot read");
}

#[test]
fn a_source_is_never_read_as_a_test() {
    let desk = Desk::new();
    desk.write("mine.cpp", SAMPLE);
    desk.run("grade mine.cpp").complains("type -s mine.cpp");
    desk.run("grade").complains("nothing to check");
}
