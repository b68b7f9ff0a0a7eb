//! Both kinds of Kayles as a [`Game`] on connected graphs.

use grundy_base::{Budget, Result};

use super::Variant;
use super::form::{Form, Shaper};
use super::strip::dawson;
use crate::boards::rules::exponential;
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
        let _reservation = large
            .then(|| self.budget.reserve(self.options_bytes(form, &graph)))
            .transpose()?;
        let mut take = |vertex: Vertex, others: &[Vertex]| {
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
        graph.vertices().try_for_each(|vertex| {
            let near = graph.options(vertex);
            if self.variant == Variant::Node {
                return take(vertex, near);
            }
            // All the leaves on one vertex are the same move.
            let is_leaf = |other: &Vertex| graph.options(*other).len() == 1;
            let inner = near
                .iter()
                .filter(|&other| *other > vertex && !is_leaf(other) && !is_leaf(&vertex));
            inner
                .chain(near.iter().find(|other| is_leaf(other)))
                .try_for_each(|&other| take(vertex, &[other]))
        })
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

    fn known_value(&self, form: &Form) -> Option<u32> {
        let [vertices, edges] = form.size().map(|count| count as usize);
        let graph = (edges <= vertices).then(|| form.graph())?;
        graph
            .vertices()
            .all(|vertex| graph.options(vertex).len() <= 2)
            .then(|| {
                let pins = vertices + usize::from(self.variant == Variant::Node);
                // Every move on a cycle leaves the same path.
                let after_one = || dawson(vertices - 2);
                if edges < vertices {
                    dawson(pins)
                } else {
                    u32::from(after_one() == 0)
                }
            })
    }

    fn heap_bytes(&self, form: &Form) -> usize {
        form.heap_bytes()
    }
}
