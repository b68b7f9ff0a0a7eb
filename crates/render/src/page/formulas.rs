//! Patterns, proofs and programs.

use grundy::api::{Emit, Question};
use grundy::{Certificate, Check, Finding, Game, Locale, Message, Outcome, Proof};
use grundy_base::msg;

use super::problem::Localiser;
use super::protocol::{Analysis, Claim, Found, ProgramOptions};
use crate::text::{reasons, terminals};

pub(super) fn analysis(
    game: &Game,
    analysis: &grundy::Analysis,
    localiser: Localiser,
) -> Box<Analysis> {
    let grundy::Analysis {
        check,
        p,
        sg,
        automaton,
        strategy,
        clues,
        stopped,
        ..
    } = analysis;
    Box::new(Analysis {
        params: game.equations(),
        any: game.any().to_vec(),
        finite: check.status,
        check: localiser.sentences(&why_play_ends(check)),
        p: p.as_ref().map(|p| finding(p, localiser)),
        sg: sg.as_ref().map(|sg| finding(sg, localiser)),
        automaton: automaton.as_ref().map(|proof| claim(proof, localiser)),
        strategy: localiser.sentences(strategy),
        clues: localiser.sentences(clues.iter().flat_map(|clues| &clues.notes)),
        stopped: stopped.as_ref().map(|error| localiser.problem(error)),
    })
}

fn why_play_ends(check: &Check) -> Vec<Message> {
    let mut sentences = vec![check.reason.clone()];
    if let Some(list) = terminals(check, Outcome::P, "`") {
        sentences.push(msg!(
            "Play ends, and the player to move has lost, at {list}.",
            list
        ));
    }
    if let Some(list) = terminals(check, Outcome::N, "`") {
        sentences.push(msg!(
            "Play ends, and the player to move has won, at {list}.",
            list
        ));
    }
    sentences
}

fn finding(finding: &Finding, localiser: Localiser) -> Claim {
    let reasons = if finding.proof.is_empty() {
        let evidence = msg!(
            "It is not proved, only {checked}.",
            checked = finding.checked
        );
        localiser.sentences([&evidence].into_iter().chain(&finding.open))
    } else {
        localiser.sentences(&finding.proof)
    };
    Claim {
        formula: Some(finding.formula.clone()),
        status: finding.status,
        reasons,
        certificate: finding.certificate.as_ref().map(Certificate::to_json),
    }
}

pub(super) fn claim(proof: &Proof, localiser: Localiser) -> Claim {
    Claim {
        formula: proof.formula.clone(),
        status: proof.status,
        reasons: localiser.sentences(&reasons(proof)),
        certificate: proof.certificate.as_ref().map(Certificate::to_json),
    }
}

pub(super) fn program_question(options: &ProgramOptions, locale: Locale) -> Question {
    fn found(found: &Option<Found>) -> Option<(&str, grundy::Status)> {
        found.as_ref().map(|found| (&*found.formula, found.status))
    }
    let mut emit = Emit {
        language: options.language,
        print: options.print,
        input: options.input,
        sum: options.sum,
        first_wins: options.first_wins.clone(),
        second_wins: options.second_wins.clone(),
        locale,
        ..Emit::default()
    };
    emit.reuse(found(&options.p), found(&options.sg));
    Question::Emit(emit)
}
