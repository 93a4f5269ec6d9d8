//! Lowering what depends on a continuous draw, up to the thresholds at which it is cut.

use std::rc::Rc;

use super::circuit::{Action, Value};
use super::cuts::{Cut, Standard, Threshold};
use super::lower::{Builder, Site};
use crate::base::error::{Error, Result};
use crate::base::source::Place;
use crate::base::stack::deeper;
use crate::expr::{Binary, Draw, Node, Unary};

/// A value of an expression.
#[derive(Clone)]
pub enum Lowered {
    /// One that a state holds.
    Plain(Value),
    /// `offset + slope * x`, where `x` is one of the builder's continuous draws.
    Line { draw: usize, offset: Value, slope: Value },
    /// The option at an index, where some are not plain.
    Choice(Value, Rc<[Self]>),
}

/// A continuous draw, with the ends that it lies between after the cuts so far.
pub struct Continuous {
    standard: Standard,
    ends: [Value; 2],
    name: &'static str,
    place: Place,
}

impl Lowered {
    pub fn as_plain(&self) -> Option<Value> {
        match self {
            Self::Plain(value) => Some(*value),
            _ => None,
        }
    }

    fn first_draw(&self) -> Option<usize> {
        match self {
            Self::Plain(_) => None,
            Self::Line { draw, .. } => Some(*draw),
            Self::Choice(_, options) => options.iter().find_map(Self::first_draw),
        }
    }
}

fn endless(name: &str, place: &Place) -> Error {
    place
        .error(format!("`{name}` can give endlessly many values, so this has no exact answer here"))
        .help("sample it instead, by leaving out --exact")
        .help(
            "`uniform`, `normal` and `exponential` have one where they are only compared or \
             rounded, as in `floor(2 * x + 1)`, and each by itself",
        )
}

impl Builder<'_> {
    /// The value that a state holds, if there can be one.
    pub fn plain(&self, lowered: &Lowered) -> Result<Value> {
        lowered.as_plain().ok_or_else(|| self.refusal(lowered))
    }

    fn refusal(&self, lowered: &Lowered) -> Error {
        let draw = &self.continuous[lowered.first_draw().expect("it is not plain")];
        endless(draw.name, &draw.place)
    }

    /// `None` for a draw that is not continuous.
    pub fn continuous_draw(
        &mut self,
        draw: &Draw,
        arguments: &[Value],
        at: Site,
    ) -> Result<Option<Lowered>> {
        let (standard, name, offset, slope) = match (draw, arguments) {
            (Draw::Uniform, &[low, high]) => {
                (Standard::Uniform, "uniform", low, self.binary(Binary::Subtract, high, low, at))
            }
            (Draw::Normal, &[mean, sd]) => (Standard::Normal, "normal", mean, sd),
            (Draw::Exponential, &[mean]) => {
                (Standard::Exponential, "exponential", Value::number(0.0), mean)
            }
            (Draw::Density(_), _) => return Err(endless("curve", at.place)),
            _ => return Ok(None),
        };
        let is_impossible = self.binary(Binary::Less, slope, Value::number(0.0), at);
        let slope = self.apply(Node::Select, &[is_impossible, slope], at);
        let ends = standard.ends().map(Value::number);
        self.continuous.push(Continuous { standard, ends, name, place: at.place.clone() });
        Ok(Some(Lowered::Line { draw: self.continuous.len() - 1, offset, slope }))
    }

    /// Applies a node to parts of any kind.
    pub fn combined(&mut self, node: &Node, parts: &[Lowered], at: Site) -> Result<Lowered> {
        self.spend(at.place)?;
        if let Some(values) = parts.iter().map(Lowered::as_plain).collect::<Option<Vec<_>>>() {
            return Ok(Lowered::Plain(self.apply(node.clone(), &values, at)));
        } else if *node == Node::Select {
            return Ok(Lowered::Choice(self.plain(&parts[0])?, parts[1..].into()));
        }
        // What is done to a choice is done to each of its options.
        for (position, part) in parts.iter().enumerate() {
            if let Lowered::Choice(index, options) = part {
                let mut results = vec![Lowered::Plain(*index)];
                for option in options.iter() {
                    let mut parts = parts.to_vec();
                    parts[position] = option.clone();
                    results.push(deeper(|| self.combined(node, &parts, at))?);
                }
                return self.combined(&Node::Select, &results, at);
            }
        }
        let line = match (node, parts) {
            (Node::Unary(operator), [x]) => self.of_line(*operator, x, at)?,
            (Node::Binary(operator), [a, b]) => self.of_lines(*operator, a, b, at)?,
            _ => None,
        };
        line.ok_or_else(|| {
            self.refusal(parts.iter().rfind(|part| part.as_plain().is_none()).expect("one is"))
        })
    }

    /// A value that is a number in the same states as this one.
    pub fn probe(&mut self, lowered: &Lowered, at: Site) -> Result<Value> {
        self.spend(at.place)?;
        Ok(match lowered {
            Lowered::Plain(value) => *value,
            Lowered::Line { offset, slope, .. } => self.binary(Binary::Add, *offset, *slope, at),
            Lowered::Choice(index, options) => {
                let probes = options.iter().map(|option| deeper(|| self.probe(option, at)));
                let parts = [Ok(*index)].into_iter().chain(probes).collect::<Result<Vec<_>>>()?;
                self.apply(Node::Select, &parts, at)
            }
        })
    }

    fn of_line(&mut self, operator: Unary, x: &Lowered, at: Site) -> Result<Option<Lowered>> {
        let zero = Lowered::Plain(Value::number(0.0));
        Ok(match operator {
            Unary::Negate => self.of_lines(Binary::Subtract, &zero, x, at)?,
            Unary::Abs => match self.of_line(Unary::Negate, x, at)? {
                Some(negated) => self.of_lines(Binary::Max, x, &negated, at)?,
                None => None,
            },
            Unary::Floor | Unary::Ceil | Unary::Round => {
                Some(self.cut(x, Threshold::Whole(operator), at))
            }
            _ => None,
        })
    }

    /// `None` if the result is no straight line of one draw.
    fn of_lines(
        &mut self,
        operator: Binary,
        a: &Lowered,
        b: &Lowered,
        at: Site,
    ) -> Result<Option<Lowered>> {
        use Binary::*;
        let terms = |own: &Lowered| match *own {
            Lowered::Line { offset, slope, .. } => [offset, slope],
            _ => [own.as_plain().expect("choices have been taken apart"), Value::number(0.0)],
        };
        let draw = match (a.first_draw(), b.first_draw()) {
            (Some(ours), Some(theirs)) if ours != theirs => return Ok(None),
            (ours, theirs) => ours.or(theirs).expect("one is a line"),
        };
        let [offset, slope] = match (operator, a.as_plain(), b.as_plain()) {
            (Add | Subtract, ..) => {
                [0, 1].map(|term| self.binary(operator, terms(a)[term], terms(b)[term], at))
            }
            (Multiply | Divide, _, Some(factor)) => {
                terms(a).map(|own| self.binary(operator, own, factor, at))
            }
            (Multiply, Some(factor), _) => {
                terms(b).map(|own| self.binary(operator, factor, own, at))
            }
            (FloorDivide, ..) => {
                let quotient = self.of_lines(Divide, a, b, at)?;
                return Ok(quotient.map(|own| self.cut(&own, Threshold::Whole(Unary::Floor), at)));
            }
            (Min | Max, ..) => {
                let is_second =
                    self.of_lines(if operator == Min { Greater } else { Less }, a, b, at)?;
                let index = self.plain(&is_second.expect("they can be compared"))?;
                return Ok(Some(Lowered::Choice(index, [a.clone(), b.clone()].into())));
            }
            _ if Binary::COMPARISONS.contains(&operator) => {
                let difference = self.of_lines(Subtract, a, b, at)?;
                return Ok(difference.map(|own| self.cut(&own, Threshold::Sign(operator), at)));
            }
            _ => return Ok(None),
        };
        Ok(Some(Lowered::Line { draw, offset, slope }))
    }

    fn cut(&mut self, line: &Lowered, threshold: Threshold, at: Site) -> Lowered {
        let &Lowered::Line { draw, offset, slope } = line else {
            unreachable!("only a line is cut")
        };
        let Continuous { standard, ends: [low, high], .. } = self.continuous[draw];
        let cut = Action::Cut(Cut { of: standard, at: threshold });
        let [result, low, high] = self.push(cut, vec![low, high, offset, slope], at);
        self.continuous[draw].ends = [low, high];
        Lowered::Plain(result)
    }
}
