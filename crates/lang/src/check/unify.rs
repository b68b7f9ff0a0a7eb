//! Unification of types.

use crate::{Type, limits};

/// What each unknown type has been found to be.
#[derive(Default)]
pub(super) struct Unifier {
    solutions: Vec<Option<Type>>,
}

impl Unifier {
    pub fn fresh(&mut self) -> Type {
        self.solutions.push(None);
        Type::Unknown(self.solutions.len() as u32 - 1)
    }

    /// The type with its outermost constructor known, if it can be.
    pub fn head<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Type::Unknown(id) = ty
            && let Some(solution) = &self.solutions[*id as usize]
        {
            ty = solution;
        }
        ty
    }

    /// The type as far as it is known, with `rest` for what is not. Sharing can make a type exponentially larger than
    /// the text that gave it, so a huge one is `None`.
    pub fn resolve(&self, ty: &Type, rest: Option<&Type>) -> Option<Type> {
        let mut room = limits::NESTING;
        self.rebuild(ty, rest, &mut room)
    }

    fn rebuild(&self, ty: &Type, rest: Option<&Type>, room: &mut u32) -> Option<Type> {
        *room = room.checked_sub(1)?;
        Some(match self.head(ty) {
            Type::List(item) => Type::list(self.rebuild(item, rest, room)?),
            Type::Tuple(members) => Type::Tuple(
                members
                    .iter()
                    .map(|member| self.rebuild(member, rest, room))
                    .collect::<Option<_>>()?,
            ),
            unknown @ Type::Unknown(_) => rest.unwrap_or(unknown).clone(),
            plain => plain.clone(),
        })
    }

    /// Makes the two types equal, if they can be.
    pub fn unify(&mut self, a: &Type, b: &Type) -> bool {
        let (Some(a), Some(b)) = (self.resolve(a, None), self.resolve(b, None)) else {
            return false;
        };
        match (a, b) {
            (a, b) if a == b => true,
            (Type::Unknown(id), other) | (other, Type::Unknown(id)) => {
                // The occurs check: no type contains itself.
                if mentions(&other, &|unknown| unknown == id) {
                    return false;
                }
                self.solutions[id as usize] = Some(other);
                true
            }
            (Type::List(a), Type::List(b)) => self.unify(&a, &b),
            (Type::Tuple(a), Type::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| self.unify(a, b))
            }
            _ => false,
        }
    }
}

/// Whether the type contains an unknown that passes `test`.
pub(super) fn mentions(ty: &Type, test: &impl Fn(u32) -> bool) -> bool {
    match ty {
        Type::Unknown(id) => test(*id),
        Type::List(item) => mentions(item, test),
        Type::Tuple(members) => members.iter().any(|member| mentions(member, test)),
        _ => false,
    }
}
