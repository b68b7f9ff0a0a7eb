//! The coloured graph of the game below a position.

use std::collections::{HashMap, HashSet};

use grundy_base::{Budget, Error, Message, Outcome, Result, msg};
use grundy_lang::Int;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::position::Place;
use crate::table::incomplete;
use crate::{Game, Grace, Position};

/// The id of the position in which nothing is left.
const NOTHING: &str = "\u{2205}";
/// An example has at most this many positions below it.
const EXAMPLE_NODES: usize = 10;

/// How much of a game's graph to give.
#[derive(Clone, Debug)]
pub struct GraphOptions {
    /// How many moves to follow.
    pub depth: Option<usize>,
    /// Whether to keep just one winning move from each won position.
    pub strategy: bool,
    /// More positions than this are an error.
    pub max_nodes: usize,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self {
            depth: None,
            strategy: false,
            max_nodes: 100_000,
        }
    }
}

/// Positions and the moves between them. The first node is the one that was asked about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Graph {
    /// The positions, nearest first.
    pub nodes: Vec<Node>,
    /// The moves.
    pub edges: Vec<Edge>,
    /// Whether nothing was left out.
    pub complete: bool,
    /// The limit for which moves are left out. The colours hold nonetheless.
    pub stopped: Option<Error>,
    /// How long it may take to write it. There is no limit until one is set here.
    pub printing: Grace,
}

impl Graph {
    /// The moves, for as long as [`printing`](Self::printing) lasts.
    pub fn printed_edges(&self) -> impl Iterator<Item = &Edge> {
        self.printing
            .limit(0..self.edges.len())
            .map(|index| &self.edges[index])
    }

    /// The limit for which moves are left out, here or in printing.
    pub fn limit(&self) -> Option<&Error> {
        self.stopped.as_ref().or(self.printing.cut())
    }

    /// What follows its moves when it is written, if a limit has left some out.
    pub fn closing_note(&self) -> Option<Message> {
        self.limit().map(incomplete)
    }
}

struct PrintedEdges<'g>(&'g Graph);

impl Serialize for PrintedEdges<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.printed_edges())
    }
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Graph", 4)?;
        object.serialize_field("nodes", &self.nodes)?;
        object.serialize_field("edges", &PrintedEdges(self))?;
        object.serialize_field("complete", &(self.complete && self.limit().is_none()))?;
        object.serialize_field("notes", self.closing_note().as_slice())?;
        object.end()
    }
}

/// A position, or a sum of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// The position as it prints, with ` + ` between the parts of a sum.
    pub id: String,
    /// Who wins.
    pub outcome: Outcome,
    /// The value, if it has a finite one.
    pub value: Option<Int>,
    /// The parts.
    pub parts: Vec<Position>,
}

/// A move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Edge {
    /// The id of the node that it leaves.
    pub from: String,
    /// The id of the node that it reaches.
    pub to: String,
    /// What it is called.
    pub label: Message,
    /// Whether it wins.
    pub winning: bool,
}

/// What a node shows.
struct Colour {
    outcome: Outcome,
    value: Option<Int>,
    /// Known only where play can circle.
    moves_to_end: Option<u32>,
}

/// Sums, numbered as they were found, and their moves.
#[derive(Default)]
struct Explored {
    sums: Vec<Vec<Position>>,
    numbers: HashMap<Vec<Place>, usize>,
    moves: Vec<Vec<(usize, Message)>>,
    /// Whether the depth left moves out.
    cut: bool,
}

impl Explored {
    fn number(&mut self, mut sum: Vec<Position>) -> usize {
        // States have an order of their own, in which 9 comes before 10.
        sum.sort_by_cached_key(|part| match &part.place {
            Place::State(state) => (Some(state.clone()), String::new()),
            Place::Named(_) => (None, part.to_string()),
        });
        *self
            .numbers
            .entry(sum.iter().map(|part| part.place.clone()).collect())
            .or_insert_with(|| {
                self.sums.push(sum);
                self.sums.len() - 1
            })
    }

    fn id(&self, node: usize) -> String {
        let parts: Vec<String> = self.sums[node].iter().map(Position::to_string).collect();
        if parts.is_empty() {
            NOTHING.into()
        } else {
            parts.join(" + ")
        }
    }
}

impl Game {
    /// The graph below a sum. Without one it is the whole of a graph file, or that below an [example](Self::example).
    pub fn graph(
        &self,
        sum: &[Position],
        options: &GraphOptions,
        budget: &Budget,
    ) -> Result<Graph> {
        let roots = if !sum.is_empty() {
            vec![sum.to_vec()]
        } else if let Some(all) = self.kind.all_positions() {
            all.into_iter().map(|position| vec![position]).collect()
        } else {
            vec![self.example(budget)?]
        };
        let root_count = roots.len();
        let explored = self.explore(roots, options, budget)?;
        let colours = self.colours(&explored, budget)?;
        let wins = |from: usize, to: usize| {
            let (from, to) = (&colours[from], &colours[to]);
            // Where play can circle, a move wins only if it makes progress.
            let lengths = from.moves_to_end.zip(to.moves_to_end);
            from.outcome == Outcome::N
                && to.outcome == Outcome::P
                && lengths.is_none_or(|(before, after)| after < before)
        };
        let mut order: Vec<usize> = (0..root_count).collect();
        let mut reached: HashSet<usize> = (0..root_count).collect();
        let (mut edges, mut next) = (Vec::new(), 0);
        let ids: Vec<String> = (0..explored.sums.len())
            .map(|node| explored.id(node))
            .collect();
        let grace = Grace::new(budget);
        while let Some(&from) = order.get(next)
            && !grace.is_over()
        {
            let mut moves = explored.moves.get(from).map_or(&[][..], Vec::as_slice);
            if options.strategy
                && let Some(best) = moves.iter().position(|&(to, _)| wins(from, to))
            {
                moves = &moves[best..=best];
            }
            for (to, label) in moves {
                if reached.insert(*to) {
                    order.push(*to);
                }
                edges.push(Edge {
                    from: ids[from].clone(),
                    to: ids[*to].clone(),
                    label: label.clone(),
                    winning: wins(from, *to),
                });
            }
            next += 1;
        }
        let node = |node: usize| Node {
            id: ids[node].clone(),
            outcome: colours[node].outcome,
            value: colours[node].value.clone(),
            parts: explored.sums[node].clone(),
        };
        let stopped = grace.cut().cloned();
        Ok(Graph {
            nodes: order.into_iter().map(node).collect(),
            edges,
            complete: !explored.cut && !options.strategy && stopped.is_none(),
            stopped,
            printing: Grace::default(),
        })
    }

    fn explore(
        &self,
        roots: Vec<Vec<Position>>,
        options: &GraphOptions,
        budget: &Budget,
    ) -> Result<Explored> {
        let (mut explored, mut memory, mut edges) = (Explored::default(), budget.reserve(0)?, 0);
        for root in roots {
            explored.number(root);
        }
        let mut depths = vec![0; explored.sums.len()];
        let splits = self
            .stated_rules()
            .is_some_and(|rules| rules.program().splits());
        while let Some(sum) = explored.sums.get(explored.moves.len()).cloned() {
            let depth = depths[explored.moves.len()];
            let (mut moves, mut seen) = (Vec::new(), HashSet::new());
            for (at, part) in sum.iter().enumerate() {
                if sum.len() == 1 && self.is_misere() && self.verdict(part, budget)?.is_some() {
                    continue;
                }
                for option in self.moves(part, budget)? {
                    if Some(depth) == options.depth {
                        explored.cut = true;
                        break;
                    }
                    // A split leaves many parts that have no move, which would only clutter the graph.
                    let mut left = option.to;
                    left.retain(|part| {
                        !splits || !self.moves(part, budget).is_ok_and(|moves| moves.is_empty())
                    });
                    let to = explored.number([&sum[..at], &left, &sum[at + 1..]].concat());
                    depths.resize(explored.sums.len(), depth + 1);
                    if seen.insert(to) {
                        moves.push((to, option.label));
                    }
                    if explored.sums.len() > options.max_nodes {
                        return Err(Error::unreached(msg!(
                            "this graph has more than {count} positions",
                            count = options.max_nodes
                        ))
                        .help(msg!(
                            "start from a smaller position, or follow fewer moves with --depth"
                        )));
                    }
                }
            }
            edges += moves.len() as u64;
            memory.resize(400 * edges)?;
            explored.moves.push(moves);
            budget.report(msg!("positions"), explored.moves.len() as u64, None)?;
        }
        Ok(explored)
    }

    fn colours(&self, explored: &Explored, budget: &Budget) -> Result<Vec<Colour>> {
        let graph: grundy_games::graphs::Graph = explored
            .moves
            .iter()
            .map(|moves| moves.iter().map(|&(to, _)| to as u32))
            .collect();
        let analysis = self.analyse(&graph, budget)?;
        let (may_circle, decided) = match self.stated_rules() {
            Some(rules) => (
                rules.program().loopy,
                rules.is_misere() && !rules.program().endings.is_empty(),
            ),
            _ => (true, false),
        };
        let colour = |node: u32| {
            let circles = analysis.leads_to_cycle(node);
            // Where the picture is not the whole game, or has a cycle that is an error, the solver must say.
            if explored.cut || decided || (circles && !may_circle) {
                let solution = self.solve(&explored.sums[node as usize], 0, budget)?;
                return Ok(Colour {
                    outcome: solution.outcome,
                    value: solution.value,
                    moves_to_end: solution.moves_to_end,
                });
            }
            let value = analysis
                .value(node)
                .and_then(|value| value.finite())
                .map(Int::from);
            let moves_to_end = if circles {
                analysis.moves_to_end(node)
            } else {
                None
            };
            Ok(Colour {
                outcome: analysis.outcome(node),
                value,
                moves_to_end,
            })
        };
        graph.vertices().map(colour).collect()
    }

    /// A position worth playing from: the one that the settings give, or else a small one.
    pub fn example_to_play(&self, budget: &Budget) -> Result<Vec<Position>> {
        // The example of a rectangular board is a single row, which makes a better graph than a game.
        let is_rectangle = self.has_own_solver() && self.axes().len() == 2;
        if is_rectangle && self.positions(&[] as &[&str], budget).is_err() {
            return self.positions(&["3,4"], budget);
        }
        self.example(budget)
    }

    /// A position that makes a good picture: the one that the settings give, or one with about ten below it.
    pub fn example(&self, budget: &Budget) -> Result<Vec<Position>> {
        let missing = match self.positions(&[] as &[&str], budget) {
            Ok(given) => return Ok(given),
            Err(missing) => missing,
        };
        let candidates = self.computed_kind(budget)?.examples(self, budget)?;
        let small = GraphOptions {
            max_nodes: EXAMPLE_NODES,
            ..GraphOptions::default()
        };
        let size = |position: &Position| {
            self.explore(vec![vec![position.clone()]], &small, budget)
                .map_or(0, |explored| explored.sums.len())
        };
        candidates
            .into_iter()
            .rev()
            .max_by_key(size)
            .map(|best| vec![best])
            .ok_or(missing)
    }
}
