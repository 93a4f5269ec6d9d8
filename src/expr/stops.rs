//! What cut a sample short, and so where its values could still have gone.
//!
//! A loop is stopped at its cap. An enumeration also leaves a loop of which little is left, and the
//! far tail of a draw that has no greatest value.

use super::graph::Graph;
use super::tree::{Draw, Expr, Id, Node};
use crate::base::bounds::Bounds;

#[derive(Clone, Default)]
pub struct Stops {
    causes: Causes,
    /// How many steps a loop may take in all. A draw may go as many units past its bounds.
    pub(super) steps: f64,
}

#[derive(Clone, Default)]
enum Causes {
    #[default]
    None,
    /// This loop or draw, whose values go on within these bounds.
    Only(Id, Vec<Bounds>),
    /// Any loop that can reach its cap.
    Caps,
    /// No sample, but any count or wait that has no greatest value, and whose bounds only its random
    /// bits keep it to.
    Tails,
    /// Any loop, and any draw that has no greatest value.
    Any,
}

impl Stops {
    /// The stops of samples of `exprs`, which then go on for ever. `has_others` says that something
    /// else can stop a sample too, such as another member of its group.
    pub fn at_caps<'a>(exprs: impl IntoIterator<Item = &'a Expr>, has_others: bool) -> Self {
        let graph = Graph::of(exprs);
        let loops = graph.nodes.iter().filter_map(|expr| match expr.node() {
            Node::Loop(own) if own.can_be_stopped() => Some((expr, own)),
            _ => None,
        });
        let steps = f64::INFINITY;
        match loops.collect::<Vec<_>>()[..] {
            [] => Self { causes: Causes::None, steps },
            [(expr, only)] if !has_others && !only.inner().any(|inner| inner.can_be_stopped()) => {
                Self::only(expr, only.at_cap.as_deref().unwrap_or_default(), 0.0, steps)
            }
            _ => Self { causes: Causes::Caps, steps },
        }
    }

    /// One loop or draw was stopped after `done` steps, with its values within `at`, and goes on for
    /// `further` steps.
    pub fn only(cause: &Expr, at: &[Bounds], done: f64, further: f64) -> Self {
        let later = match cause.node() {
            Node::Loop(own) => own.if_continued(at, further),
            _ => vec![Bounds::new(at[0].low, at[0].high + further)],
        };
        Self { causes: Causes::Only(cause.id(), later), steps: done + further }
    }

    /// An enumeration left any of the loops and draws.
    pub fn any(steps: f64) -> Self {
        Self { causes: Causes::Any, steps }
    }

    /// What could happen if a count or a wait were not bounded by its random bits.
    pub fn past_tails() -> Self {
        Self { causes: Causes::Tails, steps: f64::INFINITY }
    }

    /// Nothing more is stopped, but every loop may take this many steps.
    pub(super) fn unbounded_by_caps(steps: f64) -> Self {
        Self { causes: Causes::None, steps }
    }

    pub fn are_none(&self) -> bool {
        matches!(self.causes, Causes::None)
    }

    /// Whether this very node may have been cut short.
    pub fn is_cut_short(&self, expr: &Expr) -> bool {
        match (expr.node(), &self.causes) {
            (_, Causes::None) => false,
            (Node::Final(variable), causes) => {
                let whole = &expr.parts()[0];
                let Node::Loop(own) = whole.node() else { unreachable!("a loop has the variable") };
                own.variables[*variable].is_assigned()
                    && match causes {
                        Causes::Only(cause, _) => *cause == whole.id(),
                        Causes::Caps => own.can_be_stopped(),
                        Causes::Tails => has_tail(whole),
                        _ => true,
                    }
            }
            (Node::Draw(..), Causes::Only(cause, _)) => *cause == expr.id(),
            (Node::Draw(_, Draw::Normal), Causes::Any) => true,
            (Node::Draw(..), Causes::Any | Causes::Tails) => has_tail(expr),
            _ => false,
        }
    }

    /// Whether even a loop that is sure to end by its cap may go outside its bounds.
    pub(super) fn are_anywhere(&self) -> bool {
        matches!(self.causes, Causes::Any | Causes::Tails)
    }

    pub(super) fn bounds_of(&self, expr: &Expr) -> Option<&[Bounds]> {
        match &self.causes {
            Causes::Only(cause, later) if *cause == expr.id() => Some(later),
            _ => None,
        }
    }

    /// The bounds of a node whose parts lie within `of`. Only a draw's can be wider than `usual`.
    pub(super) fn past_tail(&self, expr: &Expr, of: &[Bounds], usual: Bounds) -> Bounds {
        let Node::Draw(_, draw) = expr.node() else { return usual };
        let further = |unit: f64| if unit > 0.0 { unit * self.steps } else { 0.0 };
        match draw {
            _ if !self.is_cut_short(expr) => usual,
            _ if let Some(later) = self.bounds_of(expr) => later[0],
            Draw::Normal => {
                Bounds::new(usual.low - further(of[1].high), usual.high + further(of[1].high))
            }
            Draw::Exponential => Bounds::new(usual.low, usual.high + further(of[0].high)),
            // Its parameter makes it certain.
            _ if usual.width() == 0.0 => usual,
            _ => Bounds::new(usual.low, usual.high + self.steps),
        }
    }
}

/// Whether a node is a count or a wait with no greatest value, or a loop that has one.
fn has_tail(expr: &Expr) -> bool {
    match expr.node() {
        Node::Loop(own) => own.nodes().any(has_tail),
        node => matches!(node, Node::Draw(_, Draw::Exponential | Draw::Geometric | Draw::Poisson)),
    }
}

impl Expr {
    /// The bounds in a sample that goes on past where it was stopped, with its columns within these.
    pub fn bounds_beyond(&self, columns: &[Bounds], stops: &Stops) -> Bounds {
        self.bounds_with(|own| Some(columns[own.as_column()?.0]), Some(stops))
    }
}
