//! Computed answers in words.

use grundy::play::written;
use grundy::{
    Basis, Check, Count, Entry, Outcome, Period, Position, Quotient, Solution, Status, Summary,
};
use grundy_base::msg;

use crate::text::escape::printable_line;
use crate::text::style::{Page, Style, joined, left};

/// Longer lists of values are cut short.
const SHOWN: usize = 200;

/// The catalogue, a line a game.
pub fn catalogue(entries: &[Entry], style: Style) -> String {
    let width = entries
        .iter()
        .map(|entry| entry.name.len())
        .max()
        .unwrap_or(0);
    entries
        .iter()
        .map(|entry| {
            format!(
                "{}  {}\n",
                style.bold(&left(entry.name, width)),
                style.say(&entry.description)
            )
        })
        .collect()
}

/// Whether the game is finite, and where it ends.
pub fn check(check: &Check, style: Style) -> String {
    let mut page = Page::new(style);
    write_check(check, &mut page);
    page.text
}

pub(crate) fn write_check(check: &Check, page: &mut Page) {
    let verdict = match check.status {
        Status::Proved | Status::Conjectured => msg!("This is a finite impartial game."),
        Status::Refuted => msg!("This game is impartial, but it is not finite."),
        Status::Unknown => msg!("This game is impartial, but it may not be finite."),
    };
    // The sentence is that the game is not finite, which a cycle proves.
    let status = match check.status {
        Status::Refuted => Status::Proved,
        status => status,
    };
    page.claim(status, &verdict);
    page.say_line(&check.reason);
    if let Some(positions) = terminals(check, Outcome::P, "") {
        page.say_line(&msg!(
            "Terminal positions, lost for the player to move: {positions}",
            positions
        ));
    }
    if let Some(positions) = terminals(check, Outcome::N, "") {
        page.say_line(&msg!(
            "Terminal positions, won for the player to move: {positions}",
            positions
        ));
    }
}

/// The terminal positions with this outcome, each between quotes, if there are any.
pub(crate) fn terminals(check: &Check, outcome: Outcome, quote: &str) -> Option<String> {
    let mut words: Vec<String> = check
        .terminals
        .iter()
        .filter(|terminal| terminal.outcome == outcome)
        .map(|terminal| format!("{quote}{}{quote}", terminal.position))
        .collect();
    if words.is_empty() {
        return None;
    }
    if check.terminal_count > check.terminals.len() as u64 {
        words.push("...".into());
    }
    Some(words.join(", "))
}

fn write_basis(basis: Basis, sentence: &str, page: &mut Page) {
    let status = match basis {
        Basis::Computed => return page.lines(sentence),
        Basis::Proved => Status::Proved,
        Basis::Conjectured => Status::Conjectured,
    };
    page.lines(&format!("{} {sentence}", page.style.status(status)));
}

/// Who wins a sum, and by which moves.
pub fn solution(sum: &[Position], solution: &Solution, style: Style) -> String {
    let mut page = Page::new(style);
    let verdict = match solution.outcome {
        Outcome::P => msg!("P: the player to move loses."),
        Outcome::N => msg!("N: the player to move wins."),
        Outcome::D => msg!("D: best play goes on for ever, which is a draw."),
    };
    write_basis(
        solution.basis,
        &style.tinted(solution.outcome, &style.say(&verdict)),
        &mut page,
    );
    if let Some(value) = &solution.value {
        page.say(&msg!("Value: {value}", value));
    }
    if let Some(moves) = solution.moves_to_end {
        page.say(&msg!("Moves to the end under best play: {moves}", moves));
    }
    page.say_all(&solution.notes);
    if !solution.winning_moves.is_empty() {
        page.heading(if solution.winning_moves_complete {
            msg!("Winning moves")
        } else {
            msg!("Some winning moves")
        });
    }
    for won in &solution.winning_moves {
        let mut line = style.say_line(&won.label);
        if sum.len() > 1 {
            let part = style.say(&msg!("part {number}", number = won.part + 1));
            line = format!("({part}) {line}");
        }
        if let Some(picture) = &won.picture {
            page.lines(&line);
            page.block(picture);
        } else {
            let change = format!("{} -> {}", sum[won.part], written(&won.to));
            page.lines(&format!("{line}: {}", printable_line(&change)));
        }
    }
    page.text
}

/// The statistics of a table.
pub fn summary(summary: &Summary, style: Style) -> String {
    let mut page = Page::new(style);
    page.say(&msg!("Positions: {count}", count = summary.count));
    let share = format!(
        "{:.4}",
        100.0 * summary.losing as f64 / summary.count.max(1) as f64
    );
    page.say(&msg!(
        "Losing: {count} ({share}%)",
        count = summary.losing,
        share
    ));
    if summary.drawn > 0 {
        page.say(&msg!("Drawn: {count}", count = summary.drawn));
    }
    if let Some(statistics) = &summary.statistics {
        write_statistics(statistics, &mut page);
    } else if let Some(value) = summary.histogram.len().checked_sub(1) {
        page.say(&msg!("Largest value: {value}", value));
    }
    let counts: Vec<String> = summary
        .histogram
        .iter()
        .enumerate()
        .filter(|(_, count)| **count > 0)
        .map(|(value, count)| format!("{value}:{count}"))
        .collect();
    if !counts.is_empty() {
        page.heading(msg!("Each value, with how often it occurs"));
        write_in_tens(counts, &mut page);
    }
    page.text
}

fn write_in_tens(words: Vec<String>, page: &mut Page) {
    for row in words.chunks(10).take(SHOWN) {
        page.lines(&row.join("  "));
    }
    if words.len() > 10 * SHOWN {
        page.lines("...");
    }
}

fn write_statistics(statistics: &grundy::Statistics, page: &mut Page) {
    page.say(&msg!(
        "Largest value: {value}, first at heap {heap}",
        value = statistics.largest,
        heap = statistics.largest_at
    ));
    if let Some(sparse) = &statistics.sparse {
        let mask = format!("{:#x}", sparse.mask);
        let count = sparse.rare_count;
        let last = sparse.last_rare.map_or("-".into(), |heap| heap.to_string());
        page.say(&match sparse.parity {
            Some(_) => msg!(
                "Rare values: {count} under the mask {mask} with the heap's parity, the last at heap {last}",
                count,
                mask,
                last
            ),
            None => msg!("Rare values: {count} under the mask {mask}, the last at heap {last}", count, mask, last),
        });
    }
}

/// How many positions are lost.
pub fn count(count: &Count, style: Style) -> String {
    let mut page = Page::new(style);
    let sentence = msg!("Losing positions: {count}", count = count.losing);
    write_basis(count.basis, &style.say(&sentence), &mut page);
    if !count.ranges.is_empty() {
        page.say(&msg!("This is for {params}.", params = count.ranges));
    }
    if let Some(formula) = &count.formula {
        page.say(&msg!("The formula is: {formula}", formula));
    }
    page.text
}

/// A period and what it rests on.
pub fn period(report: &Period, style: Style) -> String {
    let mut page = Page::new(style);
    let sentence = match (report.preperiod, report.period, report.saltus) {
        (Some(preperiod), Some(period), Some(saltus @ 1..)) => {
            msg!(
                "Period {period} with saltus {saltus}, from heap {preperiod} on.",
                preperiod,
                period,
                saltus
            )
        }
        (Some(preperiod), Some(period), _) => msg!(
            "Period {period}, from heap {preperiod} on.",
            preperiod,
            period
        ),
        _ => msg!("No period was found."),
    };
    page.claim(report.status, &sentence);
    page.say_all(&report.notes);
    page.say(&msg!("Heaps computed: {heaps}", heaps = report.heaps));
    if let Some(statistics) = &report.statistics {
        write_statistics(statistics, &mut page);
    }
    let values = if report.values.len() <= SHOWN
        && let Some(start) = report.preperiod
        && let Some((prefix, cycle)) = report.values.split_at_checked(start as usize)
    {
        format!("{} ({})", joined(prefix, " "), joined(cycle, " "))
    } else {
        joined(report.values.iter().take(40), " ") + " ..."
    };
    if !report.values.is_empty() {
        page.say(&msg!("Values: {values}", values = values.trim_start()));
    }
    page.text
}

/// A misère quotient.
pub fn quotient(quotient: &Quotient, style: Style) -> String {
    let mut page = Page::new(style);
    page.claim(
        quotient.status,
        &msg!(
            "Order {order}, with a P-portion of {size}.",
            order = quotient.order,
            size = quotient.p_portion
        ),
    );
    page.say_all(&quotient.explanation);
    let word = |element: &u32| &quotient.elements[*element as usize];
    page.heading(msg!("Presentation"));
    page.lines(&quotient.presentation());
    page.heading(msg!("P-portion"));
    page.lines(&joined(quotient.losing.iter().map(word), ", "));
    page.heading(msg!("Pretending function"));
    let heaps = quotient.pretending.iter().enumerate();
    let heaps = heaps.map(|(heap, element)| format!("{heap}:{}", word(element)));
    write_in_tens(heaps.collect(), &mut page);
    page.text
}
