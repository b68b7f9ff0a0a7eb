//! An analysis written up step by step: rules, finiteness, terminal positions, graph, table, pattern, proof, program.

mod document;
mod formulas;
mod game;
mod grid;
mod html;
mod markdown;

use std::time::Duration;

use grundy::emit::Language;
use grundy::{Analysis, Game, Table};
use grundy_base::{Budget, Error, Locale, Message, Result, Status, msg};

use document::Block;

/// The counted work, about a second's, for each thing that a report adds: the graph, the plot and the program.
const STEP_WORK: u64 = 1_000_000_000;
/// Stops a step in an engine that counts no work, as those for boards do not.
const MOST_STEP_TIME: Duration = Duration::from_secs(3);
/// What a step may still take beyond the time limit.
const LATE_STEP_TIME: Duration = Duration::from_millis(200);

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
    /// Writes up an analysis of `game`. It adds a graph, a plot and a program, with about a second's work for each,
    /// and a fifth of a second once the budget's time is up. Where one is out of reach or is cancelled, the report says so.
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

/// Collects the blocks of a report.
struct Writer<'a> {
    game: &'a Game,
    analysis: &'a Analysis,
    options: &'a ReportOptions,
    budget: &'a Budget,
    blocks: Vec<Block>,
    steps: usize,
}

/// Makes a sentence of a message that may be only a phrase.
fn full_sentence(mut phrase: String, locale: Locale) -> String {
    if phrase.ends_with(['.', '\u{3002}']) {
        return phrase;
    }
    if locale == Locale::En
        && let Some(first) = phrase.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    msg!("{phrase}.", phrase).render(locale)
}

impl Writer<'_> {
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
        for message in messages {
            self.say(message);
        }
    }

    fn step(&mut self, name: Message) {
        self.steps += 1;
        let name = name.render(self.options.locale);
        self.blocks
            .push(Block::Heading(format!("{}. {name}", self.steps)));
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

    /// The limits of one step. It has work of its own, since the analysis may have used up the budget's.
    fn step_budget(&self) -> Budget {
        let left = self.budget.time_left().unwrap_or(MOST_STEP_TIME);
        self.budget
            .renewed()
            .without_work_limit()
            .with_work(STEP_WORK)
            .with_time(left.clamp(LATE_STEP_TIME, MOST_STEP_TIME))
    }
}
