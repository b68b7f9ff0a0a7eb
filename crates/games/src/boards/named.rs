//! Graphs that have names, such as `grid(3,4)`.

use grundy_base::{Error, Result, msg};

/// More edges than this are surely a slip.
const MAX_EDGES: u64 = 1 << 23;

const FORMS: [&str; 7] = [
    "path(n)",
    "cycle(n)",
    "complete(n)",
    "star(n)",
    "grid(rows,columns)",
    "queens(n)",
    "petersen(n,k)",
];

pub(crate) struct Named {
    pub vertices: u32,
    pub edges: Vec<[u32; 2]>,
    /// The rows and columns of the board whose cells are the vertices, if there is one.
    pub board: Option<[u32; 2]>,
}

/// The edges of `path(n)`, `cycle(n)`, `complete(n)`, `star(n)`, `grid(rows,columns)`, `queens(n)`,
/// `queens(rows,columns)`, `petersen` or `petersen(n,k)`. None if the word starts with no such name.
///
/// Vertices are numbered from 0, and on a board row by row.
pub fn named_graph(word: &str) -> Result<Option<Vec<[u32; 2]>>> {
    Ok(Named::parse(word)?.map(|graph| graph.edges))
}

pub(crate) fn forms() -> String {
    FORMS.join(", ")
}

impl Named {
    pub fn parse(word: &str) -> Result<Option<Self>> {
        let (name, arguments) = word.split_once('(').unwrap_or((word, ")"));
        let name = name.trim();
        let Some(form) = FORMS
            .iter()
            .find(|form| form.split('(').next() == Some(name))
        else {
            return Ok(None);
        };
        let numbers = arguments
            .trim()
            .strip_suffix(')')
            .and_then(|list| serde_json::from_str::<Vec<u32>>(&format!("[{list}]")).ok());
        let graph = match (name, numbers.as_deref()) {
            ("path", Some(&[n])) => Self::board(1, n, false)?,
            ("grid", Some(&[rows, columns])) => Self::board(rows, columns, false)?,
            ("queens", Some(&[n])) => Self::board(n, n, true)?,
            ("queens", Some(&[rows, columns])) => Self::board(rows, columns, true)?,
            ("cycle", Some(&[n])) if n >= 3 => Self::new(n.into(), 1, |v| vec![[v, (v + 1) % n]])?,
            ("complete", Some(&[n])) => Self::new(n.into(), u64::from(n) / 2, |v| {
                (0..v).map(|u| [u, v]).collect()
            })?,
            ("star", Some(&[n])) => Self::new(u64::from(n) + 1, 1, |v| {
                if v == 0 { Vec::new() } else { vec![[0, v]] }
            })?,
            ("petersen", Some(&[])) => Self::petersen(5, 2)?,
            ("petersen", Some(&[n, k])) if k >= 1 && k < n.div_ceil(2) => Self::petersen(n, k)?,
            _ => {
                let help = match name {
                    "cycle" => msg!("write cycle(n), with n >= 3"),
                    "petersen" => msg!("write petersen(n,k), with 1 <= k < n/2"),
                    _ => msg!("write {form}, with whole numbers", form),
                };
                return Err(Error::input(msg!("{word} is not a graph", word)).help(help));
            }
        };
        Ok(Some(graph))
    }

    /// A graph in which each vertex adds about `each` edges.
    fn new(vertices: u64, each: u64, edges: impl Fn(u32) -> Vec<[u32; 2]>) -> Result<Self> {
        if vertices.saturating_mul(each.max(1)) > MAX_EDGES {
            return Err(Error::unreached(msg!(
                "a named graph may have at most about {limit} edges",
                limit = MAX_EDGES
            )));
        }
        Ok(Self {
            vertices: vertices as u32,
            edges: (0..vertices as u32).flat_map(edges).collect(),
            board: None,
        })
    }

    fn board(rows: u32, columns: u32, queens: bool) -> Result<Self> {
        let (height, width) = (i64::from(rows), i64::from(columns));
        let (directions, reach) = if queens {
            (4, height.max(width))
        } else {
            (2, 1)
        };
        let graph = Self::new(
            u64::from(rows) * u64::from(columns),
            2 * reach as u64,
            |cell| {
                let (row, column) = (i64::from(cell) / width, i64::from(cell) % width);
                let ray = |&(down, right): &(i64, i64)| {
                    (1..=reach).map(move |far| (row + far * down, column + far * right))
                };
                let seen = [(0, 1), (1, 0), (1, 1), (1, -1)][..directions]
                    .iter()
                    .flat_map(ray);
                let inside =
                    seen.filter(|&(row, column)| row < height && (0..width).contains(&column));
                inside
                    .map(|(row, column)| [cell, (row * width + column) as u32])
                    .collect()
            },
        )?;
        Ok(Self {
            board: Some([rows, columns]),
            ..graph
        })
    }

    /// An outer cycle, spokes, and inner vertices that are each joined to the kth next.
    fn petersen(n: u32, k: u32) -> Result<Self> {
        Self::new(2 * u64::from(n), 2, |v| {
            if v < n {
                vec![[v, (v + 1) % n], [v, v + n]]
            } else {
                vec![[v, n + (v + k) % n]]
            }
        })
    }
}
