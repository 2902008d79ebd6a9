//! Small programs with the habits of real submissions, each against its row of `expected.tsv`.

use crate::support::*;

#[test]
fn each_program_gets_its_expected_verdict_and_words() {
    if !["gcc", "g++", "javac", "python3", "node"].into_iter().all(has) {
        return;
    }
    let folder = project("tests/programs");
    let mut command = Workdir::new().command("grade sample.in -s . --format json");
    let report = finish(command.current_dir(&folder).spawn().unwrap()).json();
    let expected = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let entries =
        ["submissions", "not_graded"].map(|list| report[list].as_array().unwrap().clone());
    let entries = entries.concat();
    assert_eq!(entries.len(), expected.lines().count() - 1);
    for row in expected.lines().skip(1) {
        let [file, verdict, words] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let entry = entries.iter().find(|entry| entry["name"] == format!("./{file}")).unwrap();
        assert!(verdict == "any" || entry["verdict"] == verdict, "{entry}");
        assert!(format!("{} {}", entry["message"], entry["hints"]).contains(words), "{entry}");
    }
}
