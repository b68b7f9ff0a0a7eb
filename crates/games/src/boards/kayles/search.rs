//! Both kinds of Kayles as a [`Game`] on connected graphs.

use grundy_base::{Budget, Result};

use super::Variant;
use super::form::{Form, Shaper};
use super::strip::dawson;
use crate::boards::judge::exponential;
use crate::graphs::{Graph, Vertex};
use crate::search::{Game, Options};

/// From this many edges on, the options of one position take long enough, and enough memory, to mind the budget.
const LARGE: usize = 256;

pub(crate) struct Search {
    variant: Variant,
    budget: Budget,
}

impl Search {
    pub fn new(variant: Variant, budget: &Budget) -> Self {
        Self {
            variant,
            budget: budget.clone(),
        }
    }

    /// The components of a simple graph, without the vertices that are `gone`.
    pub fn forms(&self, graph: &Graph, gone: impl Fn(Vertex) -> bool) -> Vec<Form> {
        let mut forms = Vec::new();
        Shaper::default().forms(
            graph,
            graph.vertices().filter(|&vertex| gone(vertex)),
            self.least(),
            &mut forms,
        );
        forms
    }

    /// About how much memory all the options take, so that a hopeless graph is refused before any is made.
    fn options_bytes(&self, form: &Form, graph: &Graph) -> u64 {
        let (vertices, edges) = (graph.vertex_count() as f64, graph.edge_count() as f64 / 2.0);
        let copies = match self.variant {
            Variant::Node => vertices * (1.0 - (2.0 * edges / vertices + 1.0) / vertices).powi(2),
            Variant::Arc => edges,
        };
        (copies * form.heap_bytes() as f64) as u64
    }

    /// The size of the smallest component that has a move.
    fn least(&self) -> usize {
        if self.variant == Variant::Node { 1 } else { 2 }
    }
}

impl Game for Search {
    type Position = Form;

    fn options(&self, form: &Form, options: &mut Options<Form>) -> Result<()> {
        let graph = form.graph();
        let (mut shaper, mut forms) = (Shaper::default(), Vec::new());
        let large = graph.edge_count() >= 2 * LARGE;
        let _reservation = if large {
            Some(self.budget.reserve(self.options_bytes(form, &graph))?)
        } else {
            None
        };
        let mut take = |vertex: Vertex, others: &[Vertex]| -> Result<()> {
            shaper.forms(
                &graph,
                others.iter().copied().chain([vertex]),
                self.least(),
                &mut forms,
            );
            if large {
                self.budget.check()?;
            }
            options.push_sum(forms.drain(..));
            Ok(())
        };
        let is_leaf = |vertex: Vertex| graph.options(vertex).len() == 1;
        for vertex in graph.vertices() {
            let near = graph.options(vertex);
            if self.variant == Variant::Node {
                take(vertex, near)?;
                continue;
            }
            for &other in near {
                if other > vertex && !is_leaf(other) && !is_leaf(vertex) {
                    take(vertex, &[other])?;
                }
            }
            // All the leaves on one vertex are the same move.
            if let Some(&leaf) = near.iter().find(|&&other| is_leaf(other)) {
                take(vertex, &[leaf])?;
            }
        }
        Ok(())
    }

    fn difficulty(&self, form: &Form) -> u64 {
        let [vertices, edges] = form.size();
        exponential(
            if self.variant == Variant::Node {
                2 * vertices
            } else {
                edges
            },
            8,
        )
    }

    /// Paths and cycles come from Dawson's Kayles.
    fn known_value(&self, form: &Form) -> Option<u32> {
        let [vertices, edges] = form.size().map(|count| count as usize);
        if edges > vertices {
            return None;
        }
        let graph = form.graph();
        if graph
            .vertices()
            .any(|vertex| graph.options(vertex).len() > 2)
        {
            return None;
        }
        if edges < vertices {
            return Some(dawson(
                vertices + usize::from(self.variant == Variant::Node),
            ));
        }
        // Every move on a cycle leaves the same path.
        Some(u32::from(dawson(vertices - 2) == 0))
    }

    fn heap_bytes(&self, form: &Form) -> usize {
        form.heap_bytes()
    }
}
