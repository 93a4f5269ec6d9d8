//! Calls to a scenario's own functions, each of which is written out where it stands.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Checker;
use super::value::{Record, Term, Value};
use crate::base::block::{Body, Columns, Function};
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::lex::calls_in;
use crate::expr::parse::parse;
use crate::expr::syntax::Syntax;

/// The limit on how many calls may stand in each other.
const MOST_CALLS_DEEP: usize = 64;

impl Checker<'_> {
    pub(super) fn call_own(
        &mut self,
        function: &Function,
        arguments: &[Syntax],
        whole: &Term,
    ) -> Result<Value> {
        let Function { name, parameters, .. } = function;
        if arguments.len() != parameters.len() {
            let usage =
                format!("{}({})", name.value, parameters.iter().map(|own| &own.value).join(", "));
            let error = whole.error(format!("wrong number of arguments for `{}`", name.value));
            return Err(error.help(format!("write `{usage}`")));
        } else if matches!(function.body, Body::Loop(_)) && !self.scope.may_loop {
            let error = whole
                .error("a function with a loop cannot stand in a measure, a filter or a chart");
            return Err(
                error.help("give its result a name under [columns], and use that name here")
            );
        }
        let arguments = self.terms(arguments)?;
        let outer = std::mem::replace(&mut self.visible_from, self.locals.len());
        for (parameter, argument) in parameters.iter().zip(&arguments) {
            self.bind(parameter, Some(argument.value.clone()));
        }
        let owner = self.rolls.next();
        self.calls += 1;
        let result = self.rolling_as(owner, |own| own.body(function, &arguments));
        self.calls -= 1;
        self.locals.truncate(self.visible_from);
        self.visible_from = outer;
        result.map_err(|error| match self.calls > 0 {
            // Naming each of the calls on the way would bury the advice.
            true => error,
            false => error.help(format!("this is in the call `{}`", whole.written())),
        })
    }

    fn body(&mut self, function: &Function, arguments: &[Term]) -> Result<Value> {
        let mut fields = IndexMap::new();
        match &function.body {
            Body::Lines(lines) => {
                for (name, text) in lines {
                    let value = self.line(text)?.value;
                    self.bind(name, Some(value.clone()));
                    fields.insert(name.value.clone(), value);
                }
            }
            Body::Loop(written) => {
                let arguments = Vec::from_iter(function.parameters.iter().zip(arguments));
                for (name, term) in self.repeat(written, Some(&function.name), &arguments)?.finals {
                    self.bind(&name, Some(term.value.clone()));
                    fields.insert(name.value, term.value);
                }
            }
        }
        match &function.gives {
            Some(text) => Ok(self.line(text)?.value),
            None => Ok(Record { name: None, fields }.into()),
        }
    }
}

/// Fails unless every function can be parsed, and none calls itself, whether or not it is used.
pub fn require_sound_functions(columns: &Columns) -> Result<()> {
    let mut depths = HashMap::new();
    for function in &columns.functions {
        function.texts().try_for_each(|text| parse(text).map(drop))?;
        depth_of(function, columns, &mut Vec::new(), &mut depths)?;
    }
    Ok(())
}

/// How many calls deep a function goes. `callers` are the names of those that lead to it.
fn depth_of<'a>(
    function: &'a Function,
    columns: &'a Columns,
    callers: &mut Vec<&'a Text>,
    depths: &mut HashMap<*const Function, usize>,
) -> Result<usize> {
    if let Some(known) = depths.get(&std::ptr::from_ref(function)) {
        return Ok(*known);
    }
    callers.push(&function.name);
    let mut depth = 1;
    for call in function.texts().flat_map(calls_in) {
        let Some(called) = columns.function(&call, &call) else { continue };
        if let Some(first) = callers.iter().position(|own| std::ptr::eq(*own, &called.name)) {
            let others = callers[first + 1..].iter().map(|own| &own.value).join("` and `");
            let through = if others.is_empty() { others } else { format!(", through `{others}`") };
            return Err(call
                .error(format!("the function `{}` calls itself{through}", called.name.value))
                .help("a function cannot; give it a loop, with `start`, `step` and `until`"));
        } else if callers.len() <= MOST_CALLS_DEEP {
            depth = depth.max(1 + depth_of(called, columns, callers, depths)?);
        }
        if depth.max(callers.len()) > MOST_CALLS_DEEP {
            return Err(call
                .error(format!("calls stand in each other past the limit of {MOST_CALLS_DEEP}")));
        }
    }
    callers.pop();
    depths.insert(function, depth);
    Ok(depth)
}
