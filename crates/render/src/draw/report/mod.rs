//! An analysis written up step by step: rules, finiteness, terminal positions, graph, table, pattern, proof, program.

mod document;
mod grid;
mod html;
mod markdown;

use std::time::Duration;

use grundy::emit::{Language, Options};
use grundy::{Analysis, Finding, Formulas, Game, GraphOptions, Table, TableOptions};
use grundy_base::{Budget, Error, Locale, Message, Outcome, Result, Status, msg};

use crate::draw::Plot;
use document::Block;

/// The time for each thing that a report adds to the analysis: the graph, the plot and the program.
const STEP_TIME: Duration = Duration::from_secs(1);
/// The same, beyond the time limit.
const LATE_STEP_TIME: Duration = Duration::from_millis(200);
/// The most positions in a report's graph.
const GRAPH_NODES: usize = 30;
/// The cells of a plot, for one axis and for two.
const PLOT_CELLS: [u64; 2] = [200, 1600];

/// How a report is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReportOptions {
    /// The language of its prose.
    pub locale: Locale,
    /// The language of its program.
    pub language: Language,
}

/// A write-up of one game.
pub struct Report {
    title: String,
    blocks: Vec<Block>,
    locale: Locale,
}

impl Report {
    /// Writes up an analysis of `game`. It adds a graph, a plot and a program, with at most a second for each, and a
    /// fifth of that once the budget's time is up. Where one is out of reach or is cancelled, the report says so.
    pub fn new(
        game: &Game,
        analysis: &Analysis,
        options: &ReportOptions,
        budget: &Budget,
    ) -> Result<Self> {
        let mut writer = Writer {
            game,
            analysis,
            options,
            budget,
            blocks: Vec::new(),
            steps: 0,
        };
        writer.summary();
        writer.rules();
        writer.finiteness();
        writer.terminals();
        writer.graph();
        writer.table();
        if writer.seeks_formulas() {
            writer.pattern();
            writer.proof();
            writer.program();
        }
        Ok(Self {
            title: crate::draw::title(game),
            blocks: writer.blocks,
            locale: options.locale,
        })
    }

    /// Markdown, with the graph in Mermaid and the formulas in LaTeX.
    pub fn markdown(&self) -> String {
        markdown::write(&self.title, &self.blocks, self.locale)
    }

    /// One HTML page that needs no other file, no network and no script.
    pub fn html(&self) -> String {
        html::write(&self.title, &self.blocks, self.locale)
    }
}

/// The first cells of a table as HTML, with no style sheet. A cell's class is its outcome.
pub fn table_html(table: &Table, locale: Locale) -> String {
    grid::grids(table, locale).iter().map(html::table).collect()
}

struct Writer<'a> {
    game: &'a Game,
    analysis: &'a Analysis,
    options: &'a ReportOptions,
    budget: &'a Budget,
    blocks: Vec<Block>,
    steps: usize,
}

/// Makes a sentence of a message that may be only a phrase.
fn full_sentence(text: String, locale: Locale) -> String {
    if text.ends_with(['.', '\u{3002}']) {
        return text;
    }
    let mut characters = text.chars();
    let first = characters.next().map(|first| {
        if locale == Locale::En {
            first.to_ascii_uppercase()
        } else {
            first
        }
    });
    msg!(
        "{phrase}.",
        phrase = first.into_iter().chain(characters).collect::<String>()
    )
    .render(locale)
}

impl<'a> Writer<'a> {
    fn words(&self, message: &Message) -> String {
        full_sentence(message.render(self.options.locale), self.options.locale)
    }

    fn all(&self, messages: &[Message]) -> Vec<String> {
        messages.iter().map(|message| self.words(message)).collect()
    }

    fn say(&mut self, message: Message) {
        self.blocks.push(Block::Paragraph(self.words(&message)));
    }

    fn say_all(&mut self, messages: impl IntoIterator<Item = Message>) {
        messages.into_iter().for_each(|message| self.say(message));
    }

    fn step(&mut self, name: Message) {
        self.steps += 1;
        self.blocks.push(Block::Heading(format!(
            "{}. {}",
            self.steps,
            name.render(self.options.locale)
        )));
    }

    fn subheading(&mut self, name: Message) {
        self.blocks
            .push(Block::Subheading(name.render(self.options.locale)));
    }

    fn claim(&mut self, status: Status, message: &Message) {
        let word = match status {
            Status::Proved => msg!("Proved"),
            Status::Conjectured => msg!("Conjectured"),
            Status::Refuted => msg!("Refuted"),
            Status::Unknown => msg!("Unknown"),
        };
        self.blocks.push(Block::Claim(
            status,
            word.render(self.options.locale),
            self.words(message),
        ));
    }

    fn left_out(&mut self, error: &Error) {
        self.say(msg!(
            "This is left out: {reason}.",
            reason = error.message().clone()
        ));
    }

    fn brief(&self) -> Budget {
        let time = self
            .budget
            .time_left()
            .unwrap_or(STEP_TIME)
            .clamp(LATE_STEP_TIME, STEP_TIME);
        self.budget.renewed().with_time(time)
    }

    /// A graph file and a game with cycles have no formulas to look for.
    fn seeks_formulas(&self) -> bool {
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

    fn summary(&mut self) {
        if let Some(limit) = &self.analysis.stopped {
            self.say(msg!(
                "This is incomplete: {reason}.",
                reason = limit.message().clone()
            ));
        }
        let Some(p) = self
            .analysis
            .p
            .as_ref()
            .filter(|p| !p.formula.contains(['\n', '`']))
        else {
            return;
        };
        self.claim(
            p.status,
            &msg!(
                "The player to move loses exactly when `{formula}`.",
                formula = p.formula
            ),
        );
    }

    fn rules(&mut self) {
        self.say_all(self.game.notices().iter().cloned());
        self.say_all(
            self.game
                .warnings()
                .iter()
                .map(|warning| warning.message().clone()),
        );
        let Ok(rules) = self.game.rules_text() else {
            return;
        };
        self.blocks
            .push(Block::Heading(msg!("Rules").render(self.options.locale)));
        self.blocks.push(Block::Code("text", rules));
        let settings = self.game.equations();
        if !settings.is_empty() {
            self.say(msg!(
                "Throughout, {settings}.",
                settings = settings.join(", ")
            ));
        }
        if !self.game.any().is_empty() {
            self.say(msg!(
                "The formulas are about every {names} that the rules allow. The graph and the table show one example.",
                names = self.game.any().join(", ")
            ));
        }
    }

    fn finiteness(&mut self) {
        self.step(msg!("Is it a finite impartial game?"));
        self.say(msg!("Two players take turns. Both see everything, nothing is left to chance, and both have the same moves, so the game is impartial. It is finite if play always ends."));
        self.claim(self.analysis.check.status, &self.analysis.check.reason);
    }

    fn terminals(&mut self) {
        self.step(msg!("Terminal positions"));
        self.say(match self.game.is_misere() {
            true => msg!("This is misère play: a player who cannot move wins."),
            false => msg!("A player who cannot move loses."),
        });
        let check = &self.analysis.check;
        let ends = |outcome: Outcome| {
            let positions = check
                .terminals
                .iter()
                .filter(|terminal| terminal.outcome == outcome);
            Some(
                positions
                    .map(|end| end.position.to_string())
                    .collect::<Vec<_>>()
                    .join("; "),
            )
            .filter(|all| !all.is_empty())
        };
        let lost = ends(Outcome::P).map(|positions| {
            msg!(
                "Play ends at {positions}, where the player to move has lost.",
                positions
            )
        });
        let won = ends(Outcome::N).map(|positions| {
            msg!(
                "Play ends at {positions}, where the player to move has won.",
                positions
            )
        });
        lost.into_iter()
            .chain(won)
            .for_each(|message| self.say(message));
        let (count, ranges) = (check.terminal_count, &check.ranges);
        if count > check.terminals.len() as u64 {
            self.say(msg!(
                "These are the first of {count} that were seen.",
                count
            ));
        }
        if !ranges.is_empty() {
            self.say(msg!(
                "The search for terminal positions covered `{ranges}` and all that play reaches from there.",
                ranges
            ));
        }
    }

    fn graph(&mut self) {
        self.step(msg!("Working backwards"));
        self.say(msg!("Colour the positions, starting from where play ends. A position is P (red), lost for the player to move, if every move leads to an N-position. It is N (green), won for that player, if some move leads to a P-position."));
        let budget = self.brief();
        let below = |depth, sum: &[grundy::Position]| {
            self.game.graph(
                sum,
                &GraphOptions {
                    depth,
                    max_nodes: GRAPH_NODES,
                    ..GraphOptions::default()
                },
                &budget,
            )
        };
        let graph = below(None, &[]).or_else(|error| {
            let sum = self.game.example(&budget)?;
            below(None, &sum)
                .or_else(|_| below(Some(2), &sum))
                .or_else(|_| below(Some(1), &sum))
                .map_err(|_| error)
        });
        match graph {
            Ok(graph) => {
                self.say_all(self.game.example_notice());
                if !graph.complete {
                    self.say(msg!("Only the first moves are shown."));
                }
                self.blocks.push(Block::Graph(graph));
            }
            Err(error) => self.left_out(&error),
        }
    }

    fn table(&mut self) {
        self.step(msg!("Table"));
        let Some(table) = &self.analysis.table else {
            self.say(msg!("No table could be computed within the limits."));
            return;
        };
        self.say_all(self.game.example_notice());
        if table
            .known()
            .any(|index| table.cell(index).value().is_some())
        {
            self.say(match self.game.is_misere() {
                true => msg!("A position's misère value is 1 if it has no move, and otherwise the least natural number that is not the value of a position one move away. Value 0 means P. These values do not add by xor."),
                false => msg!("A position's Sprague-Grundy value is the least natural number that is not the value of a position one move away (the mex). Value 0 means P, and the value of a sum of games is the xor of its parts' values."),
            });
        }
        self.blocks.extend(
            grid::grids(table, self.options.locale)
                .into_iter()
                .map(Block::Table),
        );
        let larger = self.larger_table(table);
        if let Ok(plot) = Plot::new(
            &crate::draw::title(self.game),
            larger.as_ref().unwrap_or(table),
        ) {
            self.blocks.push(Block::Plot(plot.svg(self.options.locale)));
        }
        self.say_all(table.closing_notes());
    }

    /// A plot has room for more than a table.
    fn larger_table(&self, table: &Table) -> Option<Table> {
        let &cells = PLOT_CELLS
            .get(table.axes.len().wrapping_sub(1))
            .filter(|&&cells| cells > table.len() as u64)?;
        let larger = self.game.table(
            &TableOptions {
                cells: Some(cells),
                ..TableOptions::default()
            },
            &self.brief(),
        );
        larger.ok().filter(|larger| larger.stopped.is_none())
    }

    fn formula(&mut self, formula: &str) {
        let locale = self.options.locale;
        if let (Ok(latex), Ok(mathml)) = (
            crate::draw::latex(self.game, formula, locale),
            crate::draw::mathml(self.game, formula, locale),
        ) {
            self.blocks.push(Block::Formula { latex, mathml });
        }
        self.blocks.push(Block::Code("text", formula.into()));
    }

    fn pattern(&mut self) {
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
        if let Some(clues) = self
            .analysis
            .clues
            .as_ref()
            .filter(|clues| !clues.notes.is_empty())
        {
            self.blocks.push(Block::Bullets(self.all(&clues.notes)));
        }
    }

    fn proof(&mut self) {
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
                self.blocks.extend(
                    (!finding.open.is_empty()).then_some(Block::Bullets(self.all(&finding.open))),
                );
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

    fn program(&mut self) {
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
        match self
            .game
            .emit(Formulas::Found(self.analysis), &options, &self.brief())
        {
            Ok(program) => {
                self.say_all(program.notes);
                self.blocks.push(Block::Code(name, program.source));
            }
            Err(error) => {
                self.left_out(&error);
                error
                    .suggestion()
                    .into_iter()
                    .for_each(|help| self.say(help.clone()));
            }
        }
    }
}
