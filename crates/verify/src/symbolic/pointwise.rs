//! Lists that have one item for each index of a list of the state, and moves that choose all those items at once.

use grundy_base::Result;
use grundy_lang::tree::Body;

use super::value::IndexSet;
use super::{Evaluator, Family, Frame, Sequence, Symbol, Unit, beyond};
use crate::automata::{Fold, Formula, List, Term};

/// A formula that makes a move's choice at one index. Its inputs are the fields, the index and the item there.
#[derive(Clone)]
pub struct Chooser {
    pub unit: Unit,
    pub body: std::rc::Rc<Body>,
    pub fields: usize,
}

impl Evaluator {
    /// The items of a list that has one for each index of a list of the state, in their order.
    pub(super) fn aligned(&mut self, sequence: &Sequence) -> Result<Option<Family>> {
        let variable = self.fresh();
        let index = Term::variable(variable);
        let (list, item) = match sequence {
            Sequence::Stored(stored) if stored.edits.is_empty() && stored.removed.is_empty() => {
                (Some(stored.list), stored.list.item(&index).into())
            }
            Sequence::Range(low, high) => (
                self.indexed_list(low, high)
                    .filter(|list| *low == 0.into() && *high == list.length() - 1),
                index.into(),
            ),
            Sequence::Mapped(family) => (family.whole_list(), family.item_at(&index)?),
            _ => return Ok(None),
        };
        Ok(list.map(|list| Family {
            index_set: Some(IndexSet {
                list,
                omitted: Vec::new(),
            }),
            ..Family::new(vec![variable], true.into(), item)
        }))
    }

    /// That two lists are equal, if they have their items at the same indices.
    pub(super) fn equal_throughout(
        &mut self,
        a: &Sequence,
        b: &Sequence,
    ) -> Result<Option<Formula>> {
        let Some((a, b)) = self.aligned(a)?.zip(self.aligned(b)?) else {
            return Ok(None);
        };
        let Some(list) = a.whole_list().filter(|list| b.whole_list() == Some(*list)) else {
            return Ok(None);
        };
        let (Symbol::Int(own), Symbol::Int(other)) =
            (&a.item, b.item_at(&Term::variable(a.variables[0]))?)
        else {
            return Ok(None);
        };
        let differ = !own.equals(other);
        Ok(Some(!Fold::any(list, a.variables[0], &differ, &[])))
    }

    /// One of the `Choices` or `Subsets`: that which the chooser makes, or else any.
    ///
    /// Any choice is a list of its own that no quantifier binds. It stands for all choices at once, so it can show what
    /// holds of every move, and that there is a move only if every choice gives one.
    pub(super) fn chosen(&mut self, among: &Sequence, frame: &Frame) -> Result<Family> {
        let (Sequence::Choices(family) | Sequence::Subsets(family)) = among else {
            return Err(beyond());
        };
        let list = family.whole_list().ok_or_else(beyond)?;
        let variable = self.fresh();
        let index = Term::variable(variable);
        let item = family.item_at(&index)?;
        let choices = List {
            name: self.fresh(),
            positive: false,
        };
        let unknown = choices.item(&index);
        let choose = |this: &mut Self| {
            let Some(chooser) = this.chooser.clone() else {
                return Ok(None);
            };
            let inputs = [
                &frame.locals[..chooser.fields],
                &[index.clone().into(), list.item(&index).into()],
            ]
            .concat();
            this.body(&chooser.unit, &chooser.body, &inputs).map(Some)
        };
        let hinted = self.within(&[variable], &list.has(&index), choose)?;
        let with = |guard, item| Family {
            variables: vec![variable],
            guard,
            item,
            ..family.clone()
        };
        if let Sequence::Subsets(_) = among {
            // Any flags give a subset, so a hint needs no test.
            let flag = match hinted {
                Some(hint) => hint.int()?,
                None => unknown,
            };
            let subset = Sequence::Unordered(vec![with(flag.above(0), item)]);
            return Ok(Family::single(true, subset.into()));
        }
        let options = item.sequence()?;
        let (allowed, item) = self.within(&[variable], &list.has(&index), |this| match hinted {
            // A hint is not trusted: it gives a move only if it is among the options at every index.
            Some(item) => Ok((this.contains(&options, &item)?, item)),
            None => {
                let allowed = unknown.below(this.length(&options)?);
                let item = this.within(&[], &allowed, |this| this.item(&options, &unknown))?;
                Ok((allowed, item))
            }
        })?;
        let guard = !Fold::any(list, variable, &!allowed, &[]);
        let chosen = Sequence::Mapped(with(true.into(), item));
        Ok(Family::single(guard, chosen.into()))
    }
}
