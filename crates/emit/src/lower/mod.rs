//! Turns a plan's expressions into statements of the target. Languages differ here only by their [`Dialect`].

mod builtins;
mod constants;
mod expr;
mod functions;
mod guards;
mod loops;
mod main;
mod numbers;

use std::collections::{BTreeSet, HashMap, HashSet};

use grundy_base::{Error, Result};
use grundy_lang::Type;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Local, Pattern};

use crate::code::{Code, Hold, Statement};
use crate::dialect::Dialect;
use crate::names::{self, Names};
use crate::plan::{Plan, Ranges};
use crate::{Language, Options};

/// The constants and the functions of a program, each as source text.
pub fn lower(
    plan: &Plan,
    ranges: &Ranges,
    dialect: &Dialect,
    options: &Options,
) -> Result<Vec<String>> {
    let mut lowering = Lowering {
        plan,
        ranges,
        dialect,
        needs: plan.params_needed(),
        names: Names::default(),
        functions: HashMap::new(),
        constants: constants::Constants::default(),
        body: Body::default(),
        block: Vec::new(),
        not_generators: HashSet::new(),
        error: None,
    };
    let mut items = lowering.functions();
    items.extend(lowering.main(options));
    if !lowering.constants.lines.is_empty() {
        items.insert(0, lowering.constants.lines.join("\n"));
    }
    match lowering.error {
        Some(error) => Err(error),
        None => Ok(items),
    }
}

struct Lowering<'a> {
    plan: &'a Plan,
    ranges: &'a Ranges,
    dialect: &'a Dialect,
    /// For each def, the params that are read from the input and must be passed to it.
    needs: Vec<BTreeSet<usize>>,
    names: Names,
    functions: HashMap<usize, String>,
    constants: constants::Constants,
    body: Body<'a>,
    /// The statements of the innermost open block.
    block: Vec<Statement>,
    /// The node numbers of the comprehensions that turned out to need statements.
    not_generators: HashSet<usize>,
    error: Option<Error>,
}

/// The function that is being written.
#[derive(Default)]
struct Body<'a> {
    def: usize,
    locals: &'a [Local],
    used: HashSet<usize>,
    variables: HashMap<usize, Code>,
    params: HashMap<usize, Code>,
    /// The variables that run over the indices of a list, each with the variable that holds that list.
    indices: HashMap<usize, usize>,
    /// The form through which every result passes, if results are kept.
    remember: Option<&'static str>,
}

/// Whether a value of this type has no list or string in it.
fn is_flat(ty: &Type) -> bool {
    match ty {
        Type::Tuple(members) => members.iter().all(is_flat),
        _ => ty.item().is_none(),
    }
}

/// Marks code as giving a value of type `ty`, held as `hold` unless it is copied freely.
fn held(code: Code, ty: &Type, hold: Hold) -> Code {
    Code {
        hold: if is_flat(ty) { Hold::Copy } else { hold },
        ..code
    }
}

impl Lowering<'_> {
    fn form(&self, name: &str, arguments: &[&Code]) -> Code {
        self.dialect.form(name, arguments)
    }

    fn line(&mut self, head: String) {
        self.block.push(Statement { head, body: None });
    }

    /// Writes a statement by its form, if the language has any need of it.
    fn say(&mut self, form: &str, arguments: &[&Code]) {
        if self.dialect.has(form) {
            self.line(self.form(form, arguments).text);
        }
    }

    /// Runs `write` in a block of its own, and returns that block.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.block);
        let mark = self.names.mark();
        let result = write(self);
        self.names.release(mark);
        (std::mem::replace(&mut self.block, outer), result)
    }

    /// Writes a block; `write` fills it and returns its head.
    fn nest(&mut self, write: impl FnOnce(&mut Self) -> Code) {
        let (body, head) = self.apart(write);
        self.block.push(Statement {
            head: head.text,
            body: Some(body),
        });
    }

    fn when(&mut self, condition: &Code, write: impl FnOnce(&mut Self)) {
        self.nest(|this| {
            write(this);
            this.form("if", &[condition])
        });
    }

    fn fresh(&mut self, wanted: &str) -> Code {
        Code::atom(self.names.fresh(&names::plain(wanted), self.dialect))
    }

    fn ty(&self, ty: &Type) -> Code {
        match ty {
            Type::Bool => self.form("type_bool", &[]),
            Type::Str => self.form("type_text", &[]),
            Type::List(item) => self.form("type_list", &[&self.ty(item)]),
            Type::Tuple(members) => self.form(
                "type_tuple",
                &[&Code::commas(members.iter().map(|ty| self.ty(ty)))],
            ),
            _ => self.form("type_int", &[]),
        }
    }

    /// The type of an argument that is only read, and how the function then holds it.
    fn shared_type(&self, ty: &Type) -> (Code, Hold) {
        match ty {
            _ if is_flat(ty) => (self.ty(ty), Hold::Copy),
            Type::Str if self.dialect.has("type_slice") => {
                (self.form("type_text_slice", &[]), Hold::Slice)
            }
            Type::List(item) if self.dialect.has("type_slice") => {
                (self.form("type_slice", &[&self.ty(item)]), Hold::Slice)
            }
            _ => (
                self.dialect.optional("type_shared", &self.ty(ty)),
                Hold::Place,
            ),
        }
    }

    /// Declares a new variable by one of the forms that take a type, a name and a value.
    fn declare(&mut self, form: &str, wanted: &str, ty: &Type, value: &Code) -> Code {
        let name = self.fresh(wanted);
        self.say(form, &[&self.ty(ty), &name, value]);
        held(name, ty, Hold::Place)
    }

    /// The value, put in a variable unless it is cheap to repeat.
    fn named(&mut self, wanted: &str, ty: &Type, value: Code) -> Code {
        if value.is_cheap() {
            value
        } else {
            self.declare("let", wanted, ty, &value)
        }
    }

    fn assign(&mut self, variable: &Code, symbol: &str, value: &Code) {
        let assignment = format!(
            "{} {symbol} {}",
            variable.text,
            self.dialect.owned(value).text
        );
        self.say("statement", &[&Code::atom(assignment)]);
    }

    fn is_used(&self, pattern: &Pattern) -> bool {
        pattern
            .slots()
            .iter()
            .any(|slot| self.body.used.contains(slot))
    }

    /// A name that the compiler will not warn of if it goes unused, with its type.
    fn maybe_unused(&mut self, wanted: &str, ty: Code, used: bool) -> (Code, Code) {
        match self.fresh(wanted) {
            name if used => (name, ty),
            name if self.dialect.has("unused") => (name, self.form("unused", &[&ty])),
            name => (Code::atom(format!("_{}", name.text)), ty),
        }
    }

    /// The variable that receives a whole value for `pattern`; [`unpack`](Self::unpack) does the rest.
    fn receiver(&mut self, pattern: &Pattern, ty: &Type, declared: Code) -> (Code, Code) {
        let wanted = if let Pattern::Local(slot) = pattern {
            self.body.locals[*slot].name.as_str()
        } else {
            "item"
        };
        let (name, declared) = self.maybe_unused(wanted, declared, self.is_used(pattern));
        (held(name, ty, Hold::Place), declared)
    }

    /// Receivers for the members of a tuple.
    fn receivers(&mut self, members: &[Pattern], types: &[Type]) -> Vec<Code> {
        members
            .iter()
            .zip(types)
            .map(|(member, ty)| self.receiver(member, ty, Code::atom("")).0)
            .collect()
    }

    /// Binds the variables of a pattern to the parts of a value that is in a variable already.
    fn unpack(&mut self, pattern: &Pattern, ty: &Type, variable: Code) {
        match pattern {
            Pattern::Local(slot) => {
                self.body.variables.insert(*slot, variable);
            }
            Pattern::Tuple(_) => self.bind(pattern, ty, variable),
        }
    }

    fn unpack_members(&mut self, members: &[Pattern], types: &[Type], names: Vec<Code>) {
        for ((member, ty), name) in members.iter().zip(types).zip(names) {
            self.unpack(member, ty, name);
        }
    }

    fn bind(&mut self, pattern: &Pattern, ty: &Type, value: Code) {
        match (pattern, ty) {
            _ if !self.is_used(pattern) => {}
            (Pattern::Local(slot), _) => {
                let variable = self.declare("let", &self.body.locals[*slot].name, ty, &value);
                self.body.variables.insert(*slot, variable);
            }
            (Pattern::Tuple(members), Type::Tuple(types)) => {
                let names = self.receivers(members, types);
                self.say("let_tuple", &[&Code::commas(names.clone()), &value]);
                self.unpack_members(members, types, names);
            }
            (Pattern::Tuple(members), _) => {
                let list = self.named("items", ty, value);
                let len = self.form("len", &[&list]);
                let wanted = Code::small(members.len() as i128);
                self.fail_unless(
                    &self.compare(&len, BinaryOp::Eq, &wanted, &Type::Int),
                    "a list has the wrong length",
                );
                self.bind_items(members, ty, &list);
            }
        }
    }

    fn bind_items(&mut self, members: &[Pattern], ty: &Type, list: &Code) {
        for (at, member) in members.iter().enumerate() {
            let item = self.item(list, ty, &Code::small(at as i128));
            self.bind(member, ty.item().unwrap_or(ty), item);
        }
    }

    /// `let pattern = value`. A tuple that is taken apart at once is never built.
    fn bind_expr(&mut self, pattern: &Pattern, value: &Expr) {
        match (pattern, &value.kind) {
            (Pattern::Tuple(members), ExprKind::Tuple(values)) => {
                for (member, value) in members.iter().zip(values) {
                    self.bind_expr(member, value);
                }
            }
            _ if !self.is_used(pattern) => {}
            (Pattern::Tuple(members), _) if self.known_length(value) == Some(members.len()) => {
                let list = self.expr(value);
                let list = self.named("items", &value.ty, list);
                self.bind_items(members, &value.ty, &list);
            }
            _ => {
                let code = self.expr(value);
                match &value.kind {
                    ExprKind::Local(_) => self.unpack(pattern, &value.ty, code),
                    // The variable that a loop has just filled serves as it is.
                    ExprKind::Comprehension(..) if code.is_cheap() => {
                        self.unpack(pattern, &value.ty, held(code, &value.ty, Hold::Place));
                    }
                    _ => self.bind(pattern, &value.ty, code),
                }
            }
        }
    }

    fn keyword(&mut self, text: &str) {
        self.say("statement", &[&Code::atom(text)]);
    }

    fn source(&self, statement: &Statement) -> String {
        let mut out = String::new();
        statement.write(self.dialect.language, 0, false, &mut out);
        out.trim_end().into()
    }

    fn is_cpp(&self) -> bool {
        self.dialect.language == Language::Cpp
    }
}
