//! Comparisons and `in`, which a list makes entry by entry.

use super::Checker;
use super::shape::Shape;
use super::value::{List, Term, Value};
use crate::base::block::Type;
use crate::base::error::Result;
use crate::base::names::{Names, is_identifier, loose};
use crate::expr::operator::Binary;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::tree::{Expr, Node};

impl Checker<'_> {
    pub(super) fn comparison(
        &mut self,
        operator: Binary,
        left: &Term,
        right: &Term,
    ) -> Result<Value> {
        self.spend(1, left)?;
        let mut each = |pairs: &mut dyn Iterator<Item = (&Term, &Term)>| -> Result<Vec<Term>> {
            pairs.map(|(a, b)| Ok(a.with(self.comparison(operator, a, b)?))).collect()
        };
        Ok(match (&left.value, &right.value) {
            (Value::List(ours), Value::List(theirs)) => {
                let [ours, theirs] = [self.packed(left, ours)?, self.packed(right, theirs)?];
                let pairs = ours.entries.iter().zip(&theirs.entries);
                let compared = pairs.map(|(a, b)| Ok(a.with(self.comparison(operator, a, b)?)));
                let entries = compared.collect::<Result<_>>()?;
                List::first(entries, ours.size().combined(Binary::Min, theirs.size())).into()
            }
            (Value::List(list), _) => {
                list.with_entries(each(&mut list.entries.iter().map(|own| (own, right)))?).into()
            }
            (_, Value::List(list)) => {
                list.with_entries(each(&mut list.entries.iter().map(|own| (left, own)))?).into()
            }
            _ if matches!(operator, Binary::Equal | Binary::NotEqual) => {
                self.equality(operator, left, right)?.into()
            }
            _ => left.number()?.combined(operator, right.number()?).into(),
        })
    }

    fn equality(&mut self, operator: Binary, left: &Term, right: &Term) -> Result<Expr> {
        let (left, right) = match (&left.value, &right.value) {
            (Value::Name(a), Value::Name(b)) => {
                return Ok(Expr::flag((loose(a) == loose(b)) == (operator == Binary::Equal)));
            }
            (Value::Name(_), _) => (right, left),
            _ => (left, right),
        };
        let (a, b) = (left.single()?, right.single()?);
        if let (Type::Category(names), Value::Name(_)) = (&a.ty, &right.value) {
            let name = Expr::constant(self.index_of(right, names, left)?, a.ty.clone());
            return Ok(a.combined(operator, name));
        }
        if let (Type::Category(ours), Type::Category(theirs)) = (&a.ty, &b.ty)
            && is_identifier(right.written())
            && ours.shown().iter().all(|name| theirs.position(name).is_none())
        {
            // Without its quotes, `outcome == 'tech'` compares two columns, and would pass for a
            // chance of zero.
            let (column, word) = (left.written(), right.written());
            let error =
                right.error(format!("the columns `{column}` and `{word}` have no value in common"));
            let sides = [(ours, word), (theirs, column)];
            self.doubt(
                match sides.into_iter().find(|(names, word)| names.position(word).is_some()) {
                    Some((_, word)) => {
                        error.help(format!("a value's name goes in single quotes: '{word}'"))
                    }
                    None => error,
                },
            )?;
        }
        let Shape::Single(ty) = Shape::of_all(&[left.with(a.clone()), right.with(b.clone())])?
        else {
            unreachable!("both are single values");
        };
        Ok(a.converted(&ty).combined(operator, b.converted(&ty)))
    }

    /// Where a name stands among those of the category `whose`. A loop may give it more names later,
    /// and until then the name has an index that no value has.
    pub(super) fn index_of(&mut self, name: &Term, names: &Names, whose: &Term) -> Result<f64> {
        match names.find(&whose.values_are(), &name.name()?) {
            Ok(index) => Ok(index as f64),
            Err(error) if self.calls > 0 => {
                let advice = "if only this call cannot have that name, pass a column whose \
                    `order` under [describe] lists it";
                self.doubt(error.help(advice)).map(|()| names.len() as f64)
            }
            Err(error) => self.doubt(error).map(|()| names.len() as f64),
        }
    }

    pub(super) fn membership(&mut self, x: &Syntax, among: &Syntax) -> Result<Value> {
        let x = self.term(x)?;
        // A range is not laid out here, so it may be of any length.
        if let Form::Range(low, high) = &among.form {
            let [low, high] = [self.term(low)?.whole()?, self.term(high)?.whole()?];
            return self.for_each(&x, &mut |_, x| {
                let x =
                    x.whole().map_err(|error| error.help("or write `low <= x and x <= high`"))?;
                let is_above = x.clone().combined(Binary::AtLeast, low.clone());
                Ok(is_above.combined(Binary::And, x.combined(Binary::AtMost, high.clone())))
            });
        }
        let among = self.term(among)?;
        let Value::List(list) = &among.value else {
            let error =
                among.error("`in` takes a list in square brackets, or a range such as `2..4`");
            return Err(error.help("to look in a set, write `has(traits, 'tough')`"));
        };
        self.for_each(&x, &mut |own, x| own.is_among(x, list))
    }

    /// A test of a value, or of each entry of a list.
    fn for_each(
        &mut self,
        term: &Term,
        test: &mut dyn FnMut(&mut Self, &Term) -> Result<Expr>,
    ) -> Result<Value> {
        let Value::List(list) = &term.value else { return Ok(test(self, term)?.into()) };
        let tested = list.entries.iter().map(|entry| Ok(entry.with(test(self, entry)?)));
        Ok(list.with_entries(tested.collect::<Result<_>>()?).into())
    }

    fn is_among(&mut self, x: &Term, list: &List) -> Result<Expr> {
        self.spend(list.entries.len(), x)?;
        let value = x.single()?;
        let is_listed = |entry: &Term| match (&value.ty, &entry.value) {
            (Type::Category(_), Value::Name(_)) => !matches!(x.value, Value::Name(_)),
            (Type::Whole | Type::Real, Value::Single(own)) => own.as_constant().is_some(),
            _ => false,
        };
        if matches!(value.ty, Type::Flag | Type::Set(_)) {
            return Err(x.mismatch("a number or a category"));
        } else if list.is_fixed() && list.entries.iter().all(is_listed) {
            let listed = list.entries.iter().map(|entry| match &value.ty {
                Type::Category(names) => self.index_of(entry, names, x),
                _ => Ok(entry.fixed_number()?.value),
            });
            let listed = listed.collect::<Result<_>>()?;
            return Ok(Expr::folded(Node::OneOf(listed), vec![value], Type::Flag));
        }
        list.each().try_fold(Expr::flag(false), |any, (entry, is_there)| {
            let is_same =
                is_there.clone().combined(Binary::And, self.equality(Binary::Equal, x, entry)?);
            Ok(any.combined(Binary::Or, is_same))
        })
    }
}
