//! Finds the input and output that a program was written for, so that its logic can be graded.
//!
//! The program first meets the judge's own conditions, on the judge's first sample. Only if it fails
//! is anything changed, and a change is kept only if runs show that the program was written for it.

use std::ops::Range;
use std::path::{Component, Path};

use tree_sitter::Node;

use crate::judge::{
    Ending, Judge, JudgeError, LocalIo, Observation, OfferedFile, Program, Runner, SAMPLES, Syntax,
    Variant, nodes, tokens, without_label,
};

/// Names of files that are tried for one program. Each may cost a time limit.
const MOST_NAMES: usize = 5;

/// The program with the changes that it needs, and a hint for each. A command is left as it is.
pub(super) fn adapt_to_local_io(
    judge: &Judge,
    program: Program,
    hints: &mut Vec<String>,
) -> Result<Program, JudgeError> {
    if program.language().is_none() {
        return Ok(program);
    }
    let mut trial = Trial::new(judge, program)?;
    if !trial.is_right()
        && let Some(with_file) = trial.with_file()?
    {
        trial = with_file;
    }
    if !trial.is_right()
        && let Some(with_count) = trial.with_count()?
    {
        trial = with_count;
    }
    trial.find_unread_files()?;
    let got = tokens(&trial.run.output);
    let local_io = &mut trial.program.local_io;
    local_io.is_labelled = without_label(&got) != got;
    for OfferedFile { as_written, is_read, .. } in &local_io.files {
        hints.extend(as_written.as_ref().map(|name| match is_read {
            true => {
                format!("It reads {name}, which a judge does not provide: read standard input.")
            }
            false => format!("It opens {name}, in a folder that a judge lacks: remove that."),
        }));
    }
    if local_io.is_counted {
        hints.push(
            "It reads a count of cases first, which the real judge does not send: read one board."
                .into(),
        );
    }
    if local_io.is_labelled {
        hints.push(
            "It prints a label such as `#1`, which the real judge refuses: print the answer alone."
                .into(),
        );
    }
    Ok(trial.program)
}

/// A program, and what it does on the first sample.
struct Trial<'a> {
    judge: &'a Judge,
    program: Program,
    run: Observation,
}

impl<'a> Trial<'a> {
    fn new(judge: &'a Judge, program: Program) -> Result<Self, JudgeError> {
        let count = if program.local_io.is_counted { "1\n" } else { "" };
        let run = Runner::new(judge, &program).feed(&format!("{count}{}", SAMPLES[0].0), None)?;
        Ok(Self { judge, program, run })
    }

    fn feed(&self, lines: &[&str]) -> Result<Observation, JudgeError> {
        Runner::new(self.judge, &self.program).feed(&lines.concat(), None)
    }

    fn is_right(&self) -> bool {
        answers(&self.run, SAMPLES[0].1)
    }

    fn behaves_as(&self, other: &Observation) -> bool {
        let own = &self.run;
        match (own.ending, other.ending) {
            // Which limit a runaway meets first is a matter of chance.
            (Ending::Stopped(_), Ending::Stopped(_)) => true,
            _ => {
                own.ending == other.ending
                    && own.output == other.output
                    && self.program.located_error(own) == self.program.located_error(other)
            }
        }
    }

    /// With the board in the file that it opens. A path that leads out of its folder is first
    /// rewritten, in our copy.
    fn with_file(&self) -> Result<Option<Self>, JudgeError> {
        if let Some(found) = self.with_file_in_its_folder()? {
            return Ok(Some(found));
        }
        let written = self.program.text().unwrap_or_default();
        let mut paths = strings(&self.program);
        paths.retain(|path| leads_away(&written[path.clone()]));
        if paths.is_empty() {
            return Ok(None);
        }
        let mut text = written.to_owned();
        for path in paths.iter().rev() {
            text.replace_range(path.clone(), &redirected(&written[path.clone()]));
        }
        let variant = Variant { text: Some(text), ..Variant::default() };
        let Ok(program) = self.judge.build_variant(&self.program, &variant)? else {
            return Ok(None);
        };
        let Some(mut found) = Self::new(self.judge, program)?.with_file_in_its_folder()? else {
            return Ok(None);
        };
        // A program that only wants the file to exist is after something other than its board.
        if found.behaves_as(&found.feed(&[])?) {
            return Ok(None);
        }
        let files = &mut found.program.local_io.files;
        for name in files.iter_mut().filter_map(|file| file.as_written.as_mut()) {
            for path in paths.iter().map(|path| &written[path.clone()]) {
                *name = name.replacen(&redirected(path), &path.replace(r"\\", r"\"), 1);
            }
        }
        Ok(Some(found))
    }

    fn with_file_in_its_folder(&self) -> Result<Option<Self>, JudgeError> {
        let names = self.file_names();
        // One that needs two files may die in the same way with either alone.
        for names in names.chunks(1).chain(names.get(..2)) {
            let Some(mut offered) = self.also_offering(names)? else { continue };
            // One that never does the same thing twice would seem to depend on any file.
            if !self.behaves_as(&offered.run)
                && (offered.is_right() || offered.behaves_as(&offered.feed(&[SAMPLES[0].0])?))
            {
                while let Some(missing) = offered.program.missing_file(&offered.run)
                    && let Some(more) = offered.also_offering(&[missing])?
                {
                    offered = more;
                }
                return Ok(Some(offered));
            }
        }
        Ok(None)
    }

    /// With the board in these files too, if they can all be made.
    fn also_offering(&self, names: &[String]) -> Result<Option<Self>, JudgeError> {
        let mut local_io = self.program.local_io.clone();
        for name in names {
            let path = Path::new(name.trim_start_matches("./"));
            let mut others =
                local_io.files.iter().map(|other| Path::new(other.path.trim_start_matches("./")));
            let clashes = others.any(|other| path.starts_with(other) || other.starts_with(path));
            if clashes || !stays_inside(name) || local_io.files.len() == MOST_NAMES {
                return Ok(None);
            }
            // Accepted solutions open `dev/stdin` so, as the real judge runs them in the root folder.
            let as_written = (path != Path::new("dev/stdin")).then(|| name.clone());
            local_io.files.push(OfferedFile { path: name.clone(), as_written, is_read: true });
        }
        Self::new(self.judge, self.program.with_local_io(local_io)).map(Some)
    }

    /// A program that does the same with another file in that folder does not read this one.
    fn find_unread_files(&mut self) -> Result<(), JudgeError> {
        for at in 0..self.program.local_io.files.len() {
            let mut local_io = self.program.local_io.clone();
            local_io.files[at].path.push('~');
            if self.behaves_as(&Self::new(self.judge, self.program.with_local_io(local_io))?.run) {
                let file = &mut self.program.local_io.files[at];
                file.is_read = false;
                // Any program may write in its own folder.
                file.as_written.take_if(|name| !name.trim_start_matches("./").contains('/'));
            }
        }
        Ok(())
    }

    /// The names under which it may open its input, the likeliest first.
    fn file_names(&self) -> Vec<String> {
        let text = self.program.text().unwrap_or_default();
        let is_opened = |string: &Range<usize>| {
            let before =
                text[..string.start].rsplit('\n').next().unwrap_or_default().to_lowercase();
            ["open", "file", "fstream", "path", "fs::"].iter().any(|word| before.contains(word))
        };
        let mut strings = strings(&self.program);
        let opens_any = strings.iter().any(is_opened);
        strings.retain(|string| {
            let name = &text[string.clone()];
            let is_name = name.len() > 2 && !name.contains(['%', '{']) && !is_device(name);
            is_name && (has_extension(name) || is_opened(string))
        });
        strings.sort_by_key(|string| (!has_extension(&text[string.clone()]), !is_opened(string)));
        // A leading slash may only join the name to the source's folder.
        let written = strings.into_iter().map(|string| text[string].trim_start_matches('/'));
        let missing = self.program.missing_file(&self.run);
        let mut names: Vec<String> = Vec::new();
        for name in
            missing.as_deref().into_iter().chain(written).chain(opens_any.then_some("input.txt"))
        {
            if names.len() < MOST_NAMES
                && stays_inside(name)
                && !names.iter().any(|other| other == name)
            {
                names.push(name.into());
            }
        }
        names
    }

    /// With a count before the board, if the count decides how many boards it answers, or if it is
    /// then right on both samples.
    fn with_count(&self) -> Result<Option<Self>, JudgeError> {
        let [(first, _), (second, second_answer)] = SAMPLES;
        let local_io = LocalIo { is_counted: true, ..self.program.local_io.clone() };
        let counted = Self::new(self.judge, self.program.with_local_io(local_io))?;
        let once = counted.run.output.trim_ascii();
        if counted.run.ending != Ending::Exited(0) || once.is_empty() {
            return Ok(None);
        }
        if counted.is_right() && answers(&counted.feed(&["1\n", second])?, second_answer) {
            return Ok(Some(counted));
        }
        let twice = counted.feed(&["2\n", first, second])?.output;
        let obeys_the_count = twice.trim_ascii().len() > once.len()
            && twice.trim_ascii().starts_with(once)
            && counted.behaves_as(&counted.feed(&["1\n", first, second])?)
            && counted.feed(&["2\n", first])?.output != twice;
        Ok(obeys_the_count.then_some(counted))
    }
}

fn answers(run: &Observation, answer: &str) -> bool {
    run.ending == Ending::Exited(0) && without_label(&tokens(&run.output)) == answer
}

/// Where the strings of its source are, between their quotes. Java's grammar finds those of the
/// languages that have none.
fn strings(program: &Program) -> Vec<Range<usize>> {
    let syntax = program.language().and_then(|language| language.syntax());
    let text = program.text().unwrap_or_default();
    // The grammars of C and C++ leave the body of a macro as one node.
    let kinds = ["string", "string_literal", "template_string", "preproc_arg"];
    let between_quotes = |node: Node| {
        let written = &text[node.byte_range()];
        let quote = written.find(['"', '\'', '`'])?;
        let length = written[quote + 1..].find(&written[quote..=quote])?;
        let start = node.start_byte() + quote + 1;
        Some(start..start + length)
    };
    let tree = syntax.unwrap_or(Syntax::Java).parse(text);
    let quoted = nodes(&tree).filter(|node| kinds.contains(&node.kind()));
    let mut strings: Vec<Range<usize>> = quoted.filter_map(between_quotes).collect();
    strings.retain(|string| !text[..string.start - 1].trim_end().ends_with("include"));
    // A string within a template or an f-string is part of the outer one.
    strings.dedup_by(|inner, outer| inner.start < outer.end);
    strings
}

/// Whether a name from a source stays inside the folder that it starts from, and can be a file's.
fn stays_inside(name: &str) -> bool {
    let path = Path::new(name);
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        && path.file_name().is_some_and(|last| name.ends_with(&*last.to_string_lossy()))
        && name.len() < 250
        && !name.contains(['\0', '\\'])
        && !(cfg!(windows) && name.contains(['<', '>', ':', '"', '|', '?', '*']))
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=5).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_alphabetic())
    })
}

fn is_device(text: &str) -> bool {
    text.starts_with("/dev/") || text.starts_with("/proc/")
}

/// Whether a string is an absolute path, climbs out of its folder, or is written for Windows.
fn leads_away(text: &str) -> bool {
    let is_absolute =
        text.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let has_drive = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && [":/", ":\\"].iter().any(|root| text[1..].starts_with(root));
    let climbs = text.split(['/', '\\']).any(|part| part == "..");
    (is_absolute && !is_device(text))
        || has_drive
        || climbs
        || (text.contains('\\') && has_extension(text))
}

/// A path inside the scratch folder. It ends as the original does, so more can be joined to it.
fn redirected(path: &str) -> String {
    format!("_{}", path.replace(['\\', ':'], "_").replace("..", "__"))
}
