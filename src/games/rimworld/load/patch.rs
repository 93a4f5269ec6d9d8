//! Running patch operations. Nothing is ever rolled back.

use std::collections::HashMap;

use super::classes::Classes;
use super::gaps::Gaps;
use super::log::Log;
use super::miss::{Miss, defs_in, on_one_line};
use super::operation::{Class, Edit, choice, class_of, entries, nearest_class};
use super::pack::Active;
use crate::base::error::Result;
use crate::base::source::Place;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::{Document, Element, Id, xpath};

pub struct Patcher<'a> {
    pub document: Document<'a>,
    pub active: Active<'a>,
    pub classes: Classes,
    pub gaps: &'a Gaps,
    /// An empty `<modExtensions>`, to copy.
    pub extensions: &'a Element,
    /// For each def, the last operation that changed it.
    pub last_patch: HashMap<Id, &'a Place>,
}

/// Success, or which operation failed and why.
type Outcome<'a> = std::result::Result<(), Failure<'a>>;

struct Failure<'a> {
    operation: &'a Element,
    cause: Cause,
    /// The steps of sequences that did not run because of it.
    skipped: usize,
    /// Whether a step before it has changed something.
    is_midway: bool,
}

enum Cause {
    NoMatch,
    UnknownClass,
    /// A reason and its fix.
    Other(String, &'static str),
    /// The same, where the game throws. No `success` catches that.
    Throws(String, &'static str),
}

impl<'a> Patcher<'a> {
    /// Runs a top-level operation.
    pub fn apply(&mut self, operation: &'a Element, log: &mut Log) -> Result<()> {
        if let Err(failure) = self.run(operation, log)? {
            self.report(&failure, log, |message| {
                Problem::error(ProblemKind::FailedPatch, Cost::Patch, message)
            });
        }
        Ok(())
    }

    fn run(&mut self, operation: &'a Element, log: &mut Log) -> Result<Outcome<'a>> {
        let outcome = match class_of(operation, self.classes).0 {
            Class::Unknown => fails(operation, Cause::UnknownClass),
            Class::OfMod => {
                let message = format!(
                    "{} belongs to a mod's code, and was not applied. Unverified: that it succeeds, \
                     so that any steps after it run.",
                    operation.attribute("Class").unwrap_or_default()
                );
                log.add(Problem::note(message), &operation.place);
                return Ok(Ok(()));
            }
            Class::Sequence => self.sequence(operation, log)?,
            Class::FindMod => {
                let is_active =
                    |name: &Element| self.active.0.iter().any(|own| own.name == name.text);
                self.branch(operation, entries(operation, "mods").any(is_active), log)?
            }
            Class::Conditional => self.pathed(operation, None, log)?,
            Class::Edit(edit) => self.pathed(operation, Some(edit), log)?,
        };
        Ok(self.with_success(operation, outcome, log))
    }

    fn sequence(&mut self, operation: &'a Element, log: &mut Log) -> Result<Outcome<'a>> {
        let (active, classes) = (self.active, self.classes);
        let steps: Vec<_> =
            entries(operation, "operations").filter(|own| active.allows_entry(own)).collect();
        let is_test = |step: &&Element| class_of(step, classes).0 == Class::Edit(Edit::Test);
        for (index, step) in steps.iter().enumerate() {
            if let Err(mut failure) = self.run(step, log)? {
                failure.skipped += steps.len() - index - 1;
                failure.is_midway |= !is_test(step) && !steps[..index].iter().all(is_test);
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    }

    /// An operation with an XPath. Without an edit, it is a conditional.
    fn pathed(
        &mut self,
        operation: &'a Element,
        edit: Option<Edit>,
        log: &mut Log,
    ) -> Result<Outcome<'a>> {
        let items = match xpath::select(&self.document, xpath_of(operation)) {
            Ok(items) => items,
            Err(error) if error.is_limit() => return Err(error.at(&operation.place)),
            Err(error) => {
                let cause = format!("its xpath is not valid, as {}", error.message());
                return Ok(fails(operation, Cause::Throws(cause, "Mend the xpath.")));
            }
        };
        let lacks = |field| operation.field(field).is_none();
        Ok(match edit {
            None if lacks("match") && lacks("nomatch") => fails(
                operation,
                Cause::Other("it has neither match nor nomatch".into(), "Give it one."),
            ),
            None => self.branch(operation, !items.is_empty(), log)?,
            Some(_) if items.is_empty() => fails(operation, Cause::NoMatch),
            Some(Edit::Add | Edit::Insert | Edit::Replace | Edit::AddModExtension)
                if lacks("value") =>
            {
                fails(operation, Cause::Throws("it has no <value>".into(), "Give it one."))
            }
            Some(edit) => {
                let edited = self.edit_each(edit, operation, items);
                if edited.map_err(|error| error.at(&operation.place))? {
                    Ok(())
                } else {
                    let cause =
                        format!("it changed nothing at {}", on_one_line(xpath_of(operation)));
                    fails(
                        operation,
                        Cause::Other(cause, "Check the path, and any attribute that it names."),
                    )
                }
            }
        })
    }

    fn branch(
        &mut self,
        operation: &'a Element,
        is_match: bool,
        log: &mut Log,
    ) -> Result<Outcome<'a>> {
        let branch = operation.field(if is_match { "match" } else { "nomatch" });
        branch.map_or(Ok(Ok(())), |branch| self.run(branch, log))
    }

    /// `success` rewrites the result once the work is done.
    fn with_success(
        &self,
        operation: &'a Element,
        outcome: Outcome<'a>,
        log: &mut Log,
    ) -> Outcome<'a> {
        match (choice(operation, "success").unwrap_or("Normal"), outcome) {
            (_, outcome @ Err(Failure { cause: Cause::Throws(..), .. })) | ("Normal", outcome) => {
                outcome
            }
            ("Always" | "Invert", Err(failure)) => {
                // The game logs a class that it cannot find as it reads the patch.
                if matches!(failure.cause, Cause::UnknownClass) {
                    self.report(&failure, log, |message| {
                        Problem::error(ProblemKind::UnknownType, Cost::Patch, message)
                    });
                } else if failure.is_midway && failure.skipped > 0 {
                    self.report(&failure, log, |message| {
                        let message = format!("{message} <success> hides that from the log.");
                        Problem::warning(ProblemKind::DoubtfulPatch, message)
                    });
                }
                Ok(())
            }
            ("Always", Ok(())) => Ok(()),
            (word, _) => fails(
                operation,
                Cause::Other(format!("its <success> is {word}"), "Remove that field."),
            ),
        }
    }

    fn report(&self, failure: &Failure, log: &mut Log, problem: impl FnOnce(String) -> Problem) {
        let Failure { operation, cause, skipped, .. } = failure;
        let class = operation.attribute("Class");
        let xpath = xpath_of(operation);
        let mut absent_type = None;
        let (cause, fix) = match (cause, class) {
            (Cause::NoMatch, _) => {
                let miss = Miss::of(&self.document, xpath);
                absent_type = miss.absent_type;
                (format!("it found nothing to work on at {}", on_one_line(xpath)), miss.fix)
            }
            (Cause::UnknownClass, None) => (
                "it has no Class".to_owned(),
                "Give it one, such as PatchOperationReplace.".to_owned(),
            ),
            (Cause::UnknownClass, Some(class)) => (
                "neither the game nor a mod that is loaded has that class".to_owned(),
                nearest_class(class)
                    .map_or_else(|| self.classes.fix_for(class), |own| format!("Write {own}.")),
            ),
            (Cause::Other(cause, fix) | Cause::Throws(cause, fix), _) => {
                (cause.clone(), (*fix).to_owned())
            }
        };
        let rest = match skipped {
            0 => String::new(),
            1 => " The step after it does not run.".to_owned(),
            _ => format!(" The {skipped} steps after it do not run."),
        };
        let message = format!("{} failed: {cause}.{rest}", class.unwrap_or("An operation"));
        let mut problem = defs_in(xpath).fold(problem(message).fix(fix), Problem::about);
        if let Some(table) = absent_type {
            problem = self.gaps.judge(problem, Some(&table), &operation.place, log);
        }
        log.add(problem, &operation.place);
    }
}

fn fails(operation: &Element, cause: Cause) -> Outcome<'_> {
    Err(Failure { operation, cause, skipped: 0, is_midway: false })
}

fn xpath_of(operation: &Element) -> &str {
    operation.field_text("xpath").unwrap_or_default()
}
