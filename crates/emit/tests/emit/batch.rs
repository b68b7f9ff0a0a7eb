//! Builds many programs in one compilation, with warnings as errors, and runs each.

use std::path::Path;
use std::process::{Command, Output};

use grundy_base::Budget;
use grundy_emit::{Language, Method, Options, emit};
use grundy_lang::Rules;

/// For each line of output, the lines that would be right; `None` if the program must stop with an error.
pub type Wanted = Option<Vec<Vec<String>>>;

struct Program {
    source: String,
    runs: Vec<(String, Wanted)>,
}

pub struct Batch {
    pub language: Language,
    programs: Vec<Program>,
}

impl Batch {
    pub fn new(language: Language) -> Self {
        Self { language, programs: Vec::new() }
    }

    pub fn add(&mut self, rules: &Rules, method: Method, options: Options, runs: Vec<(String, Wanted)>) {
        let source = emit(rules, method, &Options { language: self.language, ..options }, &Budget::default());
        self.programs.push(Program { source: source.unwrap(), runs });
    }

    pub fn run(self) {
        let folder = tempfile::tempdir().unwrap();
        let (binary, input) = (folder.path().join("all"), folder.path().join("input"));
        self.compile(folder.path(), &binary);
        let mut faults = Vec::new();
        for (at, program) in self.programs.iter().enumerate() {
            for (given, wanted) in &program.runs {
                std::fs::write(&input, given).unwrap();
                let mut command =
                    Command::new(if self.language == Language::Python { "python3".as_ref() } else { &*binary });
                match self.language {
                    Language::Python => command.args(["-Werror", "-Xutf8", "-S", "-c", &program.source]),
                    _ => command.arg(at.to_string()),
                };
                let output = command.stdin(std::fs::File::open(&input).unwrap()).output().unwrap();
                faults.extend(
                    fault(&output, wanted).map(|fault| format!("{}\nFAULT in program {at}: {fault}", program.source)),
                );
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn compile(&self, folder: &Path, binary: &Path) {
        let sources = || self.programs.iter().map(|program| &program.source).enumerate();
        let (compiler, flags, file, text) = match self.language {
            Language::Python => return,
            Language::Cpp => {
                let is_include = |line: &&str| line.starts_with("#include");
                let includes = sources().flat_map(|(_, source)| source.lines().filter(is_include));
                let mut text = String::from_iter(
                    includes.map(|line| format!("{line}\n")).collect::<std::collections::BTreeSet<_>>(),
                );
                for (at, source) in sources() {
                    let body: Vec<_> = source.lines().filter(|line| !is_include(line)).collect();
                    text +=
                        &format!("namespace p{at} {{\n{}\n}}\n", body.join("\n").replace("int main()", "void main()"));
                }
                let calls: String = sources().map(|(at, _)| format!("p{at}::main,")).collect();
                text += &format!(
                    "void (*all[])() = {{{calls}}};\nint main(int, char** words) {{ all[atoi(words[1])](); }}\n"
                );
                ("c++", "-std=c++17 -Wall -Wextra -Werror -D_GLIBCXX_ASSERTIONS", "all.cpp", text)
            }
            Language::Rust => {
                let module = |(at, source): (usize, &String)| {
                    format!("mod p{at} {{\n{}}}\n", source.replace("fn main()", "pub fn main()"))
                };
                let calls: String = sources().map(|(at, _)| format!("p{at}::main,")).collect();
                let main =
                    format!("fn main() {{ [{calls}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]() }}");
                ("rustc", "--edition 2021 -Dwarnings", "all.rs", sources().map(module).collect::<String>() + &main)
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
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    }
}

/// What is wrong with a run, if anything.
fn fault(output: &Output, wanted: &Wanted) -> Option<String> {
    let (printed, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let Some(wanted) = wanted else {
        let has_stopped = output.status.code().is_some_and(|code| code != 0) && !complaint.is_empty();
        return (!has_stopped || !printed.is_empty()).then(|| format!("should have stopped, but printed {printed}"));
    };
    if !output.status.success() || printed.lines().count() != wanted.len() {
        return Some(format!("stopped after {} lines: {complaint}", printed.lines().count()));
    }
    let mut cases = printed.lines().zip(wanted).enumerate();
    let (case, (line, allowed)) = cases.find(|(_, (line, allowed))| allowed.iter().all(|right| right != line))?;
    Some(format!("case {case} gives {line:?}, not one of {allowed:?}"))
}
