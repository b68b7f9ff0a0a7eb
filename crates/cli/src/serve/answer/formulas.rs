//! Patterns, proofs and programs.

use grundy::emit::{Input, Language, Options, Print};
use grundy::{
    About, Budget, Certificate, Check, Error, Finding, Formulas, Game, Message, Outcome, Proof,
    Result,
};
use grundy_base::msg;
use serde_json::{Value as Json, json};

use super::with_notices;
use crate::serve::protocol::{Program, Voice};

pub(super) fn analyze(game: &Game, voice: Voice, budget: &Budget) -> Result<Json> {
    let analysis = game.analyze(budget)?;
    let finding = |finding: &Option<Finding>| finding.as_ref().map(|finding| found(finding, voice));
    Ok(json!({
        "params": game.equations(),
        "any": game.any(),
        "finite": analysis.check.status,
        "check": voice.say_all(&checked(&analysis.check)),
        "p": finding(&analysis.p),
        "sg": finding(&analysis.sg),
        "automaton": analysis.automaton.as_ref().map(|proof| claim(proof, voice)),
        "strategy": voice.say_all(&analysis.strategy),
        "clues": voice.say_all(analysis.clues.iter().flat_map(|clues| &clues.notes)),
        "stopped": analysis.stopped.as_ref().map(|error| voice.problem(error)),
    }))
}

fn checked(check: &Check) -> Vec<Message> {
    let terminals = |outcome: Outcome| {
        let ends = check
            .terminals
            .iter()
            .filter(|terminal| terminal.outcome == outcome);
        let mut words: Vec<String> = ends
            .map(|terminal| format!("`{}`", terminal.position))
            .collect();
        words.extend(
            (!words.is_empty() && check.terminal_count > check.terminals.len() as u64)
                .then(|| "...".into()),
        );
        (!words.is_empty()).then(|| words.join(", "))
    };
    let lost = terminals(Outcome::P).map(|list| {
        msg!(
            "Play ends, and the player to move has lost, at {list}.",
            list
        )
    });
    let won = terminals(Outcome::N).map(|list| {
        msg!(
            "Play ends, and the player to move has won, at {list}.",
            list
        )
    });
    [Some(check.reason.clone()), lost, won]
        .into_iter()
        .flatten()
        .collect()
}

fn found(finding: &Finding, voice: Voice) -> Json {
    let evidence = msg!(
        "It is not proved, only {checked}.",
        checked = finding.checked
    );
    let reasons = match finding.proof.is_empty() {
        true => voice.say_all([&evidence].into_iter().chain(&finding.open)),
        false => voice.say_all(&finding.proof),
    };
    let certificate = finding.certificate.as_ref().map(Certificate::to_json);
    json!({ "formula": finding.formula, "status": finding.status, "reasons": reasons, "certificate": certificate })
}

fn claim(proof: &Proof, voice: Voice) -> Json {
    let open = proof.status == grundy::Status::Unknown && !proof.checked.is_empty();
    let evidence = open.then(|| {
        msg!(
            "It agrees with the table on {ranges}.",
            ranges = proof.checked.join("; ")
        )
    });
    let counterexample = proof
        .counterexample
        .iter()
        .flat_map(|wrong| &wrong.explanation);
    let reasons = voice.say_all(
        proof
            .proof
            .iter()
            .chain(counterexample)
            .chain(&evidence)
            .chain(&proof.open),
    );
    let certificate = proof.certificate.as_ref().map(Certificate::to_json);
    json!({ "formula": proof.formula, "status": proof.status, "reasons": reasons, "certificate": certificate })
}

pub(super) fn prove(
    game: &Game,
    about: About,
    formula: &str,
    voice: Voice,
    budget: &Budget,
) -> Result<Json> {
    Ok(game
        .prove(&[(about, formula)], budget)?
        .first()
        .map(|proof| claim(proof, voice))
        .into())
}

fn choice<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices
        .iter()
        .find(|(name, _)| *name == word)
        .map(|&(_, choice)| choice);
    chosen.ok_or_else(|| {
        Error::input(msg!("this is not a request of the workbench")).note(Message::verbatim(word))
    })
}

/// The page sends the formulas that it was given. They are proved again, as the program's header states their status.
pub(super) fn emit(game: &Game, program: &Program, voice: Voice, budget: &Budget) -> Result<Json> {
    let languages = [
        ("cpp", Language::Cpp),
        ("python", Language::Python),
        ("rust", Language::Rust),
    ];
    let options = Options {
        language: choice(&program.language, &languages)?,
        print: choice(
            &program.print,
            &[
                ("winner", Print::Winner),
                ("value", Print::Value),
                ("move", Print::Move),
            ],
        )?,
        input: choice(
            &program.input,
            &[
                ("count", Input::Count),
                ("single", Input::Single),
                ("eof", Input::Eof),
            ],
        )?,
        sum: program.sum,
        first_wins: program.first_wins.clone(),
        second_wins: program.second_wins.clone(),
        locale: voice.locale,
        ..Options::default()
    };
    let given = [(About::P, &program.p), (About::Sg, &program.sg)];
    let given: Vec<_> = given
        .into_iter()
        .filter_map(|(about, text)| Some((about, text.as_deref()?)))
        .collect();
    let formulas = if given.is_empty() {
        Formulas::Search
    } else {
        Formulas::Given(&given)
    };
    let program = game.emit(formulas, &options, budget)?;
    Ok(with_notices(
        json!({ "source": program.source }),
        program.notes,
        voice,
    ))
}
