//! Checking the draws.

use super::Checker;
use super::tables::{Pair, is_table};
use super::value::{List, Term, Value};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::number::{count, plain};
use crate::base::rational::{MOST_WHOLE, Tracked};
use crate::expr::eval::MOST_TRIALS;
use crate::expr::operator::{Binary, Unary};
use crate::expr::tree::{Draw, Expr, Node, Site};
use crate::random::{Density, Discrete, Piece};

#[derive(Clone, Copy)]
pub enum Roll {
    Chance,
    Int,
    Uniform,
    Normal,
    Exponential,
    Binomial,
    Geometric,
    Poisson,
    RoundRandom,
    Pick,
    Weighted,
    Curve,
    Dice,
    Deal,
    DealWeighted,
}

impl Checker<'_> {
    /// `None` if the draw does not take so many arguments.
    pub(super) fn roll(
        &mut self,
        roll: Roll,
        arguments: &[Term],
        whole: &Term,
    ) -> Result<Option<Value>> {
        let (draw, parts, ty) = match (roll, arguments) {
            (Roll::Chance, [p]) => (Draw::Chance, vec![self.probability(p)?], Type::Flag),
            (Roll::Int, [low, high]) => (Draw::Int, self.int_ends(low, high, whole)?, Type::Whole),
            (Roll::Uniform, [low, high]) => {
                (Draw::Uniform, self.ends(low.number()?, high.number()?, whole)?.into(), Type::Real)
            }
            (Roll::Normal, [mean, sd]) => (
                Draw::Normal,
                vec![mean.number()?, self.not_negative(sd, "a standard deviation")?],
                Type::Real,
            ),
            (Roll::Exponential, [mean]) => {
                (Draw::Exponential, vec![self.not_negative(mean, "a mean wait")?], Type::Real)
            }
            (Roll::Geometric, [p]) => {
                let chance = self.probability(p)?;
                if chance.bounds.high == 0.0 {
                    self.impossible(p.error("with a chance of zero there is never a success"))?;
                }
                (Draw::Geometric, vec![chance], Type::Whole)
            }
            (Roll::Poisson, [mean]) => (
                Draw::Poisson,
                vec![self.count_of(mean, mean.number()?, "the mean must be")?],
                Type::Whole,
            ),
            (Roll::Binomial, [trials, p]) => {
                let n = self.count_of(trials, trials.whole()?, "the trials must number")?;
                let p = self.probability(p)?;
                match (n.as_constant(), p.as_tracked()) {
                    (Some(n @ 0.0..=MOST_TRIALS), Some(p @ Tracked { value: 0.0..=1.0, .. })) => {
                        let table = Discrete::binomial(n as u32, p.into()).map(f64::from);
                        (Draw::Table(table), Vec::new(), Type::Whole)
                    }
                    _ => (Draw::Binomial, vec![n, p], Type::Whole),
                }
            }
            (Roll::Curve, [_, ..]) => {
                let density = Density::new(Piece::under(&self.curve(arguments, whole)?.0))
                    .map_err(|cause| {
                        whole.error(format!("cannot draw from this curve: {cause}"))
                    })?;
                (Draw::Density(density), Vec::new(), Type::Real)
            }
            (Roll::RoundRandom, [x]) => {
                return Ok(Some(self.round_random(x.number()?, whole)?.into()));
            }
            (Roll::Pick, [_, ..]) => {
                return self.weighted(&equal_chances(arguments), whole).map(Some);
            }
            (Roll::Weighted, [_, ..]) => {
                return self.weighted(&self.pairs(arguments, "`value: weight`")?, whole).map(Some);
            }
            (Roll::Dice, [count, sides]) => {
                return Ok(Some(self.dice(count, sides, whole)?.into()));
            }
            (Roll::Deal | Roll::DealWeighted, [count, cards @ ..]) if !cards.is_empty() => {
                return Ok(Some(self.deal(roll, count, cards, whole)?.into()));
            }
            _ => return Ok(None),
        };
        Ok(Some(self.draw(whole, draw, parts, ty)?.into()))
    }

    fn draw(&mut self, whole: &Term, draw: Draw, arguments: Vec<Expr>, ty: Type) -> Result<Expr> {
        if self.scope.draws.is_none() {
            let error = whole.error("a draw cannot stand in a measure, a filter or a chart");
            return Err(error.help("give it a name under [columns], and use that name here"));
        }
        self.drawn += 1;
        let site =
            Site { decision: self.rolls.next(), daily: self.rolls.daily, loops: self.rolls.loops };
        Ok(Expr::new(Node::Draw(site, draw), arguments, ty))
    }

    fn round_random(&mut self, x: Expr, whole: &Term) -> Result<Expr> {
        let [down, up] = [Unary::Floor, Unary::Ceil].map(|way| x.clone().applied(way));
        let fraction = x.combined(Binary::Subtract, down.clone());
        Ok(self.draw(whole, Draw::Chance, vec![fraction], Type::Flag)?.then_or(up, down))
    }

    fn dice(&mut self, count: &Term, sides: &Term, whole: &Term) -> Result<List> {
        let (size, most) = self.length(count.whole()?, count)?;
        self.spend(most, whole)?;
        let faces = match sides.as_list() {
            Some(_) => None,
            None if sides.whole()?.bounds.high < 1.0 => {
                self.impossible(sides.error("a die has at least one side"))?;
                Some(vec![Expr::number(1.0), sides.whole()?])
            }
            None => Some(self.int_ends(&sides.with(Expr::number(1.0)), sides, whole)?),
        };
        let faces_of = std::slice::from_ref(sides);
        let owner = self.rolls.next();
        let entries = self.rolling_as(owner, |own| {
            let die = |_| match &faces {
                Some(ends) => {
                    own.draw(whole, Draw::Int, ends.clone(), Type::Whole).map(Value::from)
                }
                None if is_table(sides) => {
                    own.weighted(&own.pairs(faces_of, "`face: weight`")?, whole)
                }
                None => own.weighted(&equal_chances(faces_of), whole),
            };
            (0..most).map(die).map(|value| Ok(whole.with(value?))).collect::<Result<_>>()
        })?;
        Ok(List { is_pool: true, ..List::first(entries, size) })
    }

    fn deal(&mut self, roll: Roll, count: &Term, cards: &[Term], whole: &Term) -> Result<List> {
        let pairs = match cards {
            [rows] if let Some(pairs) = self.counted_rows(rows) => pairs?,
            [list]
                if matches!(roll, Roll::Deal)
                    && !is_table(list)
                    && list.as_list().is_some()
                    && !is_pair(list) =>
            {
                counted(equal_chances(cards))
            }
            _ => self.pairs(cards, "`card: count`")?,
        };
        let mut left = amounts(&pairs)?;
        let is_plain = matches!(roll, Roll::Deal);
        let are_counts = is_plain && left.iter().all(|amount| amount.ty == Type::Whole);
        // Up to 1, both readings give the same cards.
        if is_plain
            && left.iter().any(|amount| amount.bounds.high > 1.0)
            && (!are_counts || pairs.iter().any(is_called_weight))
        {
            self.doubt(whole
                .error("these amounts could be counts of cards, or weights")
                .help("for weights, where each value is dealt at most once, write `deal_weighted`")
                .help("counts are whole numbers, under a name such as `count`"))?;
        }
        let (size, most) = self.length(count.whole()?, count)?;
        let copies = |most: f64| if are_counts { most.max(0.0) } else { f64::from(most > 0.0) };
        let at_most: f64 = left.iter().map(|amount| copies(amount.bounds.high)).sum();
        if size.bounds.low > at_most {
            self.lacking(count.error(format!("there are only {} to deal", plain(at_most))))?;
        }
        let values: Vec<Term> = pairs.into_iter().map(|pair| pair.key).collect();
        let owner = self.rolls.next();
        let entries = self.rolling_as(owner, |own| {
            let card = |_| {
                own.spend(3 * left.len(), whole)?;
                let index = own.weighted_index(left.clone(), whole)?;
                for (at, amount) in (0..).map(f64::from).zip(&mut left) {
                    let is_dealt = index.clone().combined(Binary::Equal, Expr::number(at));
                    *amount = match are_counts {
                        true => amount.clone().combined(Binary::Subtract, is_dealt),
                        false => is_dealt.then_or(Expr::number(0.0), amount.clone()),
                    };
                }
                own.chosen(&index, &values, whole)
            };
            (0..most).map(card).collect::<Result<_>>()
        })?;
        Ok(List::first(entries, size))
    }

    /// Draws one of the keys, in proportion to their values.
    fn weighted(&mut self, pairs: &[Pair], whole: &Term) -> Result<Value> {
        let options: Vec<Term> = pairs.iter().map(|pair| pair.key.clone()).collect();
        let index = self.weighted_index(amounts(pairs)?, whole)?;
        let chosen = self.chosen(&index, &options, whole)?.value;
        // Where all is constant, one table gives the value itself. Its values are taken to be exact,
        // so rounded ones are picked by their position.
        if let (Value::Single(value), Node::Draw(site, Draw::Table(table))) =
            (&chosen, index.node())
            && let Some(options) = value.parts().get(1..).and_then(fixed)
            && options.iter().all(|option| option.is_exact())
        {
            let table = Draw::Table(table.clone().map(|index| options[index as usize].value));
            return Ok(Expr::new(Node::Draw(*site, table), Vec::new(), value.ty.clone()).into());
        }
        Ok(chosen)
    }

    fn weighted_index(&mut self, weights: Vec<Expr>, whole: &Term) -> Result<Expr> {
        let table =
            fixed(&weights).map(|weights| Discrete::of_tracked((0..).map(f64::from).zip(weights)));
        match table {
            Some(Ok(table)) => self.draw(whole, Draw::Table(table), Vec::new(), Type::Whole),
            Some(Err(cause)) => {
                match weights.is_empty() {
                    true => self.lacking(whole.error("a list here has no values"))?,
                    false => self.impossible(whole.error(cause))?,
                }
                Ok(Expr::constant(f64::NAN, Type::Whole))
            }
            None => self.draw(whole, Draw::Weighted, weights, Type::Whole),
        }
    }

    pub(super) fn ends(&mut self, low: Expr, high: Expr, whole: &Term) -> Result<[Expr; 2]> {
        if low.bounds.low > high.bounds.high {
            self.impossible(whole.error("the low end is above the high end"))?;
        }
        Ok([low, high])
    }

    fn int_ends(&mut self, low: &Term, high: &Term, whole: &Term) -> Result<Vec<Expr>> {
        let ends = self.ends(low.whole()?, high.whole()?, whole)?;
        if ends.iter().filter_map(Expr::as_constant).any(|end| end.abs() > MOST_WHOLE) {
            let error = whole.error("`int` has an end over the limit of 9e15");
            return Err(error.help("larger numbers lose their last digits; `uniform` takes them"));
        }
        Ok(ends.into())
    }

    fn probability(&mut self, term: &Term) -> Result<Expr> {
        let p = term.number()?;
        if !overlaps(&p, Bounds::UNIT) {
            self.impossible(
                term.error("a chance lies between 0 and 1").help("write `25%` or `0.25`"),
            )?;
        }
        Ok(p)
    }

    fn not_negative(&mut self, term: &Term, what: &str) -> Result<Expr> {
        let value = term.number()?;
        if value.bounds.high < 0.0 {
            self.impossible(term.error(format!("{what} cannot be negative")))?;
        }
        Ok(value)
    }

    fn count_of(&mut self, term: &Term, value: Expr, what: &str) -> Result<Expr> {
        if !overlaps(&value, Bounds::new(0, MOST_TRIALS)) {
            let most = count(MOST_TRIALS as u64);
            self.impossible(term.error(format!("{what} from 0 to the limit of {most}")))?;
        }
        Ok(value)
    }
}

fn overlaps(value: &Expr, allowed: Bounds) -> bool {
    value.bounds.high >= allowed.low && value.bounds.low <= allowed.high
}

fn fixed(exprs: &[Expr]) -> Option<Vec<Tracked>> {
    exprs.iter().map(|expr| expr.as_tracked().filter(|own| own.value.is_finite())).collect()
}

/// Whether a list is written `key: value`.
fn is_pair(term: &Term) -> bool {
    let Value::List(list) = &term.value else { return false };
    let [key, value] = &list.entries[..] else { return false };
    let has_no_brackets = term.span == (key.span.start..value.span.end);
    has_no_brackets && key.span.end < value.span.start
}

/// Whether an amount is called a weight, where it is written or in the table that is dealt whole.
fn is_called_weight(pair: &Pair) -> bool {
    let has_word = |name: &str| {
        let mut words = name.split(|c: char| !c.is_alphabetic());
        words.any(|word| ["weight", "weights"].contains(&loose(word).as_str()))
    };
    let is_in_table = match &pair.key.value {
        Value::Record(row) if pair.key.span == pair.value.span => {
            row.fields.keys().any(|own| has_word(own))
        }
        _ => false,
    };
    is_in_table || has_word(pair.value.written())
}

/// The weights or counts of some pairs, which are zero for those that are not there.
fn amounts(pairs: &[Pair]) -> Result<Vec<Expr>> {
    let amount =
        |pair: &Pair| Ok(pair.is_there.clone().then_or(pair.value.number()?, Expr::number(0.0)));
    pairs.iter().map(amount).collect()
}

/// Makes one pair of cards that are alike, so that an enumeration need not tell them apart.
fn counted(cards: Vec<Pair>) -> Vec<Pair> {
    let is_alike = |a: &Pair, b: &Pair| match (&a.key.value, &b.key.value) {
        (Value::Name(a), Value::Name(b)) => a == b,
        (Value::Single(a), Value::Single(b)) => {
            a.as_tracked().is_some() && a.as_tracked() == b.as_tracked() && a.ty == b.ty
        }
        _ => false,
    };
    let mut kinds: Vec<Vec<Pair>> = Vec::new();
    for card in cards {
        match kinds.iter_mut().find(|kind| is_alike(&kind[0], &card)) {
            Some(kind) => kind.push(card),
            None => kinds.push(vec![card]),
        }
    }
    let pair = |kind: Vec<Pair>| {
        let count = Expr::total(kind.iter().map(|card| card.is_there.clone()));
        Pair {
            key: kind[0].key.clone(),
            value: kind[0].key.with(count),
            is_there: Expr::flag(true),
        }
    };
    kinds.into_iter().map(pair).collect()
}

/// Each argument with a weight of one, or each entry of the only argument.
fn equal_chances(arguments: &[Term]) -> Vec<Pair> {
    let pair = |key: &Term, is_there: &Expr| Pair {
        key: key.clone(),
        value: key.with(Expr::number(1.0)),
        is_there: is_there.clone(),
    };
    match arguments {
        [Term { value: Value::List(list), .. }] => {
            list.each().map(|(key, is_there)| pair(key, is_there)).collect()
        }
        _ => arguments.iter().map(|key| pair(key, &Expr::flag(true))).collect(),
    }
}
