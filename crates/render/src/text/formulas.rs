//! Formulas and proofs in words.

use grundy::{About, Analysis, Clues, Finding, Game, Message, Patterns, Proof, Status, Verdict};
use grundy_base::msg;

use crate::text::answers::write_check;
use crate::text::page::{Page, Style, joined};
use crate::text::{TableView, write_table};

/// A larger table would push the result off the screen.
const MOST_CELLS: usize = 1024;
const MOST_ROWS: usize = 24;

/// States a formula, with its defs under the sentence.
fn write_claim(about: About, formula: &str, status: Status, page: &mut Page) {
    let (defs, formula) = formula
        .rsplit_once('\n')
        .filter(|_| formula.starts_with("def"))
        .unwrap_or(("", formula));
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
    clues.iter().for_each(|clues| page.say_all(&clues.notes));
}

/// Guessed formulas, or clues where there is none.
pub fn patterns(patterns: &Patterns, style: Style) -> String {
    let mut page = Page::new(style);
    write_findings([&patterns.p, &patterns.sg], &patterns.clues, &mut page);
    page.text
}

fn setting(game: &Game) -> Vec<Message> {
    let params = game.equations().join(", ");
    let params = (1..200)
        .contains(&params.len())
        .then(|| msg!("This is for {params}.", params));
    let any = (!game.any().is_empty()).then(|| {
        msg!(
            "The formulas are for every value of {names}.",
            names = game.any().join(", ")
        )
    });
    [
        params,
        any,
        game.is_misere()
            .then(|| msg!("Play is misère: a player who cannot move wins.")),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The whole method on one screen.
pub fn analysis(game: &Game, analysis: &Analysis, style: Style) -> String {
    let mut page = Page::new(style);
    page.heading(msg!("Game"));
    write_check(&analysis.check, &mut page);
    page.say_all(&setting(game));
    if let Some(table) = analysis
        .table
        .as_ref()
        .filter(|table| table.len() <= MOST_CELLS)
    {
        let mut text = Vec::new();
        let _ = write_table(table, TableView::default(), style, &mut text);
        let text = String::from_utf8_lossy(&text);
        page.heading(msg!("Table"));
        page.say_all(game.example_notice().as_slice());
        page.lines(&joined(
            text.lines()
                .take(MOST_ROWS)
                .chain(text.lines().nth(MOST_ROWS).map(|_| "...")),
            "\n",
        ));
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
    let counterexample = proof
        .counterexample
        .iter()
        .flat_map(|wrong| &wrong.explanation);
    let checked = (proof.status == Status::Unknown && !proof.checked.is_empty()).then(|| {
        msg!(
            "It agrees with the table on {ranges}.",
            ranges = proof.checked.join("; ")
        )
    });
    for step in proof
        .proof
        .iter()
        .chain(counterexample)
        .chain(&proof.open)
        .chain(&checked)
    {
        page.lines(&format!("  {}", page.style.say(step)));
    }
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
    page.lines(&style.bold(&style.say(&if verdict.valid {
        msg!("The certificate is valid.")
    } else {
        msg!("The certificate is rejected.")
    })));
    verdict.reason.iter().for_each(|reason| page.say(reason));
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
    if !verdict.any.is_empty() {
        page.say(&msg!(
            "The formulas are for every value of {names}.",
            names = verdict.any.join(", ")
        ));
    }
    if verdict.misere {
        page.say(&msg!("Play is misère: a player who cannot move wins."));
    }
    page.heading(msg!("Claim"));
    page.claim(
        if verdict.valid {
            Status::Proved
        } else {
            Status::Unknown
        },
        &verdict.claim,
    );
    page.text
}
