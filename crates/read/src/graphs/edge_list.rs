//! One edge to a row, as contests and spreadsheets have it; also adjacency lists, matrices and DIMACS.

use grundy_base::{Error, Message, Result, msg};

use super::Header;
use super::builder::Builder;
use super::rows::{Column, Row, Rows, SAMPLE, integer, split, split_loosely, unquote};

/// Titles and headings come within this many rows.
const TOP: usize = 10;

/// Which cells of a row hold what.
#[derive(Clone, Copy)]
struct Layout {
    from: usize,
    to: usize,
    label: Option<usize>,
    width: usize,
}

pub(super) fn read(builder: &mut Builder, header: Header) -> Result<()> {
    let rows = Rows::new(builder.source);
    let sample = rows.clone().take(SAMPLE).collect::<Result<Vec<_>>>()?;
    if let Some(problem) = sample.iter().position(is_dimacs_problem) {
        return read_dimacs(builder, &sample[problem], rows.skip(problem + 1));
    } else if rows.separator_is_arrow() || rows.separator_is_colon() {
        return read_lists(builder, rows);
    } else if sample.is_empty() || read_matrix(builder, &sample, rows.clone())? {
        return Ok(());
    }
    let (skipped, layout) = match named_columns(&sample) {
        Some((index, layout)) if header != Header::Absent => (index + 1, layout),
        _ => plain_columns(builder, &sample, header)?,
    };
    let titles = &sample[..skipped];
    builder
        .notices
        .extend(titles.iter().map(|title| title.skipped(builder.source)));
    let first = sample.get(skipped);
    let may_count = |row: &&Row| {
        header != Header::Absent && (header == Header::Detect || skipped == 0) && is_counts(row)
    };
    let counts = first.filter(may_count);
    let mut edges = 0;
    for row in rows.skip(skipped + usize::from(counts.is_some())) {
        let row = row?;
        // Files that were joined repeat their header.
        if titles.last().is_none_or(|title| title.text != row.text) {
            add_row(builder, &row, layout)?;
            edges += 1;
        }
    }
    if let Some(row) = counts {
        read_counts(builder, row, edges, layout, header)?;
    } else if let Some(row) = first
        && header == Header::Detect
        && skipped == 0
    {
        doubt_first_edge(builder, row);
    }
    if header == Header::Detect {
        check_titles(builder, titles)?;
    }
    doubt_names(builder);
    Ok(())
}

fn is_counts(row: &Row) -> bool {
    row.integers()
        .is_some_and(|numbers| numbers.iter().all(|&number| number >= 0))
}

/// The row that names the columns, unless its names are vertices too.
fn named_columns(sample: &[Row]) -> Option<(usize, Layout)> {
    sample
        .iter()
        .take(TOP)
        .enumerate()
        .find_map(|(index, row)| {
            let place = |column| {
                row.cells
                    .iter()
                    .position(|cell| Column::named(&unquote(cell)) == Some(column))
            };
            let (from, to) = (place(Column::From)?, place(Column::To)?);
            let is_used = |other: &Row| {
                other.cells.contains(&row.cells[from]) || other.cells.contains(&row.cells[to])
            };
            let layout = Layout {
                from,
                to,
                label: place(Column::Label),
                width: row.cells.len(),
            };
            if sample
                .iter()
                .any(|other| other.text != row.text && is_used(other))
            {
                return None;
            }
            Some((index, layout))
        })
}

/// How many rows are titles, and the layout of the others, where no row names the columns.
fn plain_columns(builder: &mut Builder, sample: &[Row], header: Header) -> Result<(usize, Layout)> {
    let body = &sample[sample.len() / 2..];
    let count = |width: usize| body.iter().filter(|row| row.cells.len() == width).count();
    let width = body
        .iter()
        .map(|row| row.cells.len())
        .max_by_key(|&width| (count(width), width == 2))
        .unwrap_or(2);
    let numeric = body.iter().all(Row::has_integer);
    let is_title = |row: &&Row| {
        row.integers().is_none()
            && (row.cells.len() != width && row.cells.len() != 2 || numeric && !row.has_integer())
    };
    let mut skipped = sample
        .iter()
        .take(TOP.min(sample.len() - 1))
        .take_while(is_title)
        .count();
    match header {
        Header::Absent => skipped = 0,
        Header::Present if skipped == 0 && !is_counts(&sample[0]) => skipped = 1,
        Header::Present
            if sample.get(skipped).is_some_and(is_counts)
                && sample[skipped].cells.len() != width =>
        {
            skipped += 1
        }
        _ => {}
    }
    let from = usize::from(body.iter().all(|row| row.cells[0].is_empty()));
    if width > from + 3 {
        let row = body
            .iter()
            .find(|row| row.cells.len() == width)
            .unwrap_or(&body[0]);
        let error = builder.error(
            row.text,
            msg!(
                "it is not clear which of these {width} cells are the ends of an edge",
                width
            ),
        );
        return Err(error.help(list_help()));
    } else if width == from + 3 {
        builder
            .notices
            .push(msg!("the third column is read as the label of the edge"));
    }
    Ok((
        skipped,
        Layout {
            from,
            to: from + 1,
            label: Some(from + 2),
            width: width.max(from + 2),
        },
    ))
}

fn list_help() -> Message {
    msg!(
        "write one edge on each line, or name the columns `from` and `to`, or write a list of options as `1: 2 3`"
    )
}

fn add_row(builder: &mut Builder, row: &Row, layout: Layout) -> Result<()> {
    let cell = |index: usize| {
        row.cells
            .get(index)
            .copied()
            .filter(|cell| !cell.is_empty())
    };
    let ends_open = || row.text.ends_with([',', ';', '|']) || row.text.ends_with("\"\"");
    // Rows of numbers with a cell too few are likelier to be lists of options than edges without a label.
    let fits = row.cells.len() <= layout.width
        && (row.cells.len() == layout.width
            || layout.label != Some(2)
            || row.integers().is_none()
            || ends_open());
    match (cell(layout.from), cell(layout.to)) {
        (Some(from), Some(to)) if fits => {
            let label = layout.label.and_then(cell).map(unquote).unwrap_or_default();
            builder.named_edge(&name(builder, from)?, &name(builder, to)?, &label)
        }
        (Some(from), None) if ends_open() || row.cells.len() > layout.to => {
            let name = name(builder, from)?;
            if builder.notices.len() < TOP {
                let line = builder.line(from);
                builder.notices.push(msg!(
                    "line {line} has no second vertex, so it only declares {name}",
                    line,
                    name
                ));
            }
            builder.vertex(&name);
            Ok(())
        }
        (Some(_), Some(_)) => {
            let (found, width) = (row.cells.len(), layout.width);
            Err(builder
                .error(
                    row.text,
                    msg!(
                        "this line has {found} cells, and others have {width}",
                        found,
                        width
                    ),
                )
                .help(list_help()))
        }
        _ => Err(builder
            .error(row.text, msg!("expected the two vertices of an edge"))
            .help(list_help())),
    }
}

/// The vertex that a cell names. Cells that show a wrong guess at the separator are refused.
#[inline]
fn name<'a>(builder: &Builder, cell: &'a str) -> Result<std::borrow::Cow<'a, str>> {
    let name = unquote(cell);
    if cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !cell.is_empty() {
        return Ok(name);
    }
    let is_sign = name
        .chars()
        .all(|letter| "-<>=\u{2190}\u{2192}\u{2194}".contains(letter));
    let is_numbers = cell.contains(char::is_whitespace)
        && cell.split_whitespace().all(|part| integer(part).is_some());
    if is_sign && (name.is_empty() || name == cell) || is_numbers || cell.ends_with('<') {
        let error = builder.error(cell, msg!("expected the name of a vertex"));
        return Err(error.help(msg!(
            "use one separator throughout, and put a name that has signs or spaces in double quotes"
        )));
    }
    Ok(name)
}

/// The greatest vertex, if all are whole numbers from 0 up.
fn greatest_vertex(builder: &Builder) -> Option<i64> {
    builder.names.iter().try_fold(0, |most, name| {
        Some(integer(name).filter(|&number| number >= 0)?.max(most))
    })
}

/// Decides whether a first row of numbers is `n m`, `n` alone, or an edge, now that the rest is known.
fn read_counts(
    builder: &mut Builder,
    row: &Row,
    edges: i64,
    layout: Layout,
    header: Header,
) -> Result<()> {
    let (numbers, line) = (row.integers().unwrap_or_default(), builder.line(row.text));
    let (n, m) = (numbers[0], numbers.get(1).copied());
    let greatest = greatest_vertex(builder);
    let bounded = greatest.is_some_and(|greatest| greatest <= n);
    let may_be_edge = header == Header::Detect && numbers.len() == layout.width;
    if bounded && m.is_none_or(|m| m == edges) && !(may_be_edge && numbers.len() > 2) {
        let notice = if may_be_edge {
            msg!(
                "line {line} is read as a header: {n} vertices and {edges} edges (--no-header reads it as an edge)",
                line,
                n,
                edges
            )
        } else {
            msg!(
                "line {line} is read as a header: {n} vertices and {edges} edges",
                line,
                n,
                edges
            )
        };
        if header == Header::Detect {
            builder.notices.push(notice);
        }
        return declare(builder, n);
    } else if m.is_none() && n == edges || greatest.is_none() && m == Some(edges) && !may_be_edge {
        builder.notices.push(row.skipped(builder.source));
        return Ok(());
    } else if !may_be_edge {
        return Err(match (m, greatest) {
            (Some(m), _) if m != edges => wrong_count(builder, row, m, edges),
            (_, Some(vertex)) => builder.error(
                row.text,
                msg!(
                    "the header gives {n} vertices, but there is a vertex {vertex}",
                    n,
                    vertex
                ),
            ),
            _ => builder
                .error(row.text, msg!("expected the two vertices of an edge"))
                .help(list_help()),
        });
    }
    let same_size = greatest.is_none() && builder.names.len() as i64 <= n && m == Some(edges);
    if edges > 0
        && (bounded && m.is_some_and(|m| m > n || (m - edges).abs() <= 2)
            || same_size
            || m == Some(edges))
    {
        let notice = msg!(
            "line {line} is read as an edge, since as a header `n m` it does not fit the {edges} lines below (--header reads it as one)",
            line,
            edges
        );
        builder.notices.push(notice);
    }
    add_row(builder, row, layout)?;
    builder.move_last_edge_to_front();
    Ok(())
}

fn wrong_count(builder: &Builder, row: &Row, promised: i64, edges: i64) -> Error {
    builder.error(
        row.text,
        msg!(
            "the header gives {promised} edges, but {edges} follow",
            promised,
            edges
        ),
    )
}

/// Adds the vertices that no edge touches: up to n - 1 if there is a vertex 0, and otherwise from 1 to n.
fn declare(builder: &mut Builder, n: i64) -> Result<()> {
    builder.reserve((n as u64).saturating_sub(builder.names.len() as u64))?;
    let first = i64::from(!builder.names.iter().any(|name| integer(name) == Some(0)));
    for vertex in first..first + n {
        builder.names.number(&vertex.to_string());
    }
    Ok(())
}

/// A first edge that touches no other may be a header in words that are not known here.
fn doubt_first_edge(builder: &mut Builder, row: &Row) {
    if builder.edges.len() > 1
        && !builder.edges[1..]
            .iter()
            .flatten()
            .any(|vertex| builder.edges[0].contains(vertex))
    {
        let line = builder.line(row.text);
        builder.notices.push(msg!(
            "line {line} is read as an edge, though it meets no other (--header skips it)",
            line
        ));
    }
}

/// A skipped row that starts with a vertex was no title.
fn check_titles(builder: &Builder, titles: &[Row]) -> Result<()> {
    match titles
        .iter()
        .find(|title| builder.names.find(&unquote(title.cells[0])).is_some())
    {
        Some(row) => Err(builder
            .error(row.text, msg!("expected the two vertices of an edge"))
            .help(list_help())),
        None => Ok(()),
    }
}

/// One word among numbers is often a slip, a missing value or a line of totals.
fn doubt_names(builder: &mut Builder) {
    let words: Vec<_> = builder
        .names
        .iter()
        .filter(|name| integer(name).is_none())
        .take(TOP)
        .collect();
    if !words.is_empty() && words.len() < TOP && 2 * words.len() < builder.names.len() {
        let names = words.join(", ");
        builder.notices.push(msg!(
            "most vertices are numbers, and these are read as names of others: {names}",
            names
        ));
    }
}

fn read_matrix(builder: &mut Builder, sample: &[Row], rows: Rows) -> Result<bool> {
    let is_binary =
        |row: &Row| row.cells.len() > 2 && row.cells.iter().all(|cell| matches!(*cell, "0" | "1"));
    let sized = sample
        .get(1)
        .is_some_and(|row| sample[0].integers() == Some(vec![row.cells.len() as i64]));
    if !sample[usize::from(sized)..].iter().all(is_binary) {
        return Ok(false);
    }
    let rows = rows
        .skip(usize::from(sized))
        .map(|row| Ok(row?.cells.to_vec()))
        .collect::<Result<Vec<_>>>()?;
    builder.matrix(&rows)
}

/// `a -> b -> c`, `a -> b, c` and `a: b c`.
fn read_lists(builder: &mut Builder, rows: Rows) -> Result<()> {
    let (separator, chains) = (rows.separator, rows.separator_is_arrow());
    let mut titles = Vec::new();
    for row in rows {
        let row = row?;
        let is_heading =
            row.cells.len() == 2 && row.cells.iter().all(|cell| Column::named(cell).is_some());
        if builder.names.len() == 0
            && (!row.text.contains(separator)
                || is_heading && row.cells[0].eq_ignore_ascii_case("from"))
        {
            builder.notices.push(row.skipped(builder.source));
            titles.push(row);
            continue;
        } else if !row.text.contains(separator) && split(row.text, "").len() > 1
            || !chains && row.cells.len() > 2
        {
            return Err(builder.error(
                row.text,
                msg!(
                    "expected a vertex, `{separator}`, and where it leads",
                    separator
                ),
            ));
        }
        let mut from = vec![builder.vertex(&name(builder, row.cells[0])?)];
        for &cell in &row.cells[1..] {
            let bracketed = cell.starts_with(['[', '{']) && !row.cells[0].starts_with(['[', '{']);
            let targets = match split(cell, ",") {
                _ if bracketed => split_loosely(cell),
                targets if targets.len() > 1 && split(row.cells[0], ",").len() == 1 => targets,
                _ if chains && split(cell, "").iter().any(|word| integer(word).is_none()) => {
                    [cell].into_iter().collect()
                }
                _ => split(cell, ""),
            };
            let to = targets
                .iter()
                .map(|cell| Ok(builder.vertex(&name(builder, cell)?)))
                .collect::<Result<Vec<_>>>()?;
            builder.join(&from, &to, "", false)?;
            from = to;
        }
    }
    doubt_names(builder);
    check_titles(builder, &titles)
}

fn is_dimacs_problem(row: &Row) -> bool {
    matches!(row.cells[..], ["p", _, n, m] if integer(n).is_some_and(|n| n >= 0) && integer(m).is_some())
}

/// `p KIND n m`, then `e u v` for an edge or `a u v` for an arc, with `c` before a comment.
fn read_dimacs<'a>(
    builder: &mut Builder,
    problem: &Row,
    rows: impl Iterator<Item = Result<Row<'a>>>,
) -> Result<()> {
    for row in rows {
        let row = row?;
        match row.cells[..] {
            ["c", ..] => {}
            [kind @ ("a" | "e"), from, to, ..] => {
                let ends = [from, to].map(|name| builder.vertex(name));
                builder.edge(ends, "", kind == "e")?;
            }
            _ => {
                return Err(
                    builder.error(row.text, msg!("expected a line such as `e 1 2` or `a 1 2`"))
                );
            }
        }
    }
    let [n, m] = [2, 3].map(|index| integer(problem.cells[index]).unwrap_or(0));
    if m != builder.edges.len() as i64 {
        return Err(wrong_count(builder, problem, m, builder.edges.len() as i64));
    }
    declare(builder, n)
}
