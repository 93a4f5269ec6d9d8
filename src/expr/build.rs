//! Building expressions out of others. What depends on constants alone is worked out at once.

use super::eval::{Evaluator, Rows};
use super::operator::{Binary, Unary};
use super::tree::{Expr, Node};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::rational::Tracked;

impl Expr {
    /// Like [`new`](Self::new), for a node that depends on nothing but its parts.
    pub fn folded(node: Node, parts: Vec<Self>, ty: Type) -> Self {
        let expr = Self::new(node, parts, ty);
        let constants: Option<Vec<Tracked>> = expr.parts().iter().map(Self::as_tracked).collect();
        let Some(constants) = constants else { return expr };
        let value = match (expr.node(), constants.as_slice()) {
            (Node::Unary(operator), [x]) => operator.of(x.value),
            (Node::Binary(operator), [a, b]) => operator.of(a.value, b.value),
            _ => {
                let mut value = [0.0];
                Evaluator::default().evaluate(&expr, &Rows::default(), &mut value);
                value[0]
            }
        };
        let ty = match expr.ty.is_number() && value.is_finite() {
            true => Type::of_number(value),
            false => expr.ty.clone(),
        };
        Self::of_tracked(expr.node().tracked(&constants, value), ty)
    }

    pub fn applied(self, operator: Unary) -> Self {
        let ty = match operator {
            Unary::Floor | Unary::Ceil | Unary::Round => Type::Whole,
            Unary::Sqrt | Unary::Exp | Unary::Ln => Type::Real,
            Unary::Negate | Unary::Not | Unary::Abs => self.ty.clone(),
        };
        Self::folded(Node::Unary(operator), vec![self], ty)
    }

    pub fn combined(self, operator: Binary, right: Self) -> Self {
        use Binary::*;
        let ty = match operator {
            Or | And | Equal | NotEqual | Less | AtMost | Greater | AtLeast => Type::Flag,
            FloorDivide => Type::Whole,
            Divide => Type::Real,
            Pow if right.bounds.low < 0.0 => Type::Real,
            _ if self.ty == Type::Real || right.ty == Type::Real => Type::Real,
            _ => Type::Whole,
        };
        match (operator, self.as_constant()) {
            (And, Some(1.0)) | (Or, Some(0.0)) => right,
            (And, Some(0.0)) | (Or, Some(1.0)) => self,
            _ => Self::folded(Node::Binary(operator), vec![self, right], ty),
        }
    }

    /// The sum of numbers, or the count of conditions.
    pub fn total(terms: impl IntoIterator<Item = Self>) -> Self {
        let as_number =
            |term: Self| if term.ty.is_number() { term } else { term.typed(Type::Whole) };
        let sum =
            terms.into_iter().map(as_number).reduce(|sum, term| sum.combined(Binary::Add, term));
        sum.unwrap_or_else(|| Self::number(0.0))
    }

    /// The option at this index, where all have the type `ty`. An index with no option gives no number.
    pub fn selecting(self, mut options: Vec<Self>, ty: Type) -> Self {
        // Swapping two options saves turning their condition round.
        if let (Node::Unary(Unary::Not), [condition], 2) =
            (self.node(), self.parts(), options.len())
        {
            options.reverse();
            return condition.clone().selecting(options, ty);
        }
        // A choice that a parameter settles is replaced by the branch that it takes, so that the
        // other leaves no trace.
        match self.as_constant() {
            Some(index) if (0.0..options.len() as f64).contains(&index) => {
                let option = options.swap_remove(index as usize);
                match option.as_constant() {
                    Some(value) if ty.is_number() && value.is_finite() => {
                        option.typed(Type::of_number(value))
                    }
                    _ => option.typed(ty),
                }
            }
            _ => {
                options.insert(0, self);
                Self::folded(Node::Select, options, ty)
            }
        }
    }

    /// `then` where this condition holds, and else `otherwise`. Both are numbers, or of one type.
    pub fn then_or(self, then: Self, otherwise: Self) -> Self {
        let ty = then.ty.joined(&otherwise.ty).unwrap_or(then.ty.clone());
        self.selecting(vec![otherwise, then], ty)
    }

    /// This value where `condition` holds, and otherwise no number.
    pub fn only_if(self, condition: Self) -> Self {
        let ty = self.ty.clone();
        condition.applied(Unary::Not).selecting(vec![self], ty)
    }

    pub fn along(self, curve: &Curve) -> Self {
        Self::folded(Node::Interpolate(curve.clone()), vec![self], Type::Real)
    }

    /// The same value as one of `ty`, which for a category has all of its names.
    pub fn converted(self, ty: &Type) -> Self {
        let (Type::Category(all), Type::Category(names)) = (ty, &self.ty) else { return self };
        if all.shown().starts_with(names.shown()) {
            return self.typed(ty.clone());
        }
        let index = |name: &String| all.position(name).map_or(f64::NAN, |index| index as f64);
        let options = names.shown().iter().map(|name| Self::number(index(name))).collect();
        self.selecting(options, ty.clone())
    }

    pub fn clamped(self, Bounds { low, high }: Bounds) -> Self {
        let ty = self.ty.clone();
        let raised = self.combined(Binary::Max, Self::number(low));
        raised.combined(Binary::Min, Self::number(high)).typed(ty)
    }
}
