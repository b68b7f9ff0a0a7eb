//! The games by name.

use grundy_base::{Budget, Error, Message, Result, msg};
use grundy_read::Header;
use serde::Serialize;

use crate::boards::Board;
use crate::boards::chomp::Chomp;
use crate::boards::cram::Cram;
use crate::boards::geography::Geography;
use crate::boards::hackenbush::Hackenbush;
use crate::boards::kayles::{Kayles, Variant};
use crate::boards::network::Network;
use crate::boards::solve::Solved;

/// A game of the catalogue.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its name on the command line.
    pub name: &'static str,
    /// The rules in a line.
    pub description: Message,
    /// Where the game or the method comes from.
    pub source: &'static str,
    /// What a position gives. A game without axes has one opening.
    pub axes: &'static [&'static str],
    /// What can be set.
    pub params: Vec<Param>,
    #[serde(skip)]
    open: fn(&Settings) -> Result<Box<dyn Board>>,
}

/// A setting of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// Its value if it is not set.
    pub default: &'static str,
    /// What it means.
    pub description: Message,
}

struct Settings<'a> {
    /// The defaults, and then what the user set.
    values: Vec<(&'a str, &'a str)>,
    header: Header,
    budget: &'a Budget,
}

impl Settings<'_> {
    fn get(&self, name: &str) -> &str {
        self.values
            .iter()
            .rfind(|(known, _)| *known == name)
            .map_or("[]", |(_, value)| value.trim())
    }

    fn network(&self) -> Result<Network> {
        Network::read(
            self.get("edges"),
            self.get("vertices"),
            self.header,
            self.budget,
        )
    }
}

fn graph_params(default: &'static str, second: Option<Param>) -> Vec<Param> {
    let description = msg!("the graph: a list of edges, @FILE, or a graph such as grid(3,4)");
    [Param {
        name: "edges",
        default,
        description,
    }]
    .into_iter()
    .chain(second)
    .collect()
}

impl Entry {
    /// Every game.
    pub fn all() -> Vec<Self> {
        let vertices = Param {
            name: "vertices",
            default: "[]",
            description: msg!("vertices that no edge touches"),
        };
        let description = msg!("the vertices on the ground; if none is listed, the first");
        let ground = Param {
            name: "ground",
            default: "[]",
            description,
        };
        vec![
            Self {
                name: "cram",
                description: msg!("Place a domino on two adjacent free cells."),
                source: "Lemoine and Viennot, Nimbers are inevitable",
                axes: &["rows", "columns"],
                params: Vec::new(),
                open: |_| Ok(Box::new(Solved(Cram))),
            },
            Self {
                name: "chomp",
                description: msg!(
                    "Eat a square, with everything below it and to its right. The top left one is poison."
                ),
                source: "Ferguson, Game Theory, part I, section 1.5",
                axes: &["rows", "columns"],
                params: Vec::new(),
                open: |_| Ok(Box::new(Solved(Chomp::default()))),
            },
            Self {
                name: "node-kayles",
                description: msg!("Take a vertex of a graph, and its neighbours go too."),
                source: "OEIS A316632, A316533 and A344227",
                axes: &[],
                params: graph_params("grid(3,4)", Some(vertices.clone())),
                open: |settings| {
                    Ok(Box::new(Solved(Kayles::new(
                        Variant::Node,
                        settings.network()?,
                    ))))
                },
            },
            Self {
                name: "arc-kayles",
                description: msg!("Take an edge of a graph, and both its ends go too."),
                source: "Cram, on any graph",
                axes: &[],
                params: graph_params("petersen(5,2)", None),
                open: |settings| {
                    Ok(Box::new(Solved(Kayles::new(
                        Variant::Arc,
                        settings.network()?,
                    ))))
                },
            },
            Self {
                name: "hackenbush",
                description: msg!(
                    "Cut an edge of a graph, and whatever no longer reaches the ground falls."
                ),
                source: "POJ 3710",
                axes: &[],
                params: graph_params("[[0,1],[1,2],[2,3],[1,3]]", Some(ground)),
                open: |settings| {
                    Ok(Box::new(Solved(Hackenbush::new(
                        settings.network()?,
                        settings.get("ground"),
                    )?)))
                },
            },
            Self {
                name: "geography",
                description: msg!(
                    "Move a token along an edge, to a vertex on which it has never been."
                ),
                source: "COCI 2017/18, Planinarenje",
                axes: &["v"],
                params: graph_params("grid(3,3)", Some(vertices)),
                open: |settings| Ok(Box::new(Solved(Geography::new(settings.network()?)))),
            },
        ]
    }

    /// The game with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().into_iter().find(|entry| entry.name == name)
    }

    /// Sets the params, each a name and its value as it was typed. `header` applies to a value `@FILE`.
    pub fn open(
        &self,
        params: &[(&str, &str)],
        header: Header,
        budget: &Budget,
    ) -> Result<Box<dyn Board>> {
        let names: Vec<_> = self.params.iter().map(|param| param.name).collect();
        if let Some((name, _)) = params.iter().find(|(name, _)| !names.contains(name)) {
            let error = Error::input(msg!("{game} has no param {name}", game = self.name, name));
            return Err(if names.is_empty() {
                error
            } else {
                error.help(msg!("its params are {names}", names = names.join(", ")))
            });
        }
        let defaults = self.params.iter().map(|param| (param.name, param.default));
        (self.open)(&Settings {
            values: defaults.chain(params.iter().copied()).collect(),
            header,
            budget,
        })
    }
}
