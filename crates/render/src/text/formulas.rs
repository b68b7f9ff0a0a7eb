//! Formulas and proofs in words.

use grundy::{About, Analysis, Clues, Finding, Game, Message, Patterns, Proof, Status, Verdict};
use grundy_base::msg;

use crate::text::answers::write_check;
use crate::text::style::{Page, Style, joined};
use crate::text::table;

/// A larger table would push the result off the screen.
const MOST_CELLS: usize = 1024;
const MOST_ROWS: usize = 24;

/// States a formula, with its defs under the sentence.
fn write_claim(about: About, formula: &str, status: Status, page: &mut Page) {
    let (defs, formula) = match formula.rsplit_once('\n') {
        Some(split) if formula.starts_with("def") => split,
        _ => ("", formula),
    };
    let sentence = match about {
        About::P => msg!("The player to move loses exactly when {formula}", formula),
        About::Sg => msg!("The value is {formula}", formula),
    };
    page.claim(status, &sentence);
    page.block(defs);
}

fn write_findings(findings: [&Option<Finding>; 2], clues: &Option<Clues>, page: &mut Page) {
    for (about, finding) in [About::P, About::Sg].into_iter().zip(findings) {
        match finding {
            Some(finding) => {
                write_claim(about, &finding.formula, finding.status, page);
                if finding.status != Status::Proved {
                    page.block(&finding.checked.render(page.style.locale));
                }
            }
            None if about == About::P => page.claim(
                Status::Unknown,
                &msg!("No formula was found for the losing positions."),
            ),
            None => page.claim(
                Status::Unknown,
                &msg!("No formula was found for the values."),
            ),
        }
    }
    if let Some(clues) = clues {
        page.say_all(&clues.notes);
    }
}

/// Guessed formulas, or clues where there is none.
pub fn patterns(patterns: &Patterns, style: Style) -> String {
    let mut page = Page::new(style);
    write_findings([&patterns.p, &patterns.sg], &patterns.clues, &mut page);
    page.text
}

/// Says which params and which convention the formulas are for.
fn write_setup(game: &Game, page: &mut Page) {
    let params = game.equations().join(", ");
    // A param such as a long list of edges would fill the screen.
    if (1..200).contains(&params.len()) {
        page.say(&msg!("This is for {params}.", params));
    }
    write_scope(game.any(), game.is_misere(), page);
}

fn write_scope(any: &[String], misere: bool, page: &mut Page) {
    if !any.is_empty() {
        page.say(&msg!(
            "The formulas are for every value of {names}.",
            names = any.join(", ")
        ));
    }
    if misere {
        page.say(&msg!("Play is misère: a player who cannot move wins."));
    }
}

/// The whole method on one screen.
pub fn analysis(game: &Game, analysis: &Analysis, style: Style) -> String {
    let mut page = Page::new(style);
    page.heading(msg!("Game"));
    write_check(&analysis.check, &mut page);
    write_setup(game, &mut page);
    if let Some(table) = &analysis.table
        && table.len() <= MOST_CELLS
    {
        page.heading(msg!("Table"));
        page.say_all(game.example_notice().as_slice());
        let text = table::text(table, style);
        page.lines(&joined(text.lines().take(MOST_ROWS), "\n"));
        if text.lines().count() > MOST_ROWS {
            page.lines("...");
        }
    }
    if !analysis.formulas_sought {
        return page.text;
    }
    page.heading(msg!("Pattern"));
    write_findings([&analysis.p, &analysis.sg], &analysis.clues, &mut page);
    write_proofs([&analysis.p, &analysis.sg], &mut page);
    if let Some(automaton) = &analysis.automaton {
        page.heading(msg!("Automaton"));
        write_proof(automaton, &mut page);
    }
    if let Some(strategy) = &analysis.strategy {
        page.heading(msg!("How to win"));
        page.say(strategy);
    }
    page.text
}

/// The proof for the losing positions, what that for the values adds to it, and what stayed open.
fn write_proofs(findings: [&Option<Finding>; 2], page: &mut Page) {
    let [outcomes, values] =
        findings.map(|finding| finding.as_ref().map_or(&[][..], |finding| &finding.proof));
    if !outcomes.is_empty() {
        page.heading(msg!("Proof"));
        page.say_all(outcomes);
    }
    let further: Vec<Message> = values
        .iter()
        .filter(|step| !outcomes.contains(step))
        .cloned()
        .collect();
    if !further.is_empty() {
        page.heading(msg!("Proof of the values"));
        page.say_all(&further);
    }
    if let Some(finding) = findings
        .into_iter()
        .flatten()
        .find(|finding| !finding.open.is_empty())
    {
        page.heading(if outcomes.is_empty() {
            msg!("Why it is not proved")
        } else {
            msg!("Why the values are not proved")
        });
        page.say_all(&finding.open);
    }
}

fn write_proof(proof: &Proof, page: &mut Page) {
    match &proof.formula {
        Some(formula) => write_claim(proof.about, formula, proof.status, page),
        None if proof.status == Status::Proved => page.claim(
            proof.status,
            &msg!("An automaton that reads the digits of a position tells who wins."),
        ),
        None => page.claim(proof.status, &msg!("No formula or automaton was found.")),
    }
    for reason in reasons(proof) {
        page.lines(&format!("  {}", page.style.say(&reason)));
    }
}

/// The proof, or the counterexample, or what stayed open and the evidence.
pub(crate) fn reasons(proof: &Proof) -> Vec<Message> {
    let mut reasons = proof.proof.clone();
    if let Some(counterexample) = &proof.counterexample {
        reasons.extend_from_slice(&counterexample.explanation);
    }
    reasons.extend_from_slice(&proof.open);
    if proof.status == Status::Unknown && !proof.checked.is_empty() {
        reasons.push(msg!(
            "It agrees with the table on {ranges}.",
            ranges = proof.checked.join("; ")
        ));
    }
    reasons
}

/// What became of a claim.
pub fn proof(proof: &Proof, style: Style) -> String {
    let mut page = Page::new(style);
    write_proof(proof, &mut page);
    page.text
}

/// What a certificate proves, or why it is rejected.
pub fn verdict(verdict: &Verdict, style: Style) -> String {
    let mut page = Page::new(style);
    let (status, headline) = if verdict.valid {
        (Status::Proved, msg!("The certificate is valid."))
    } else {
        (Status::Unknown, msg!("The certificate is rejected."))
    };
    page.lines(&style.bold(&style.say(&headline)));
    page.say_all(verdict.reason.as_slice());
    page.heading(msg!("Rules"));
    page.lines(&crate::text::printable(
        &verdict.rules.replace('\t', "    "),
    ));
    for (name, value) in verdict
        .params
        .iter()
        .filter(|(name, _)| !verdict.any.contains(name))
    {
        page.say(&msg!(
            "This is for {params}.",
            params = format!("{name} = {value}")
        ));
    }
    write_scope(&verdict.any, verdict.misere, &mut page);
    page.heading(msg!("Claim"));
    page.claim(status, &verdict.claim);
    page.text
}
