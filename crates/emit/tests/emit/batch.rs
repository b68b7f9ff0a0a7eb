//! Builds many programs in one compilation, with warnings as errors, and runs each.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use grundy_base::Budget;
use grundy_emit::{Language, Method, Options, emit};
use grundy_lang::Rules;

/// For each line of output, the lines that would be right; `None` if the program must stop with an error.
pub type Wanted = Option<Vec<Vec<String>>>;

/// A run that must print so much, and then stop with an error that has the cause in it.
struct Stop {
    input: String,
    printed: &'static str,
    cause: &'static str,
}

struct Program {
    source: String,
    runs: Vec<(String, Wanted)>,
    stops: Vec<Stop>,
}

pub struct Batch {
    pub language: Language,
    programs: Vec<Program>,
}

impl Batch {
    pub fn new(language: Language) -> Self {
        Self {
            language,
            programs: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        rules: &Rules,
        method: Method,
        options: Options,
        runs: Vec<(String, Wanted)>,
    ) {
        let source = emit(
            rules,
            method,
            &Options {
                language: self.language,
                ..options
            },
            &Budget::default(),
        );
        self.programs.push(Program {
            source: source.unwrap(),
            runs,
            stops: Vec::new(),
        });
    }

    /// Adds a run of the last program, which must end in an error.
    pub fn stops(&mut self, input: &str, printed: &'static str, cause: &'static str) {
        self.programs.last_mut().unwrap().stops.push(Stop {
            input: input.into(),
            printed,
            cause,
        });
    }

    pub fn run(self) {
        let folder = tempfile::tempdir().unwrap();
        let (binary, input) = (folder.path().join("all"), folder.path().join("input"));
        self.compile(folder.path(), &binary);
        let runner = if self.language == Language::Python {
            python()
        } else {
            binary
        };
        let mut faults = Vec::new();
        for (at, program) in self.programs.iter().enumerate() {
            let run = |given: &str| {
                std::fs::write(&input, given).unwrap();
                let mut command = Command::new(&runner);
                match self.language {
                    Language::Python => {
                        command.args(["-Werror", "-Xutf8", "-S", "-c", &program.source])
                    }
                    _ => command.arg(at.to_string()),
                };
                command
                    .stdin(std::fs::File::open(&input).unwrap())
                    .output()
                    .unwrap()
            };
            let wrong = program
                .runs
                .iter()
                .filter_map(|(given, wanted)| fault(&run(given), wanted));
            let unstopped = program.stops.iter().filter_map(|stop| {
                Some(format!(
                    "on {:?} it {}",
                    stop.input,
                    fault_in_stopping(&run(&stop.input), stop.printed, stop.cause)?
                ))
            });
            faults.extend(
                wrong
                    .chain(unstopped)
                    .map(|fault| format!("{}\nFAULT in program {at}: {fault}", program.source)),
            );
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn compile(&self, folder: &Path, binary: &Path) {
        let sources = || {
            self.programs
                .iter()
                .map(|program| &program.source)
                .enumerate()
        };
        let (compiler, flags, file, text) = match self.language {
            Language::Python => return,
            Language::Cpp => {
                let is_include = |line: &&str| line.starts_with("#include");
                let includes = sources().flat_map(|(_, source)| source.lines().filter(is_include));
                let mut text = String::from_iter(
                    includes
                        .map(|line| format!("{line}\n"))
                        .collect::<std::collections::BTreeSet<_>>(),
                );
                for (at, source) in sources() {
                    let body: Vec<_> = source.lines().filter(|line| !is_include(line)).collect();
                    text += &format!(
                        "namespace p{at} {{\n{}\n}}\n",
                        body.join("\n").replace("int main()", "void main()")
                    );
                }
                let calls: String = sources().map(|(at, _)| format!("p{at}::main,")).collect();
                text += &format!(
                    "void (*all[])() = {{{calls}}};\nint main(int, char** words) {{ all[atoi(words[1])](); }}\n"
                );
                (
                    "c++",
                    "-std=c++17 -Wall -Wextra -Werror -D_GLIBCXX_ASSERTIONS",
                    "all.cpp",
                    text,
                )
            }
            Language::Rust => {
                let module = |(at, source): (usize, &String)| {
                    format!(
                        "mod p{at} {{\n{}}}\n",
                        source.replace("fn main()", "pub fn main()")
                    )
                };
                let calls: String = sources().map(|(at, _)| format!("p{at}::main,")).collect();
                let main = format!(
                    "fn main() {{ [{calls}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]() }}"
                );
                (
                    "rustc",
                    "--edition 2021 -Dwarnings",
                    "all.rs",
                    sources().map(module).collect::<String>() + &main,
                )
            }
        };
        std::fs::write(folder.join(file), text).unwrap();
        let built = Command::new(compiler)
            .args(flags.split(' '))
            .arg(folder.join(file))
            .arg("-o")
            .arg(binary)
            .output()
            .unwrap();
        assert!(
            built.status.success(),
            "{}",
            String::from_utf8_lossy(&built.stderr)
        );
    }
}

/// The interpreter itself. What is on the path may be a script that takes longer than a run does.
fn python() -> PathBuf {
    let found = Command::new("python3")
        .args(["-Xutf8", "-c", "import sys; print(sys.executable)"])
        .output()
        .unwrap();
    String::from_utf8(found.stdout).unwrap().trim_end().into()
}

/// What is wrong with a run that must end in an error, if anything. A signal is no error message.
fn fault_in_stopping(output: &Output, printed: &str, cause: &str) -> Option<String> {
    let (answers, complaint) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    let has_stopped = output.status.code().is_some_and(|code| code != 0) && !complaint.is_empty();
    if has_stopped && complaint.contains(cause) && answers.replace('\r', "") == printed {
        return None;
    }
    Some(format!(
        "should have stopped, but printed {answers:?} and {complaint:?}, with {}",
        output.status
    ))
}

/// What is wrong with a run, if anything.
fn fault(output: &Output, wanted: &Wanted) -> Option<String> {
    let (printed, complaint) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    let Some(wanted) = wanted else {
        return fault_in_stopping(output, "", "");
    };
    if !output.status.success() || printed.lines().count() != wanted.len() {
        return Some(format!(
            "stopped after {} lines: {complaint}",
            printed.lines().count()
        ));
    }
    let mut cases = printed.lines().zip(wanted).enumerate();
    let (case, (line, allowed)) =
        cases.find(|(_, (line, allowed))| allowed.iter().all(|right| right != line))?;
    Some(format!(
        "case {case} gives {line:?}, not one of {allowed:?}"
    ))
}
