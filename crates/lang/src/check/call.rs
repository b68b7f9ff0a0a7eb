//! Calls of defs and of built-in functions.

use grundy_base::{Error, Result, Span, msg};

use super::constraint::Need;
use super::unify::mentions;
use super::{Checker, Instance};
use crate::parse::syntax::{self, Name};
use crate::tree::{Expr, ExprKind, Local};
use crate::{Builtin, Type, closest, limits};

/// Copies of defs in all. Each call looks through them.
const INSTANCES: usize = 10_000;

impl<'a> Checker<'a> {
    /// The def that `name` means here, and its unit.
    pub(super) fn def_named(&self, name: &str) -> Option<(usize, &'a syntax::Def)> {
        (0..=self.unit).rev().find_map(|unit| {
            let mut defs = self.units[unit].defs.iter();
            Some((unit, defs.find(|def| def.name.text == name)?))
        })
    }

    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &'a [syntax::Expr],
        span: Span,
    ) -> Result<(ExprKind, Type)> {
        // A def hides a built-in function of the same name.
        if let Some((unit, def)) = self.def_named(&name.text) {
            let arguments = self.all(arguments)?;
            if arguments.len() != def.arguments.len() {
                let names: Vec<&str> = def.arguments.iter().map(|name| &*name.text).collect();
                let usage = format!("{}({})", name.text, names.join(", "));
                return Err(self.wrong_count(name, span, &usage));
            }
            let types = arguments.iter().map(|argument| argument.ty.clone());
            let index = self.instance(unit, def, types.collect(), span)?;
            let wanted = self.instances[index].arguments.clone();
            for (argument, wanted) in arguments.iter().zip(wanted) {
                self.require(argument.span, &argument.ty, &wanted)?;
            }
            let ty = self.instances[index].result.clone();
            return Ok((ExprKind::Call(index, arguments), ty));
        }
        let Some(builtin) = Builtin::named(&name.text) else {
            return Err(self.unknown_function(name));
        };
        let mut arguments = self.all(arguments)?;
        if builtin == Builtin::Digits && arguments.len() == 1 {
            arguments.push(Expr {
                kind: ExprKind::Literal(10.into()),
                ty: Type::Int,
                span,
            });
        }
        match self.builtin(builtin, &arguments, span)? {
            Some(ty) => Ok((ExprKind::Builtin(builtin, arguments), ty)),
            None => Err(self.wrong_count(name, span, builtin.usage())),
        }
    }

    fn wrong_count(&self, name: &Name, span: Span, usage: &str) -> Error {
        let message = msg!("wrong number of arguments for `{name}`", name = name.text);
        self.error(span, message)
            .help(msg!("it is called as {usage}", usage))
    }

    /// The copy of `def` for these arguments. A recursive call goes to the copy in progress.
    pub(super) fn instance(
        &mut self,
        unit: usize,
        def: &'a syntax::Def,
        arguments: Vec<Type>,
        call: Span,
    ) -> Result<usize> {
        // A finished copy is shared only if its types are fully known, or one call would fix those of another.
        let known = |ty: &Type| {
            self.types
                .resolve(ty, None)
                .filter(|ty| !mentions(ty, &|_| true))
        };
        let same = |(a, b): (&Type, &Type)| known(a).is_some_and(|a| Some(a) == known(b));
        let fits = |instance: &Instance| {
            let alike = || {
                known(&instance.result).is_some()
                    && instance.arguments.iter().zip(&arguments).all(same)
            };
            std::ptr::eq(instance.def, def) && (instance.body.is_none() || alike())
        };
        if let Some(index) = self.instances.iter().position(fits) {
            return Ok(index);
        }
        if self.instances.len() >= INSTANCES || self.calls_in_progress >= limits::NESTING {
            return Err(self.error(
                call,
                msg!("these rules have too many defs that call each other"),
            ));
        }
        let inputs: Vec<Local> = def
            .arguments
            .iter()
            .zip(&arguments)
            .map(|(name, ty)| Local {
                name: name.text.clone(),
                ty: ty.clone(),
            })
            .collect();
        let index = self.instances.len();
        let result = self.types.fresh();
        self.instances.push(Instance {
            def,
            unit,
            arguments,
            result: result.clone(),
            body: None,
        });
        let caller = std::mem::replace(&mut self.unit, unit);
        self.calls_in_progress += 1;
        self.all_different(&def.arguments)?;
        self.instances[index].body = Some(self.body(&inputs, &def.body, &result)?);
        self.calls_in_progress -= 1;
        self.unit = caller;
        Ok(index)
    }

    /// The type of the call; `None` if the number of arguments is wrong.
    fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        span: Span,
    ) -> Result<Option<Type>> {
        use Builtin::*;
        let numbers = Type::list(Type::Int);
        let (each, result) = match (builtin, arguments.len()) {
            (Abs | Isqrt | Popcount | BitLength | Lowbit | TrailingZeros, 1)
            | (NimMul, 2)
            | (Gcd | Lcm, 2..) => (Type::Int, Type::Int),
            (IsPrime | IsPrimePower | IsSquare | IsFib, 1) | (IsPower, 2) => {
                (Type::Int, Type::Bool)
            }
            (Zeckendorf | Primes | PrimePowers | Squares | Fibs | Divisors | PrimeFactors, 1)
            | (Digits | Powers, 2) => (Type::Int, numbers),
            (Partitions, 1 | 2) => (Type::Int, Type::list(numbers)),
            (Sum | Xor | Mex | Gcd | Lcm, 1) => (numbers, Type::Int),
            (Any | All, 1) => (Type::list(Type::Bool), Type::Bool),
            (Int, 1) => (Type::Bool, Type::Int),
            (Min | Max, 2..) => (arguments[0].ty.clone(), arguments[0].ty.clone()),
            (Chars, 1) => (Type::Str, Type::list(Type::Str)),
            (Join, 1) => (Type::list(Type::Str), Type::Str),
            (
                Min | Max | Len | Last | Sorted | Reversed | Distinct | Indices | Flatten | Picks
                | Subsets | Product,
                1,
            )
            | (Count | Remove | Combinations, 2) => {
                return self.list_function(builtin, arguments, span).map(Some);
            }
            _ => return Ok(None),
        };
        for argument in arguments {
            self.require(argument.span, &argument.ty, &each)?;
        }
        Ok(Some(result))
    }

    /// The type of a call whose first argument is any list or a string.
    fn list_function(&mut self, builtin: Builtin, arguments: &[Expr], span: Span) -> Result<Type> {
        use Builtin::*;
        let list = &arguments[0];
        let mut item = self.item_of(list.span, &list.ty)?;
        if matches!(builtin, Flatten | Product) {
            item = self.item_of(list.span, &item)?;
        }
        if let Some(second) = arguments.get(1) {
            self.require(
                second.span,
                &second.ty,
                if builtin == Count { &item } else { &Type::Int },
            )?;
        }
        Ok(match builtin {
            Len | Count => Type::Int,
            Indices => Type::list(Type::Int),
            Min | Max | Last => item,
            Picks => Type::list(Type::Tuple([item.clone(), Type::list(item)].into())),
            Subsets | Combinations | Product => Type::list(Type::list(item)),
            _ => {
                let result = self.types.fresh();
                self.constrain(span, &result, Need::Rearranged(item))?;
                result
            }
        })
    }

    fn unknown_function(&self, Name { text: name, span }: &Name) -> Error {
        let instead = |form: &str| msg!("write `{form}`", form);
        let defs = self
            .units
            .iter()
            .flat_map(|unit| unit.defs)
            .map(|def| def.name.text.as_str());
        let help = match name.as_str() {
            "range" => {
                msg!("`a..b` includes both ends, and `a..<b` leaves out b as Python's range does")
            }
            "sqrt" => instead("isqrt(n)"),
            "pow" => instead("a ** b"),
            "log2" | "__lg" => instead("bit_length(n) - 1"),
            "floor" | "ceil" => msg!("`a / b` rounds down, and `(a + b - 1) / b` rounds up"),
            "size" | "length" => instead("len(h)"),
            "sort" => instead("sorted(h)"),
            "set" => instead("distinct(h)"),
            "enumerate" => instead("for i in indices(h)"),
            "__gcd" => instead("gcd(a, b)"),
            "__builtin_popcount" | "__builtin_popcountll" => instead("popcount(n)"),
            _ => match closest(
                name,
                defs.chain(Builtin::ALL.iter().map(|builtin| builtin.name())),
            ) {
                Some(meant) => msg!("did you mean `{meant}`?", meant),
                None => msg!("define it with `def {name}(x) = ...`", name),
            },
        };
        self.error(*span, msg!("there is no function `{name}`", name))
            .help(help)
    }
}
