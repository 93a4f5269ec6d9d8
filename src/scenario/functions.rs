//! `[functions]` and `[repeat]`: what a scenario writes as lines of assignments.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::fields::{Field, Fields, plain_name};
use super::keys;
use super::read::parse_count;
use crate::base::block::{Assignments, Body, Function, WrittenLoop};
use crate::base::error::Result;
use crate::base::names::is_identifier;
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::MOST_STEPS;

pub fn read(section: &Field) -> Result<Vec<Arc<Function>>> {
    let functions: Vec<_> = section.table()?.all.iter().map(function).try_collect()?;
    match functions.iter().map(|own| &own.name).duplicates_by(|name| &name.value).next() {
        Some(name) => {
            Err(name.error(format!("there is already a function called `{}`", name.value)))
        }
        None => Ok(functions.into_iter().map(Arc::new).collect()),
    }
}

pub fn repeat(section: &Field) -> Result<WrittenLoop> {
    written_loop(&section.table()?.only(keys::REPEAT)?)
}

fn function(field: &Field) -> Result<Function> {
    let (name, parameters) = heading(&field.key)?;
    let (body, gives) = if field.is_table() {
        let fields = field.table()?.only(keys::FUNCTION)?;
        (Body::Loop(written_loop(&fields)?), fields.get("gives", Field::expression)?)
    } else {
        let mut lines: Vec<Text> = field.items().iter().map(Field::expression).try_collect()?;
        if lines.is_empty() {
            return Err(field.must_be("an expression, or a list with some lines in it"));
        }
        let gives = lines.pop_if(|last| assignment(last).is_none());
        (Body::Lines(lines.iter().map(required_assignment).try_collect()?), gives)
    };
    Ok(Function { name, parameters, body, gives })
}

/// The name and the parameters in `level(c, upper)`.
fn heading(key: &Text) -> Result<(Text, Vec<Text>)> {
    let brackets = key.find('(').zip(key.trim_end().strip_suffix(')').map(str::len));
    let Some((open, close)) = brackets else {
        let name = key.split('(').next().unwrap_or_default().trim();
        return Err(key
            .error("a function's name is followed by its arguments in brackets")
            .help(format!("write it in quotes, as in \"{name}(a, b)\" or \"{name}()\"")));
    };
    let name = plain_name(trimmed(key, 0..open), "a function's")?;
    let mut parameters: Vec<Text> = Vec::new();
    let mut start = open + 1;
    for written in key[start..close].split(',').filter(|_| !key[open + 1..close].trim().is_empty())
    {
        let own = plain_name(trimmed(key, start..start + written.len()), "an argument's")?;
        if parameters.iter().any(|other| other.value == own.value) {
            return Err(own.error(format!("there is already an argument called `{}`", own.value)));
        }
        parameters.push(own);
        start += written.len() + 1;
    }
    Ok((name, parameters))
}

fn trimmed(text: &Text, span: Range<usize>) -> Text {
    let start = span.end - text[span.clone()].trim_start().len();
    text.part(start..start + text[span].trim().len())
}

/// The two sides of `name = expression`. A comparison such as `a == b` or `a <= b` has none.
fn assignment(line: &Text) -> Option<(Text, Text)> {
    let equals = line.find('=').filter(|at| !line[at + 1..].starts_with('='))?;
    let name = trimmed(line, 0..equals);
    is_identifier(&name).then(|| (name, trimmed(line, equals + 1..line.len())))
}

fn required_assignment(line: &Text) -> Result<(Text, Text)> {
    assignment(line).ok_or_else(|| {
        line.error("this line gives no name a value")
            .help("write it like \"total = total + roll\"")
            .help("to change one entry of a list, make it anew: `[if(i == 2, 0, xs[i]) for i in 1..3]`")
    })
}

/// A table of names, or a list of lines, in which a name may come twice.
fn assignments(field: &Field) -> Result<Assignments> {
    if field.is_table() {
        return field.assignments();
    }
    field.items().iter().map(|line| required_assignment(&line.expression()?)).collect()
}

fn written_loop(fields: &Fields) -> Result<WrittenLoop> {
    let cap = fields.get("cap", |field| match parse_count("cap", &field.number_text()?) {
        Ok(cap) if cap <= MOST_STEPS.into() => Ok(cap as u32),
        _ => {
            let most = count(MOST_STEPS.into());
            Err(field.must_be(&format!("a whole number from 1 to the limit of {most}")))
        }
    })?;
    Ok(WrittenLoop {
        start: fields.get("start", assignments)?.unwrap_or_default(),
        step: fields.get("step", assignments)?.unwrap_or_default(),
        until: fields.required("until", Field::text)?,
        cap,
    })
}

/// Every expression in a loop.
pub fn texts_of_loop(written: &WrittenLoop) -> impl Iterator<Item = &Text> {
    written.start.iter().chain(&written.step).map(|(_, text)| text).chain([&written.until])
}

/// Every expression in a function.
pub fn texts_of(function: &Function) -> Vec<&Text> {
    let body: Vec<&Text> = match &function.body {
        Body::Lines(lines) => lines.iter().map(|(_, text)| text).collect(),
        Body::Loop(written) => texts_of_loop(written).collect(),
    };
    body.into_iter().chain(&function.gives).collect()
}

/// A loop as a report states it, with the cap that it had if it gives none.
pub fn loop_as_stated(written: &WrittenLoop, usual_cap: u32) -> Vec<(String, String)> {
    let WrittenLoop { start, step, until, cap } = written;
    let cap = cap.unwrap_or(usual_cap);
    let end = [("until".to_owned(), until.value.clone()), ("cap".to_owned(), cap.to_string())];
    [lines_as_stated("start.", start), lines_as_stated("step.", step), end.into()].concat()
}

/// A function as a report states it: each line under the function's heading.
pub fn as_stated(function: &Function, usual_cap: u32) -> Vec<(String, String)> {
    let parameters = function.parameters.iter().map(|own| &own.value).join(", ");
    let heading = format!("{}({parameters})", function.name.value);
    let lines = match &function.body {
        Body::Lines(lines) => lines_as_stated("", lines),
        Body::Loop(written) => loop_as_stated(written, usual_cap),
    };
    let lines = lines.into_iter().map(|(name, text)| (format!("{heading}: {name}"), text));
    lines.chain(function.gives.iter().map(|text| (heading.clone(), text.value.clone()))).collect()
}

/// The lines go into a map, so a name that is assigned again is numbered.
fn lines_as_stated(prefix: &str, lines: &Assignments) -> Vec<(String, String)> {
    let mut seen = std::collections::HashMap::new();
    let stated = |(name, text): &(Text, Text)| {
        let times = seen.entry(name.value.clone()).and_modify(|times| *times += 1).or_insert(1);
        let again = if *times > 1 { format!(" ({times})") } else { String::new() };
        (format!("{prefix}{}{again}", name.value), text.value.clone())
    };
    lines.iter().map(stated).collect()
}
