use std::io::{BufRead, BufReader, Write};

use crate::support::*;

#[test]
fn the_first_sample_prints_33_and_nothing_else() {
    assert_eq!(Workdir::new().feed("solve", SAMPLE).exits(0).out, "33\n");
}

#[test]
fn fields_depend_on_flags_alone() {
    let out = |flags| Workdir::new().feed(&format!("solve {flags}"), SAMPLE).exits(0).out;
    assert_eq!(out("--route"), "33\t7 15 11\n");
    assert_eq!(out("--format csv"), "file,id,answer\n-,1,33\n");
    assert_eq!(
        out("--format csv --route --keep-going"),
        "file,id,answer,route,error\n-,1,33,7 15 11,\n"
    );
    assert_eq!(
        out("--format jsonl --route"),
        "{\"file\":\"-\",\"id\":\"1\",\"answer\":33,\"route\":[7,15,11]}\n"
    );
    let bad =
        Workdir::new().feed("solve --format jsonl --route --keep-going", "1 2 3 4").exits(2).json();
    assert!(bad["answer"].is_null() && bad["route"].is_null());
    assert_mentions(&bad["error"], "line 1");
}

#[test]
fn after_an_error_the_json_array_is_left_open() {
    let input = format!("{SAMPLE}\n1 2 3 4\n");
    let stopped = Workdir::new().feed("solve --format json", &input).exits(2);
    assert_eq!(stopped.out, "[\n{\"file\":\"-\",\"id\":\"1\",\"answer\":33}");
    let whole = Workdir::new().feed("solve --format json --keep-going", &input).exits(2);
    assert_eq!(whole.json().as_array().unwrap().len(), 2);
}

#[test]
fn an_id_is_written_whole_whatever_its_length_and_its_files_name() {
    let workdir = Workdir::new();
    let file = format!("{}.csv", "long".repeat(20));
    for len in [1, 31, 32, 33, 100] {
        let id = "x".repeat(len);
        workdir.write(
            &file,
            format!("id,board\n{}", format!("{id},{}\n", SAMPLE.replace('\n', " ")).repeat(3)),
        );
        let out = |format| workdir.run(&format!("solve {file} --keep-going --format {format}")).out;
        assert_eq!(
            out("csv"),
            format!("file,id,answer,error\n{}", format!("{file},{id},33,\n").repeat(3))
        );
        let row = format!("{{\"file\":\"{file}\",\"id\":\"{id}\",\"answer\":33,\"error\":null}}\n");
        assert_eq!(out("jsonl"), row.repeat(3));
    }
}

#[test]
fn files_as_people_save_them_give_their_listed_results() {
    let workdir = Workdir::new();
    let table = std::fs::read_to_string(project("tests/fixtures/inputs/expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, result, note] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        workdir.copy(&format!("tests/fixtures/inputs/{file}"), file);
        let answers =
            |flags| workdir.run(&format!("solve {file} {flags}")).out.trim().replace('\n', " ");
        match result.strip_prefix("error at ") {
            Some(line) => {
                drop(workdir.run(&format!("solve {file}")).complains(&format!("{file}: {line}:")))
            }
            None => assert_eq!(answers(""), result, "{file}"),
        }
        if let Some((_, going_on)) = note.split_once("--keep-going gives ") {
            assert_eq!(answers("--keep-going"), going_on, "{file}");
        }
    }
}

#[test]
fn a_board_is_answered_and_a_bad_one_ends_the_run_before_the_input_ends() {
    let workdir = Workdir::new();
    let mut child = workdir.start("solve");
    let (mut stdin, mut answer) = (child.stdin.take().unwrap(), String::new());
    stdin.write_all(SAMPLE.as_bytes()).unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "33\n");
    stdin.write_all(SAMPLE.replace("15", "7").as_bytes()).unwrap();
    finish(child).complains("line 5: fish 7 stands twice");
}

#[test]
fn answers_do_not_depend_on_engine_split_or_threads() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 40000 -o boards.txt").exits(0);
    let expected =
        workdir.run("solve boards.txt -j1 --engine reference --split boards").exits(0).out;
    assert_eq!(expected.lines().count(), 40000);
    for flags in ["-j1", "-j5", "-j3 --split boards", "-j3 --engine reference"] {
        assert!(workdir.run(&format!("solve boards.txt {flags}")).out == expected, "{flags}");
    }
}

#[test]
fn the_first_bad_board_is_reported_at_its_line_deep_into_every_layout() {
    let workdir = Workdir::new();
    for (layout, line, boards_before) in
        [("lines", 30_001, 30_000), ("judge", 150_001, 30_000), ("csv", 30_002, 30_000)]
    {
        let clean = workdir.run(&format!("gen --seed 1 --count 50000 --layout {layout}")).out;
        let spoil = |(at, text): (usize, &str)| {
            if at + 1 == line || at + 1 == line + 15_000 { format!("{text}x") } else { text.into() }
        };
        workdir
            .write("boards", clean.lines().enumerate().map(spoil).collect::<Vec<_>>().join("\r\n"));
        for threads in [1, 4] {
            let done = workdir
                .run(&format!("solve boards -j{threads}"))
                .complains(&format!("line {line}:"));
            assert_eq!((done.out.lines().count(), done.err.lines().count()), (boards_before, 1));
        }
        let all = workdir.run("solve boards --keep-going").exits(2).out;
        assert_eq!((all.lines().count(), all.lines().nth(boards_before)), (50_000, Some("error")));
    }
}

#[test]
fn a_folder_is_read_in_natural_order_without_its_answers_and_documents() {
    let workdir = Workdir::new();
    ["t/10.in", "t/2.in", "t/more/answers_inside.txt", "t/.hidden", "t/README.md"]
        .iter()
        .for_each(|name| workdir.write(name, SAMPLE));
    ["t/2.out", "t/output7.txt"].iter().for_each(|name| workdir.write(name, "33\n"));
    workdir.write("t/a.out", b"\x7fELF\0");
    workdir.write("t/notes.txt", "for week 3\n");
    let done = workdir.run("solve t --format csv").exits(0);
    assert_eq!(
        done.out.replace('\\', "/"),
        "file,id,answer\nt/2.in,1,33\nt/10.in,1,33\nt/more/answers_inside.txt,1,33\n"
    );
    assert!(done.err.contains("notes.txt: no boards"));
    workdir.write("t/3.in", "");
    workdir.run("solve t").complains("3.in: no boards found");
}

#[test]
fn unreadable_and_empty_inputs_are_errors() {
    let workdir = Workdir::with_sample();
    workdir.run("solve missing.txt").complains("missing.txt: cannot read");
    assert_eq!(workdir.run("solve missing.txt sample.in --keep-going").exits(2).out, "error\n33\n");
    workdir.feed("solve", "").complains("no boards found");
    workdir.run("gen --seed 1 --count 5000 -o whole.gz").exits(0);
    let packed = std::fs::read(workdir.path("whole.gz")).unwrap();
    workdir.write("cut.gz", &packed[..packed.len() - 4]);
    workdir.run("solve cut.gz").complains("cannot read");
}

#[test]
fn ids_stay_text_and_are_never_garbled() {
    let workdir = Workdir::new();
    let numbers = SAMPLE.trim().replace([' ', '\n'], ",");
    let ids = |input: String| workdir.feed("solve --format csv", &input).exits(0).out;
    assert_eq!(
        ids(format!("=1+1,{numbers}\n\"a,\"\"b\",{numbers}\n")),
        "file,id,answer\n-,'=1+1,33\n-,\"a,\"\"b\",33\n"
    );
    assert!(ids(format!("-A1,{numbers}\n")).contains("'-A1"));
    workdir.write("cp949.csv", [&b"\xbb\xf3\xbe\xee,"[..], numbers.as_bytes()].concat());
    workdir.run("solve cp949.csv --format csv").complains("--encoding euc-kr");
    assert!(
        workdir
            .run("solve cp949.csv --format csv --encoding euc-kr")
            .exits(0)
            .out
            .contains(",상어,33")
    );
}

#[test]
fn a_forced_layout_refuses_another() {
    Workdir::new()
        .feed("solve --layout lines", SAMPLE)
        .complains("line 1: 8 numbers, but a board has 32");
}

#[test]
fn the_benchmark_reports_every_stage_engine_and_thread_count() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 500 -o boards.csv").exits(0);
    let report = workdir.run("bench boards.csv -j2 --duration 0.01 --format json").exits(0).json();
    let rows = report["results"].as_array().unwrap();
    for (field, value) in [
        ("stage", "parse"),
        ("stage", "file-to-file"),
        ("engine", "scalar"),
        ("engine", "reference"),
        ("split", "boards"),
        ("boards", "largest"),
    ] {
        assert!(rows.iter().any(|row| row[field] == value), "{field} {value}");
    }
    assert!(rows.iter().any(|row| row["threads"] == 2 && row["scaling"].is_f64()));
    assert_eq!(report["boards"], 500);
}
