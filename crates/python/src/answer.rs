//! Answers as JSON, with their text and what the command line's JSON leaves out.

use grundy::api::{Answer, Notice};
use grundy::{Basis, Certificate, Check, Clues, Error, Finding, Message, Proof, Result};
use grundy_render::text::{self, Style};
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

/// A notice as the command line prints it.
pub fn notice_text(notice: Notice) -> String {
    match notice {
        Notice::Warning(warning) => text::error(&warning, style().locale, false),
        Notice::Remark(remark) => style().say_line(&remark),
    }
}

/// The fields of one of the package's records.
#[derive(Serialize)]
pub struct Record<'a, T> {
    #[serde(flatten)]
    fields: T,
    text: String,
    stopped: Option<&'a Message>,
    certificate: Option<String>,
}

impl<'a, T> Record<'a, T> {
    pub fn new(fields: T, text: String) -> Self {
        Self {
            fields,
            text,
            stopped: None,
            certificate: None,
        }
    }

    fn stopped(mut self, error: Option<&'a Error>) -> Self {
        self.stopped = error.filter(|error| error.is_limit()).map(Error::message);
        self
    }

    fn certified(mut self, certificate: Option<&Certificate>) -> Self {
        self.certificate = certificate.map(Certificate::to_json);
        self
    }
}

fn proof(proof: &Proof) -> Record<'_, &Proof> {
    Record::new(proof, text::proof(proof, style()))
        .stopped(proof.stopped.as_ref())
        .certified(proof.certificate.as_ref())
}

/// What `find` and `analyze` both give.
#[derive(Serialize)]
struct Formulas<'a> {
    p: Option<Record<'a, &'a Finding>>,
    sg: Option<Record<'a, &'a Finding>>,
    clues: &'a [Message],
}

impl<'a> Formulas<'a> {
    fn new(p: &'a Option<Finding>, sg: &'a Option<Finding>, clues: &'a Option<Clues>) -> Self {
        let record = |finding: &'a Finding| {
            Record::new(finding, finding.formula.clone()).certified(finding.certificate.as_ref())
        };
        Self {
            p: p.as_ref().map(record),
            sg: sg.as_ref().map(record),
            clues: clues.as_ref().map_or(&[], |clues| &clues.notes),
        }
    }
}

/// The answers whose parts are records of their own, or which the package holds in another shape.
#[derive(Serialize)]
#[serde(untagged)]
enum Fields<'a> {
    Patterns(Formulas<'a>),
    Analysis {
        #[serde(flatten)]
        formulas: Formulas<'a>,
        check: Box<Record<'a, &'a Check>>,
        automaton: Option<Record<'a, &'a Proof>>,
        strategy: &'a Option<Message>,
    },
    Proofs {
        #[serde(flatten)]
        worst: Option<&'a Proof>,
        claims: Vec<Record<'a, &'a Proof>>,
    },
    Program {
        basis: Basis,
        notes: Vec<String>,
    },
    Other(&'a Answer),
}

/// The JSON of an answer. A limit is part of it, but a fault, such as a checkpoint that cannot be saved, is an error.
pub fn record(answer: &Answer) -> Result<String> {
    if let Some(fault) = answer.failure()
        && !fault.is_limit()
    {
        return Err(fault.clone());
    }
    let mut certificate = answer.certificate()?;
    let fields = match answer {
        Answer::Patterns(found) => {
            Fields::Patterns(Formulas::new(&found.p, &found.sg, &found.clues))
        }
        Answer::Analysis(_, found) => {
            let check = Record::new(&found.check, text::check(&found.check, style()));
            Fields::Analysis {
                formulas: Formulas::new(&found.p, &found.sg, &found.clues),
                check: Box::new(check.stopped(found.check.error.as_ref())),
                automaton: found.automaton.as_ref().map(proof),
                strategy: &found.strategy,
            }
        }
        Answer::Proofs(proofs) => {
            // The record is that of the worst claim, which must not borrow another's proof.
            let worst = proofs.worst();
            certificate = worst.and_then(|worst| worst.certificate.as_ref());
            let claims = proofs.0.iter().map(proof).collect();
            Fields::Proofs { worst, claims }
        }
        Answer::Program(program) => Fields::Program {
            basis: program.basis,
            notes: program
                .notes
                .iter()
                .map(|note| style().say_line(note))
                .collect(),
        },
        other => Fields::Other(other),
    };
    let record = Record::new(fields, text::answer(answer, style()));
    Ok(json(
        &record.stopped(answer.stopped()).certified(certificate),
    ))
}
