//! Undirected vertex geography.
//!
//! The player to move loses exactly when some maximum matching of what is left misses the token's vertex. That gives
//! the outcome and the winning moves on any graph. A value other than 0 has no such rule, and is searched for.

use std::ops::RangeInclusive;

use grundy_base::{Budget, Error, Message, Result, msg};

use crate::boards::bits::Bits;
use crate::boards::board::{Board, Hint, Openings, Play, Step, options_by_steps};
use crate::boards::judge::{Judge, searcher};
use crate::boards::matching::missable;
use crate::boards::network::{Network, list};
use crate::graphs::Vertex;
use crate::search::{Game, Options};

/// The work allowed in search of a value that nothing needs, where no time limit is set.
const OPTIONAL_WORK: u64 = 50_000_000;
/// The work of visiting a vertex or an edge.
const VISIT: u64 = 10;

/// Geography on one graph.
pub struct Geography {
    network: Network,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    at: Vertex,
    /// Where it has been before.
    gone: Bits,
}

impl Geography {
    /// The game on `network`.
    pub fn new(network: Network) -> Self {
        Self { network }
    }
}

impl Game for Geography {
    type Position = Token;

    fn options(&self, token: &Token, options: &mut Options<Token>) -> Result<()> {
        options_by_steps(self, token, options)
    }
}

/// The game as it is searched: with more positions equal, and the matching rule to prune by.
struct Search<'a> {
    rules: &'a Geography,
    budget: Budget,
    /// The budget, with the limit on optional work if there is one.
    allowance: Budget,
}

impl Game for Search<'_> {
    type Position = Token;

    /// Vertices that the token can no longer reach count as gone, so that more positions are equal.
    fn options(&self, token: &Token, options: &mut Options<Token>) -> Result<()> {
        let graph = &self.rules.network.graph;
        let work = VISIT * (graph.vertex_count() + graph.edge_count()) as u64;
        for [to, _] in self.rules.steps(token) {
            self.budget.check()?;
            self.allowance.charge(work);
            if self.allowance.work_left() == Some(0) {
                self.budget.check()?;
                return Err(Error::unreached(msg!(
                    "the value needs a long search, which --time SECONDS allows"
                )));
            }
            let (mut reached, mut stack) = (Bits::empty(graph.vertex_count()).with([to]), vec![to]);
            while let Some(vertex) = stack.pop() {
                let open = graph
                    .options(vertex)
                    .iter()
                    .filter(|&&next| next != token.at && !token.gone.contains(next));
                stack.extend(open.filter(|&&next| reached.insert(next)));
            }
            options.push(Token {
                at: to,
                gone: Bits::from_fn(graph.vertex_count(), |vertex| !reached.contains(vertex)),
            });
        }
        Ok(())
    }

    fn difficulty(&self, token: &Token) -> u64 {
        (self.rules.network.len() - token.gone.iter().count()) as u64
    }

    /// A position that is not lost has the value 1 if all its moves win.
    fn known_value(&self, token: &Token) -> Option<u32> {
        // If a limit stops the matching, it stops `options` next.
        let winning = self.rules.steps_to(token, 0, &self.budget).ok()?.sure.len();
        match winning {
            0 => Some(0),
            _ if winning == self.rules.steps(token).len() => Some(1),
            _ => None,
        }
    }

    fn heap_bytes(&self, token: &Token) -> usize {
        token.gone.heap_bytes()
    }
}

/// A step is the vertex that the token goes to, and 0.
impl Board for Geography {
    fn twin(&self) -> String {
        self.network
            .twin(include_str!("../../twins/geography.game"), None)
    }

    /// `VERTEX`, or `VERTEX,[GONE]`.
    fn parse(&self, word: &str) -> Result<Token> {
        let help = || msg!("give the vertex that the token is on");
        let values = list("position", &format!("[{word}]")).unwrap_or_default();
        let (at, gone) = match &values[..] {
            _ if word.is_empty() => {
                return Err(Error::input(msg!("geography needs a position")).help(help()));
            }
            [at @ serde_json::Value::String(_)] => (self.network.vertex_of(at)?, &[][..]),
            [at, serde_json::Value::Array(gone)] => (self.network.vertex_of(at)?, &gone[..]),
            _ => (
                self.network
                    .vertex(word)
                    .map_err(|error| error.help(help()))?,
                &[][..],
            ),
        };
        let gone = self.network.vertices(gone)?;
        if gone.contains(at) {
            return Err(Error::input(msg!(
                "the token is on {name}, so that vertex is not gone",
                name = self.network.name(at)
            )));
        }
        Ok(Token { at, gone })
    }

    fn word(&self, token: &Token) -> String {
        let at = self.network.literal(token.at);
        if token.gone.iter().next().is_none() {
            at.into()
        } else {
            format!("{at},{}", self.network.word(&token.gone))
        }
    }

    fn openings(&self, ranges: &[Option<RangeInclusive<u32>>]) -> Result<Openings<'_, Token>> {
        let mut vertices: Vec<Vertex> = self.network.graph.vertices().collect();
        if let Some(Some(range)) = ranges.first() {
            vertices.retain(|&vertex| {
                self.network
                    .name(vertex)
                    .parse()
                    .is_ok_and(|number| range.contains(&number))
            });
        }
        let token = |at| {
            Some(Token {
                at,
                gone: Bits::default(),
            })
        };
        Ok(Box::new(vertices.into_iter().map(token)))
    }

    fn steps(&self, token: &Token) -> Vec<Step> {
        self.network
            .graph
            .options(token.at)
            .iter()
            .filter(|&&to| !token.gone.contains(to))
            .map(|&to| [to, 0])
            .collect()
    }

    fn play(&self, token: &Token, [to, _]: Step) -> Token {
        Token {
            at: to,
            gone: token.gone.with([token.at]),
        }
    }

    fn label(&self, [to, _]: Step) -> Message {
        msg!("go to {vertex}", vertex = self.network.name(to))
    }

    fn picture(&self, token: &Token, step: Option<Step>) -> Option<String> {
        self.network.picture(|vertex| match vertex {
            _ if step == Some([vertex, 0]) => 'O',
            _ if vertex == token.at => '*',
            _ if token.gone.contains(vertex) => '#',
            _ => '.',
        })
    }

    fn steps_to(&self, token: &Token, value: u32, budget: &Budget) -> Result<Hint> {
        let missable = missable(
            &self.network.graph,
            |vertex| vertex == token.at || token.gone.contains(vertex),
            budget,
        )?;
        let (winning, others) = self
            .steps(token)
            .into_iter()
            .partition(|&[to, _]| missable[to as usize]);
        Ok(if value == 0 {
            Hint {
                sure: winning,
                ..Hint::default()
            }
        } else {
            Hint::unsure(others)
        })
    }

    fn judge<'a>(
        &'a self,
        _: &[Token],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Token> + 'a>> {
        let mut search = Search {
            rules: self,
            budget: budget.clone(),
            allowance: budget.clone(),
        };
        if play.optional && budget.time_allowed().is_none() {
            // On one thread, so that the same question always gets as far.
            search.budget = search.budget.with_threads(1);
            search.allowance = search.allowance.with_work(OPTIONAL_WORK);
        }
        let budget = search.budget.clone();
        Ok(searcher(
            search,
            play.misere,
            &budget,
            |_, token: &Token| vec![token.clone()],
        ))
    }
}
