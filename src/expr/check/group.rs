//! Reaching the members of a group, and keeping their values apart from the group's.

use super::Checker;
use super::value::{Term, Value};
use super::words::Local;
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::error::Result;
use crate::base::source::Located;
use crate::expr::graph::Graph;
use crate::expr::operator::Binary;
use crate::expr::syntax::Syntax;
use crate::expr::tree::{Expr, Node};

impl Checker<'_> {
    /// Checks `sum`, `any` and their like: of a list if that is what `x` is, and else across the group.
    pub(super) fn reduction(&mut self, operator: Binary, x: &Syntax, whole: &Term) -> Result<Expr> {
        let locals = self.locals.len();
        let was_read: Vec<bool> =
            self.locals.iter_mut().map(|own| std::mem::take(&mut own.is_read)).collect();
        let term = self.term(x);
        let is_varying =
            |own: &&Local| own.is_read && !own.value.as_ref().is_some_and(Value::is_constant);
        let varying = self.locals[..locals].iter().find(is_varying).map(|own| own.name.clone());
        self.locals.iter_mut().zip(was_read).for_each(|(own, was_read)| own.is_read |= was_read);
        let term = term?;
        match (term.as_list(), operator) {
            (Some(list), Binary::Add) => self.sum(&list, whole),
            (Some(list), Binary::Or | Binary::And) => self.any_or_all(operator, &list, whole),
            (Some(list), _) => self.extreme(&list, operator, whole),
            (None, _) => self.across(operator, &term, varying, whole),
        }
    }

    /// `varying` is a local name that `x` reads, and that differs between samples.
    fn across(
        &mut self,
        operator: Binary,
        x: &Term,
        varying: Option<String>,
        whole: &Term,
    ) -> Result<Expr> {
        let columns = self.scope.columns.filter(|_| self.depth == 0);
        let Some(members) = columns.and_then(|columns| columns.group) else {
            let error =
                whole.error("this looks across the members of a group, and there is none here");
            return Err(error
                .help(
                    "put `group = 5` above the first [section], or give --group 5; a request or \
                     a loop belongs to one member",
                )
                .help(format!("it also takes a list, but `{}` is a {}", x.written(), x.kind())));
        };
        let value = match operator {
            Binary::Or | Binary::And => x.condition()?,
            _ => x.single()?,
        };
        let refusal = match varying {
            Some(name) => Some(format!("a look across the group cannot read `{name}`")),
            None => value
                .any(|own| matches!(own.node(), Node::Across(..)))
                .then(|| "one look across the group cannot stand inside another".to_owned()),
        };
        if let Some(message) = refusal {
            return Err(whole
                .error(message)
                .help("give the inner value a name under [columns], and use that name here"));
        }
        let ty = match (&value.ty, operator) {
            (Type::Flag, Binary::Add) => Type::Whole,
            (Type::Flag, Binary::Or | Binary::And) | (Type::Whole | Type::Real, _) => {
                value.ty.clone()
            }
            _ => return Err(x.mismatch("a number")),
        };
        Ok(Expr::new(Node::Across(operator, members), vec![value], ty))
    }
}

impl Expr {
    pub fn is_of_group(&self, columns: &Columns) -> bool {
        columns.group.is_some()
            && self.any(|own| match own.node() {
                Node::Column(column) => columns[*column].is_of_group,
                node => matches!(node, Node::Across(..)),
            })
    }

    /// A column that differs between members, and is read without saying whose is meant.
    fn loose_column(&self, columns: &Columns) -> Option<ColumnId> {
        let outside = Graph::down_to(&[], [self], |own| matches!(own.node(), Node::Across(..)));
        outside.nodes.iter().find_map(|own| match own.as_column() {
            Some(id) if columns[id].is_of_group || columns[id].bounds.width() == 0.0 => None,
            _ => own.node().column(),
        })
    }
}

impl Located<Expr> {
    /// With a group, fails unless this is about the group as a whole.
    pub fn require_of_group(&self, columns: &Columns) -> Result<()> {
        match columns.group.and_then(|_| self.loose_column(columns)) {
            Some(column) => Err(self
                .error(format!("each member of the group has its own `{}`", columns[column].name))
                .help(
                    "say how to combine them: `any(c)` or `all(c)` for a condition, and \
                     `sum(x)`, `best(x)` or `worst(x)` for a number",
                )),
            None => Ok(()),
        }
    }
}
