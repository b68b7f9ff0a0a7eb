//! Reads the positions of a game of any kind, and lists their moves.

use grundy_base::{Budget, Error, Message, Outcome, Result, msg};
use grundy_lang::Interpreter;
use grundy_solve::Range;

use super::Game;
use crate::position::{Move, Place, Position};
use crate::sums::{doubts, with_commas};

impl Game {
    /// Reads a sum of opening positions: in each word one value for each axis, with commas.
    ///
    /// With no word it is the position that the settings give, or the only one of a game without axes.
    /// Where a position is one number, a list of numbers is a sum. A word such as `3+3` is refused, since it could be
    /// two positions or one. [`notices_on`](Self::notices_on) has lesser doubts.
    pub fn positions(&self, words: &[impl AsRef<str>], budget: &Budget) -> Result<Vec<Position>> {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        self.openings(&words, budget)
            .map_err(|error| match with_commas(&words) {
                Some(form) if words.len() == self.axes().len() => {
                    error.help(msg!("write `{form}`", form))
                }
                _ => error,
            })
    }

    fn openings(&self, words: &[&str], budget: &Budget) -> Result<Vec<Position>> {
        if words.is_empty() && self.given.is_empty() {
            return self.positions(&[self.opening_of_settings()?], budget);
        }
        let mut sum = Vec::new();
        for word in self
            .given
            .iter()
            .map(String::as_str)
            .chain(words.iter().copied())
        {
            sum.extend(self.computed_kind(budget)?.openings(self, word, budget)?);
        }
        Ok(sum)
    }

    /// The word for the opening, if the settings give each axis one value.
    fn opening_of_settings(&self) -> Result<String> {
        let mut values = Vec::new();
        for axis in self.axes() {
            let Some(Range::One(value)) = self.range_of(&axis) else {
                return Err(Error::input(msg!("a position is needed")).help(msg!(
                    "a position of this game has one value for each of: {names}",
                    names = self.axes().join(",")
                )));
            };
            values.push(value.to_string());
        }
        Ok(values.join(","))
    }

    /// What [`positions`](Self::positions) decided where its words could be read in two ways. Show these to the user.
    pub fn notices_on(&self, words: &[impl AsRef<str>], budget: &Budget) -> Vec<Message> {
        let words: Vec<&str> = words.iter().map(|word| word.as_ref().trim()).collect();
        match self.computed_rules(budget) {
            Ok(Some(rules)) => doubts(&words, rules.axes(), budget),
            _ => Vec::new(),
        }
    }

    /// Reads any position as it prints, opening or not.
    pub fn state(&self, word: &str, budget: &Budget) -> Result<Position> {
        self.setup.allow_file(word)?;
        self.computed_kind(budget)?.state(self, word, budget)
    }

    /// The options of a position, no two with the same result.
    pub fn moves(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>> {
        self.computed_kind(budget)?.moves(position, budget)
    }

    /// What a `win if` or a `lose if` says of a position, if one applies. Play stops there.
    pub fn verdict(&self, position: &Position, budget: &Budget) -> Result<Option<Outcome>> {
        let Place::State(state) = &position.place else {
            return Ok(None);
        };
        Interpreter::new(self.rules(budget)?, budget).verdict(state)
    }

    /// The position as lines of text, if the game has a board to draw.
    pub fn picture(&self, position: &Position) -> Result<Option<String>> {
        self.kind.picture(position)
    }
}
