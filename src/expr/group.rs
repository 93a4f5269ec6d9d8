//! Reaching the members of a group, and keeping their values apart from the group's.

use super::check::Checker;
use super::operator::Binary;
use super::parse::Syntax;
use super::tree::{Expr, Node};
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::error::Result;
use crate::base::source::Located;

impl Checker<'_> {
    pub(super) fn across(&mut self, operator: Binary, x: &Syntax, whole: &Syntax) -> Result<Expr> {
        let Some(members) = self.scope.columns.and_then(|columns| columns.group) else {
            let error = self
                .error(whole, "this looks across the members of a group, and there is none here");
            return Err(error.help(
                "put `group = 5` above the first [section], or give --group 5; a request or \
                 a [repeat] belongs to one member",
            ));
        };
        if std::mem::replace(&mut self.inside_group, true) {
            let error = self.error(whole, "one look across the group cannot stand inside another");
            return Err(error.help("give this one a name under [columns], and use that name here"));
        }
        let value = match operator {
            Binary::Or | Binary::And => self.condition(x)?,
            _ => self.check(x)?,
        };
        self.inside_group = false;
        let ty = match (&value.ty, operator) {
            (Type::Flag, Binary::Add) => Type::Whole,
            (Type::Flag, Binary::Or | Binary::And) | (Type::Whole | Type::Real, _) => {
                value.ty.clone()
            }
            _ => return Err(self.mismatch(x, &value, "a number")),
        };
        Ok(Expr::new(Node::Across(operator, value.into(), members), ty))
    }
}

impl Expr {
    pub fn is_of_group(&self, columns: &Columns) -> bool {
        self.any(&|node| match node {
            Node::Column(column) => columns[*column].is_of_group,
            node => matches!(node, Node::Across(..)),
        })
    }

    /// A column that differs between members, and is read without saying whose is meant.
    fn loose_column(&self, columns: &Columns) -> Option<ColumnId> {
        match self.node {
            Node::Across(..) => None,
            Node::Has(column, _) => Some(column),
            Node::Column(column) => (!columns[column].is_of_group
                && columns[column].bounds.width() != 0.0)
                .then_some(column),
            _ => self.parts().into_iter().find_map(|part| part.loose_column(columns)),
        }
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
