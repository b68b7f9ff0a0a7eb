//! How one target language spells each construct, as read from its file in `runtime/`.
//!
//! Such a file holds **forms** and then **helpers**. A form is `name := template`, continued by indented lines. In a
//! template `$0` is an argument, and a letter before the digit says how it is wanted: see [`Dialect::argument`].
//! A helper is `== name` followed by its source, or `== import names` followed by the line that provides them; it goes
//! into a program once a form or a helper that is used mentions it, and helpers stand in the order of their use.
//! A tag such as `[wide]` limits either to one variant. `Int` and `Text` stand for the integer and string types.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use crate::Language;
use crate::code::{Code, Hold, Level};

/// The choices that hold for a whole program.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// Integers have 128 bits, not 64.
    pub wide: bool,
    /// Strings hold more than ASCII.
    pub unicode: bool,
}

struct Helper {
    names: Vec<&'static str>,
    import: bool,
    source: String,
}

/// One language in one variant. It notes which helpers its forms have called for.
pub struct Dialect {
    pub language: Language,
    pub variant: Variant,
    forms: HashMap<&'static str, String>,
    helpers: Vec<Helper>,
    mentioned: RefCell<BTreeSet<String>>,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The names that source text mentions, leaving out comments, string literals, methods and the tails of paths.
fn mentions(source: &str) -> impl Iterator<Item = &str> {
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//") && !line.starts_with("# "));
    code.flat_map(|line| line.split('"').step_by(2))
        .flat_map(|code| code.split(|c| !is_word(c) && !".:$\\".contains(c)))
        .flat_map(|path| path.split(".."))
        .filter_map(|path| path.split(['.', ':']).next())
}

impl Dialect {
    pub fn new(language: Language, variant: Variant) -> Self {
        let file = match language {
            Language::Cpp => include_str!("../runtime/cpp.txt"),
            Language::Python => include_str!("../runtime/python.txt"),
            Language::Rust => include_str!("../runtime/rust.txt"),
        };
        let others = [
            if variant.wide { "[narrow]" } else { "[wide]" },
            if variant.unicode {
                "[ascii]"
            } else {
                "[unicode]"
            },
        ];
        // The names in the head of a form or a helper, unless it is for another variant.
        let names = |head: &'static str| {
            if others.iter().any(|tag| head.ends_with(tag)) {
                return None;
            }
            let is_name = |word: &&str| *word != "import" && !word.starts_with('[');
            Some(head.split(' ').filter(is_name).collect::<Vec<_>>())
        };
        let mut sections = file.split("\n== ");
        let mut forms = HashMap::<_, String>::new();
        let mut open = None;
        for line in sections.next().unwrap_or_default().lines() {
            if let Some((head, template)) = line.split_once(" := ") {
                open = names(head).map(|names| names[0]);
                if let Some(name) = open {
                    forms.insert(name, template.to_string());
                }
            } else if let Some(more) = line.strip_prefix("    ")
                && let Some(form) = open.and_then(|name| forms.get_mut(name))
            {
                *form += &format!("\n{more}");
            }
        }
        let int = forms.remove("int").unwrap_or_default();
        let text = forms.remove("text").unwrap_or_default();
        let typed = |source: &str| {
            source
                .trim_end()
                .replace("Int", &int)
                .replace("Text", &text)
        };
        forms.values_mut().for_each(|form| *form = typed(form));
        let helpers = sections.filter_map(|section| {
            let (head, source) = section.split_once('\n')?;
            Some(Helper {
                names: names(head)?,
                import: head.starts_with("import "),
                source: typed(source),
            })
        });
        Self {
            language,
            variant,
            forms,
            helpers: helpers.collect(),
            mentioned: RefCell::default(),
        }
    }

    /// Whether integers are exact at any size, and division rounds down, as in the rule language.
    pub fn is_exact(&self) -> bool {
        self.language == Language::Python
    }

    /// Whether the language has this form.
    pub fn has(&self, form: &str) -> bool {
        self.forms.contains_key(form)
    }

    /// Whether a program has called for this helper, directly.
    pub fn uses(&self, helper: &str) -> bool {
        self.mentioned.borrow().contains(helper)
    }

    /// Whether forms or helpers need this name for themselves.
    pub fn needs_name(&self, name: &str) -> bool {
        self.helpers
            .iter()
            .any(|helper| helper.names.contains(&name))
            || self
                .forms
                .values()
                .any(|form| mentions(form).any(|word| word == name))
    }

    /// A form, filled in. A name that is no form is a helper, and is called with its lists borrowed.
    pub fn form(&self, name: &str, arguments: &[&Code]) -> Code {
        let call = || {
            format!(
                "{name}({})",
                (0..arguments.len())
                    .map(|at| format!("$r{at}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        let template = self.forms.get(name).cloned().unwrap_or_else(call);
        self.mentioned
            .borrow_mut()
            .extend(mentions(&template).map(String::from));
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let (manner, rest) =
                piece.split_at(usize::from(piece.starts_with(char::is_alphabetic)));
            let (at, rest) = rest.split_at(1);
            text += &self.argument(
                manner,
                arguments[at
                    .parse::<usize>()
                    .expect("a template names its arguments by digit")],
            );
            text += rest;
        }
        Code::new(
            text,
            if template == "$0" {
                arguments[0].level
            } else {
                Level::of_template(&template)
            },
        )
    }

    /// A form whose arguments are plain text.
    pub fn text(&self, name: &str, arguments: &[&str]) -> String {
        let arguments: Vec<_> = arguments.iter().map(|&text| Code::atom(text)).collect();
        self.form(name, &arguments.iter().collect::<Vec<_>>()).text
    }

    /// A form of one argument, or the argument itself in a language that needs no such form.
    pub fn optional(&self, name: &str, code: &Code) -> Code {
        if self.has(name) {
            self.form(name, &[code])
        } else {
            code.clone()
        }
    }

    /// An argument in the manner that a template's letter asks for.
    fn argument(&self, manner: &str, code: &Code) -> String {
        match manner {
            "a" => code.at_least(Level::Atom),
            "s" => code.at_least(Level::Sum),
            "c" => code.at_least(Level::Or),
            "o" => self.owned(code).text,
            "r" => self.borrowed(code).text,
            "w" => self.widened(code).text,
            "v" if code.hold == Hold::Slice => self.owned(code).text,
            "v" => code.at_least(Level::Atom),
            "i" if code.is_literal() && code.text.starts_with('-') => {
                self.optional("as_index", &self.optional("cast_literal", code))
                    .text
            }
            "i" if !code.is_literal() => self.optional("as_index", code).text,
            "e" if matches!(code.hold, Hold::Place | Hold::Slice) => {
                self.optional("each", code).text
            }
            _ => code.text.clone(),
        }
    }

    /// The value as one that may be kept.
    pub fn owned(&self, code: &Code) -> Code {
        match code.hold {
            Hold::Place => self.optional("clone", code),
            Hold::Slice => self.optional("clone_slice", code),
            Hold::Copy | Hold::Fresh => code.clone(),
        }
    }

    /// The value as an argument that is only read.
    pub fn borrowed(&self, code: &Code) -> Code {
        if matches!(code.hold, Hold::Place | Hold::Fresh) {
            self.optional("borrow", code)
        } else {
            code.clone()
        }
    }

    /// The number, in the program's integer type for certain.
    pub fn widened(&self, code: &Code) -> Code {
        if !code.narrow {
            code.clone()
        } else if code.is_literal() {
            Code {
                level: code.level,
                narrow: false,
                ..self.optional("cast_literal", code)
            }
        } else {
            self.optional("cast", code)
        }
    }

    /// A string literal that means exactly `text`, whatever it holds.
    pub fn quoted(&self, text: &str) -> Code {
        let mut out = String::from('"');
        for c in text.chars() {
            match (c, self.language) {
                ('"' | '\\', _) => out.extend(['\\', c]),
                // Two question marks would start a trigraph.
                ('?', Language::Cpp) if out.ends_with('?') => out += "\\?",
                _ if c == '\'' || c.escape_debug().len() == 1 => out.push(c),
                (_, Language::Rust) => out.extend(c.escape_unicode()),
                _ if c.is_ascii() => out += &format!("\\{:03o}", c as u32),
                _ => out += &format!("\\U{:08x}", c as u32),
            }
        }
        Code::atom(out + "\"")
    }

    /// The imports, and the helpers, that the forms so far have called for.
    pub fn support(&self) -> (Vec<&str>, Vec<&str>) {
        let mut mentioned = self.mentioned.borrow_mut();
        let (mut imports, mut helpers) = (Vec::new(), Vec::new());
        // A helper stands after those that it uses, so one pass backwards finds them all.
        for helper in self.helpers.iter().rev() {
            if helper.names.iter().any(|&name| mentioned.contains(name)) {
                mentioned.extend(mentions(&helper.source).map(String::from));
                let list = if helper.import {
                    &mut imports
                } else {
                    &mut helpers
                };
                list.insert(0, helper.source.as_str());
            }
        }
        (imports, helpers)
    }
}
