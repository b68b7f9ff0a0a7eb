//! Reports as JSON, with their text and what the command line's JSON leaves out.

use grundy::{Certificate, Check, Clues, Error, Finding, Message, Proof};
use grundy_render::text::Style;
use serde::Serialize;

pub fn style() -> Style {
    Style {
        locale: grundy_cli::locale(),
        ..Style::default()
    }
}

pub fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("a report's keys are strings")
}

#[derive(Serialize)]
pub struct Answer<'a, T> {
    #[serde(flatten)]
    report: &'a T,
    text: String,
    stopped: Option<&'a Message>,
    certificate: Option<String>,
}

impl<'a, T: Serialize> Answer<'a, T> {
    pub fn new(report: &'a T, text: impl FnOnce(&T, Style) -> String) -> Self {
        Self {
            report,
            text: text(report, style()),
            stopped: None,
            certificate: None,
        }
    }

    pub fn stopped(self, error: &'a Option<Error>) -> Self {
        Self {
            stopped: error
                .as_ref()
                .filter(|error| error.is_limit())
                .map(Error::message),
            ..self
        }
    }

    pub fn certified(self, certificate: &Option<Certificate>) -> Self {
        Self {
            certificate: certificate.as_ref().map(Certificate::to_json),
            ..self
        }
    }
}

pub fn check(check: &Check) -> Answer<'_, Check> {
    Answer::new(check, grundy_render::text::check).stopped(&check.error)
}

pub fn proof(proof: &Proof) -> Answer<'_, Proof> {
    Answer::new(proof, grundy_render::text::proof)
        .stopped(&proof.stopped)
        .certified(&proof.certificate)
}

fn finding(finding: &Option<Finding>) -> Option<Answer<'_, Finding>> {
    let finding = finding.as_ref()?;
    Some(Answer::new(finding, |finding, _| finding.formula.clone()).certified(&finding.certificate))
}

/// What `find` and `analyze` both give.
#[derive(Serialize)]
struct Formulas<'a> {
    p: Option<Answer<'a, Finding>>,
    sg: Option<Answer<'a, Finding>>,
    clues: &'a [Message],
}

impl<'a> Formulas<'a> {
    fn new(p: &'a Option<Finding>, sg: &'a Option<Finding>, clues: &'a Option<Clues>) -> Self {
        Self {
            p: finding(p),
            sg: finding(sg),
            clues: clues.as_ref().map_or(&[], |clues| &clues.notes),
        }
    }
}

pub fn patterns(patterns: &grundy::Patterns) -> String {
    let formulas = Formulas::new(&patterns.p, &patterns.sg, &patterns.clues);
    json(
        &Answer::new(&formulas, |_, style| {
            grundy_render::text::patterns(patterns, style)
        })
        .stopped(&patterns.stopped),
    )
}

pub fn analysis(game: &grundy::Game, analysis: &grundy::Analysis) -> String {
    #[derive(Serialize)]
    struct Analysis<'a> {
        #[serde(flatten)]
        formulas: Formulas<'a>,
        check: Answer<'a, Check>,
        automaton: Option<Answer<'a, Proof>>,
        strategy: &'a Option<Message>,
    }
    let report = Analysis {
        formulas: Formulas::new(&analysis.p, &analysis.sg, &analysis.clues),
        check: check(&analysis.check),
        automaton: analysis.automaton.as_ref().map(proof),
        strategy: &analysis.strategy,
    };
    json(
        &Answer::new(&report, |_, style| {
            grundy_render::text::analysis(game, analysis, style)
        })
        .stopped(&analysis.stopped),
    )
}
