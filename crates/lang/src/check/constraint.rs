//! Requirements on types that cannot be settled until more is known.

use grundy_base::{Result, Span, msg};

use super::Checker;
use crate::Type;

pub(super) struct Constraint {
    subject: Type,
    need: Need,
    unit: usize,
    span: Span,
}

/// What the subject must be.
pub(super) enum Need {
    /// A list or a string of these items.
    Items(Type),
    /// Indexable, giving this. A tuple will do if the index is a literal.
    Index(Type, Option<usize>),
    /// A tuple or a list of these.
    Members(Vec<Type>),
    /// A number, a list or a string.
    Addable,
    /// A list of these items, or else a string if they are characters: the result of `sorted(s)` may be either.
    Rearranged(Type),
}

impl Checker<'_> {
    pub(super) fn constrain(&mut self, span: Span, subject: &Type, need: Need) -> Result<()> {
        let constraint = Constraint {
            subject: subject.clone(),
            need,
            unit: self.unit,
            span,
        };
        if self.is_ready(&constraint) {
            return self.settle(&constraint);
        }
        self.waiting.push(constraint);
        Ok(())
    }

    /// The type of the items of a list or a string.
    pub(super) fn item_of(&mut self, span: Span, sequence: &Type) -> Result<Type> {
        let item = self.types.fresh();
        self.constrain(span, sequence, Need::Items(item.clone()))?;
        Ok(item)
    }

    /// Whether enough is known to settle it without a guess.
    fn is_ready(&self, constraint: &Constraint) -> bool {
        let known = |ty| !matches!(self.types.head(ty), Type::Unknown(_));
        let not_characters = |item| known(item) && *self.types.head(item) != Type::Str;
        known(&constraint.subject)
            || matches!(&constraint.need, Need::Rearranged(item) if not_characters(item))
    }

    /// Settles every waiting constraint. When none is ready, the oldest takes its likeliest reading.
    pub(super) fn settle_all(&mut self) -> Result<()> {
        while !self.waiting.is_empty() {
            let (mut ready, mut rest): (Vec<_>, Vec<_>) = std::mem::take(&mut self.waiting)
                .into_iter()
                .partition(|constraint| self.is_ready(constraint));
            if ready.is_empty() {
                // `Addable` says least, so it is guessed last.
                let informative = rest
                    .iter()
                    .position(|constraint| !matches!(constraint.need, Need::Addable));
                ready = match informative {
                    Some(at) => vec![rest.remove(at)],
                    None => std::mem::take(&mut rest),
                };
            }
            self.waiting = rest;
            let unit = self.unit;
            for constraint in ready {
                self.unit = constraint.unit;
                self.settle(&constraint)?;
            }
            self.unit = unit;
        }
        Ok(())
    }

    fn settle(&mut self, constraint: &Constraint) -> Result<()> {
        let Constraint { subject, need, .. } = constraint;
        let span = constraint.span;
        match (self.types.head(subject).clone(), need) {
            (Type::Int | Type::Str | Type::List(_), Need::Addable) => Ok(()),
            (_, Need::Addable) => self.require(span, subject, &Type::Int),
            (Type::Str, Need::Items(item) | Need::Index(item, _) | Need::Rearranged(item)) => {
                self.require(span, &Type::Str, item)
            }
            (Type::Tuple(members), Need::Index(item, index)) => {
                match index.and_then(|index| members.get(index)) {
                    Some(member) => self.require(span, member, item),
                    None => {
                        let last = members.len() - 1;
                        Err(self.error(
                            span,
                            msg!("this tuple takes a literal index from 0 to {last}", last),
                        ))
                    }
                }
            }
            (_, Need::Items(item) | Need::Index(item, _) | Need::Rearranged(item)) => {
                self.require(span, subject, &Type::list(item.clone()))
            }
            (Type::List(item), Need::Members(members)) => {
                for member in members {
                    self.require(span, &item, member)?;
                }
                Ok(())
            }
            (_, Need::Members(members)) => {
                self.require(span, subject, &Type::Tuple(members.clone().into()))
            }
        }
    }
}
