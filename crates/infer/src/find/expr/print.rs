//! Writes a guess in the rule language.

use super::{Binary, Expr, Fold, Op, Over, Slot, Unary};

/// What the inputs of a formula are called.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    pub inputs: Vec<String>,
    /// How many of the first inputs are params, which a def sees without being passed them.
    pub params: usize,
    /// Other names that the rules use.
    pub taken: Vec<String>,
}

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Open,
    Or,
    And,
    Not,
    Comparison,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

struct Printer<'a> {
    names: &'a Names,
    /// The variables in scope, innermost last.
    scope: Vec<(Slot, String)>,
    /// The innermost def's name, and the variables that its calls pass along unchanged.
    callee: (String, Vec<Slot>),
    /// The name and the body of each def so far.
    def_names: Vec<(String, Expr)>,
    defs: String,
}

impl Expr {
    /// The formula: its defs, each on a line, and then the expression.
    pub fn print(&self, names: &Names) -> String {
        let scope = (0..).zip(names.inputs.iter().cloned()).collect();
        let mut printer = Printer {
            names,
            scope,
            callee: <_>::default(),
            def_names: Vec::new(),
            defs: String::new(),
        };
        let body = printer.text(self, Level::Open);
        // After a def, an opening bracket would go on with its body.
        let stop = if !printer.defs.is_empty() && body.starts_with(['(', '[', '-']) {
            "; "
        } else {
            ""
        };
        format!("{}{stop}{body}", printer.defs)
    }
}

fn list(numbers: &[i64]) -> String {
    format!(
        "[{}]",
        numbers
            .iter()
            .map(i64::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

impl Printer<'_> {
    fn name(&self, slot: Slot) -> String {
        self.scope
            .iter()
            .rfind(|(known, _)| *known == slot)
            .map(|(_, name)| name.clone())
            .unwrap_or_default()
    }

    /// One of the `liked` names if any is free, else a numbered one.
    fn unused(&self, liked: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &liked[..1]));
        let used = || {
            self.scope
                .iter()
                .map(|(_, name)| name)
                .chain(&self.names.taken)
                .chain(self.def_names.iter().map(|(name, _)| name))
        };
        liked
            .chars()
            .map(String::from)
            .chain(numbered)
            .find(|name| used().all(|used| used != name))
            .unwrap_or_default()
    }

    fn bind(&mut self, slot: Slot, liked: &str) -> String {
        let name = self.unused(liked);
        self.scope.push((slot, name.clone()));
        name
    }

    /// The text, in brackets if it is looser than `least`.
    fn text(&mut self, expr: &Expr, least: Level) -> String {
        let scope = self.scope.len();
        let (text, level) = self.bare(expr);
        self.scope.truncate(scope);
        if level < least {
            format!("({text})")
        } else {
            text
        }
    }

    fn open(&mut self, expr: &Expr) -> String {
        self.text(expr, Level::Open)
    }

    fn bare(&mut self, expr: &Expr) -> (String, Level) {
        let args = expr.args();
        let atom = match expr.op() {
            Op::Number(number) if *number < 0 => return (number.to_string(), Level::Product),
            Op::Number(number) => number.to_string(),
            Op::Truth(truth) => truth.to_string(),
            Op::Char(character) => grundy_lang::Value::string([*character]).to_string(),
            Op::Var(slot) => self.name(*slot),
            Op::Unary(Unary::Not) => return self.not(&args[0]),
            Op::Unary(op) => {
                let (before, after) = op.spelling();
                let level = if before.starts_with("let ") {
                    Level::Open
                } else {
                    Level::Atom
                };
                return (format!("{before}{}{after}", self.open(&args[0])), level);
            }
            Op::Binary(op) => return self.binary(*op, &args[0], &args[1]),
            Op::If => {
                let (condition, yes) = (
                    self.text(&args[0], Level::Or),
                    self.text(&args[1], Level::Or),
                );
                return (
                    format!("if {condition} then {yes} else {}", self.open(&args[2])),
                    Level::Open,
                );
            }
            Op::Pick(table) => format!("{}[{}]", list(table), self.open(&args[0])),
            Op::Among(set) => {
                return (
                    format!("{} in {}", self.text(&args[0], Level::Sum), list(set)),
                    Level::Comparison,
                );
            }
            Op::Let(slot) => {
                let value = self.text(&args[0], Level::Bits);
                let name = self.bind(*slot, "tuvw");
                return (
                    format!("let {name} = {value} in {}", self.open(&args[1])),
                    Level::Open,
                );
            }
            Op::Len => format!("len({})", self.open(&args[0])),
            Op::At => format!("{}[{}]", self.open(&args[0]), self.open(&args[1])),
            Op::Fold(fold, over, slot) => self.fold(*fold, *over, *slot, args),
            Op::Def(slots) => self.def(slots, args),
            Op::Call => self.call(self.callee.clone(), args),
        };
        (atom, Level::Atom)
    }

    fn not(&mut self, condition: &Expr) -> (String, Level) {
        match condition.op() {
            Op::Among(set) => (
                format!(
                    "{} not in {}",
                    self.text(&condition.args()[0], Level::Sum),
                    list(set)
                ),
                Level::Comparison,
            ),
            _ => (
                format!("not {}", self.text(condition, Level::Atom)),
                Level::Not,
            ),
        }
    }

    fn binary(&mut self, op: Binary, a: &Expr, b: &Expr) -> (String, Level) {
        use Binary::*;
        let (symbol, level) = match op {
            Or => ("or", Level::Or),
            And => ("and", Level::And),
            Eq => ("==", Level::Comparison),
            Ne => ("!=", Level::Comparison),
            Lt => ("<", Level::Comparison),
            Le => ("<=", Level::Comparison),
            Gt => (">", Level::Comparison),
            Ge => (">=", Level::Comparison),
            BitOr => ("|", Level::Bits),
            Xor => ("^", Level::Bits),
            BitAnd => ("&", Level::Bits),
            Shr => (">>", Level::Bits),
            Add => ("+", Level::Sum),
            Sub => ("-", Level::Sum),
            Mul => ("*", Level::Product),
            Div => ("/", Level::Product),
            Mod => ("%", Level::Product),
            Pow => ("**", Level::Power),
            Min => ("min(", Level::Atom),
            Max => ("max(", Level::Atom),
            Gcd => ("gcd(", Level::Atom),
            NimMul => ("nim_mul(", Level::Atom),
            IsPower => ("is_power(", Level::Atom),
            DigitSum => ("sum(digits(", Level::Atom),
            DigitXor => ("xor(digits(", Level::Atom),
            Digits => ("len(digits(", Level::Atom),
        };
        // Brackets also go where readers do not remember the precedence: `and` within `or`, and around bit operators.
        let operand = match level {
            Level::Atom => {
                let close = ")".repeat(symbol.matches('(').count());
                let (first, second) = (self.open(a), self.open(b));
                return match first.strip_suffix(')') {
                    Some(open) if matches!(op, Min | Max | Gcd) && *a.op() == Op::Binary(op) => {
                        (format!("{open}, {second})"), level)
                    }
                    _ => (format!("{symbol}{first}, {second}{close}"), level),
                };
            }
            Level::Comparison => Level::Sum,
            Level::Sum => Level::Product,
            Level::Bits | Level::Product => Level::Power,
            Level::Power => Level::Atom,
            _ => Level::Not,
        };
        let chains = matches!(level, Level::Sum | Level::Product)
            || (*a.op() == Op::Binary(op) && matches!(level, Level::Or | Level::And | Level::Bits));
        (
            format!(
                "{} {symbol} {}",
                self.text(a, if chains { level } else { operand }),
                self.text(b, operand)
            ),
            level,
        )
    }

    fn fold(&mut self, fold: Fold, over: Over, slot: Slot, args: &[Expr]) -> String {
        let (item, filter, variable) = (&args[1], &args[2], Expr::var(slot));
        let source = self.text(&args[0], Level::Sum);
        let unfiltered = *filter.op() == Op::Truth(true);
        if let (Fold::Count, Over::Items, true, Some((left, right))) =
            (fold, over, unfiltered, item.operands(Binary::Eq))
            && *left == variable
            && !right.uses(slot)
        {
            return format!("count({source}, {})", self.open(right));
        }
        let whole = over == Over::Items && unfiltered && *item == variable;
        let items = if whole {
            source
        } else {
            let (liked, source) = match over {
                Over::Items => ("xyz", source),
                Over::Indices => ("ij", format!("indices({source})")),
                Over::UpTo => ("bj", format!("0..{source}")),
            };
            let name = self.bind(slot, liked);
            let item = if fold == Fold::Count {
                item.unary(Unary::Int)
            } else {
                item.clone()
            };
            let filter = if unfiltered {
                String::new()
            } else {
                format!(" if {}", self.text(filter, Level::Or))
            };
            format!(
                "{} for {name} in {source}{filter}",
                self.text(&item, Level::Or)
            )
        };
        let name = match fold {
            Fold::MaxOrZero if whole => return format!("max([0] + {items})"),
            Fold::MaxOrZero => return format!("max([0] + [{items}])"),
            Fold::Distinct => return format!("len(distinct({items}))"),
            Fold::Sum | Fold::Count => "sum",
            Fold::Xor => "xor",
            Fold::Min => "min",
            Fold::Max => "max",
            Fold::Gcd => "gcd",
            Fold::Mex => "mex",
            Fold::All => "all",
            Fold::Any => "any",
        };
        format!("{name}({items})")
    }

    fn def(&mut self, slots: &[Slot], args: &[Expr]) -> String {
        let body = &args[0];
        let outer = self.scope[self.names.params..]
            .iter()
            .map(|(slot, _)| *slot);
        let passed: Vec<Slot> = outer
            .filter(|slot| body.uses(*slot) && !slots.contains(slot))
            .collect();
        if let Some((name, _)) = self.def_names.iter().find(|(_, known)| known == body) {
            return self.call((name.clone(), passed), &args[1..]);
        }
        let name = self.unused(if body.is_condition() { "zp" } else { "gf" });
        self.def_names.push((name.clone(), body.clone()));
        let scope = self.scope.len();
        let mut variables: Vec<String> =
            slots.iter().map(|&slot| self.bind(slot, "xyzs")).collect();
        variables.extend(passed.iter().map(|&slot| self.name(slot)));
        let enclosing = std::mem::replace(&mut self.callee, (name.clone(), passed));
        let body = self.open(body);
        let callee = std::mem::replace(&mut self.callee, enclosing);
        self.scope.truncate(scope);
        self.defs += &format!("def {name}({}) = {body}\n", variables.join(", "));
        self.call(callee, &args[1..])
    }

    fn call(&mut self, (name, passed): (String, Vec<Slot>), args: &[Expr]) -> String {
        let mut texts: Vec<String> = args.iter().map(|arg| self.open(arg)).collect();
        texts.extend(passed.iter().map(|&slot| self.name(slot)));
        format!("{name}({})", texts.join(", "))
    }
}
