//! The steps of a report that are about formulas: the pattern, its proof and the program.

use grundy::emit::{Language, Options};
use grundy::{Finding, Formulas};
use grundy_base::{Message, Status, msg};

use super::document::Block;
use super::{ReportOptions, Writer};
use crate::draw::{latex, mathml};

impl<'a> Writer<'a> {
    /// A graph file and a game with cycles have no formulas to look for.
    pub(super) fn seeks_formulas(&self) -> bool {
        self.game.rules_text().is_ok() && self.analysis.check.cycle.is_none()
    }

    fn findings(&self) -> impl Iterator<Item = (Message, &'a Finding)> + use<'a> {
        let values = if self.game.is_misere() {
            msg!("Misère values")
        } else {
            msg!("Sprague-Grundy values")
        };
        let both = [
            (msg!("Losing positions"), &self.analysis.p),
            (values, &self.analysis.sg),
        ];
        both.into_iter()
            .filter_map(|(name, finding)| Some((name, finding.as_ref()?)))
    }

    pub(super) fn summary(&mut self) {
        if let Some(limit) = &self.analysis.stopped {
            self.say(msg!(
                "This is incomplete: {reason}.",
                reason = limit.message().clone()
            ));
        }
        // Only a formula that fits between backticks on one line can stand in a sentence.
        if let Some(p) = &self.analysis.p
            && !p.formula.contains(['\n', '`'])
        {
            let claim = msg!(
                "The player to move loses exactly when `{formula}`.",
                formula = p.formula
            );
            self.claim(p.status, &claim);
        }
    }

    fn formula(&mut self, formula: &str) {
        let locale = self.options.locale;
        if let Ok(latex) = latex(self.game, formula, locale)
            && let Ok(mathml) = mathml(self.game, formula, locale)
        {
            self.blocks.push(Block::Formula { latex, mathml });
        }
        self.blocks.push(Block::Code("text", formula.into()));
    }

    pub(super) fn pattern(&mut self) {
        self.step(msg!("Pattern"));
        for (name, finding) in self.findings() {
            self.subheading(name);
            self.formula(&finding.formula);
            let standing = match finding.status {
                Status::Proved => msg!("It holds for all positions; the proof follows."),
                _ => msg!(
                    "It is not proved, only {checked}.",
                    checked = finding.checked.clone()
                ),
            };
            self.claim(finding.status, &standing);
        }
        match (&self.analysis.p, &self.analysis.sg) {
            (None, None) => self.claim(Status::Unknown, &msg!("No formula was found.")),
            (Some(_), None) => self.claim(
                Status::Unknown,
                &msg!("No formula was found for the values."),
            ),
            (_, Some(_)) => return,
        }
        if let Some(clues) = &self.analysis.clues
            && !clues.notes.is_empty()
        {
            self.blocks.push(Block::Bullets(self.all(&clues.notes)));
        }
    }

    pub(super) fn proof(&mut self) {
        if self.findings().next().is_none() && self.analysis.automaton.is_none() {
            return;
        }
        self.step(msg!("Proof"));
        for (name, finding) in self.findings() {
            self.subheading(name);
            if finding.status == Status::Proved {
                self.blocks.push(Block::Steps(self.all(&finding.proof)));
            } else {
                self.claim(finding.status, &msg!("No proof was found."));
                if !finding.open.is_empty() {
                    self.blocks.push(Block::Bullets(self.all(&finding.open)));
                }
            }
        }
        if let Some(automaton) = &self.analysis.automaton {
            self.subheading(msg!("An automaton for the losing positions"));
            self.claim(
                automaton.status,
                &msg!("The automaton is right at every position. This proves no formula."),
            );
            self.blocks.push(Block::Steps(self.all(&automaton.proof)));
        }
        if let Some(strategy) = &self.analysis.strategy {
            self.subheading(msg!("How to win"));
            self.say(strategy.clone());
        }
    }

    pub(super) fn program(&mut self) {
        self.step(msg!("Program"));
        let ReportOptions { locale, language } = *self.options;
        let options = Options {
            language,
            locale,
            ..Options::default()
        };
        let name = match language {
            Language::Cpp => "cpp",
            Language::Python => "python",
            Language::Rust => "rust",
        };
        let formulas = Formulas::Found(self.analysis);
        match self.game.emit(formulas, &options, &self.step_budget()) {
            Ok(program) => {
                self.say_all(program.notes);
                self.blocks.push(Block::Code(name, program.source));
            }
            Err(error) => {
                self.left_out(&error);
                if let Some(help) = error.suggestion() {
                    self.say(help.clone());
                }
            }
        }
    }
}
