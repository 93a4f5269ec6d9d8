//! A scenario's text on its way into a link.

use std::fmt;

use toml_edit::{DocumentMut, Item, TableLike, Value};
use toml_parser::lexer::TokenKind;

use super::Side;
use crate::base::error::{Error, Result};
use crate::scenario::is_model_file;
use crate::task::Options;

/// What a scenario does with a path.
#[derive(Clone, Copy)]
pub enum Use {
    Game,
    Mod,
    Model,
    Table,
}

pub struct Text(DocumentMut);

impl Text {
    /// Comments change no figure. They would lengthen the link, and people keep old paths in them.
    pub fn without_comments(text: &str) -> Result<Self> {
        let mut kept = String::new();
        let mut is_comment_line = false;
        for token in toml_parser::Source::new(text).lex() {
            match token.kind() {
                TokenKind::Comment => {
                    kept.truncate(kept.trim_end_matches([' ', '\t']).len());
                    is_comment_line = kept.is_empty() || kept.ends_with('\n');
                }
                TokenKind::Newline if std::mem::take(&mut is_comment_line) => {}
                _ => kept += &text[token.span().start()..token.span().end()],
            }
        }
        let document = kept.trim_start().parse();
        document.map(Self).map_err(|_| Error::new("the scenario is no longer valid TOML"))
    }

    /// Replaces each path with what `rename` makes of it.
    pub fn rename_paths(
        &mut self,
        mut rename: impl FnMut(Option<Side>, Use, &str) -> Result<String>,
    ) -> Result<()> {
        let mut rename_in = |table: &mut dyn TableLike, key: &str, usage: Use| -> Result<()> {
            // Of the tables that have paths, only a variant has a name.
            let side =
                table.get("name").and_then(Item::as_str).map(|own| Side::Variant(own.to_owned()));
            for value in values(table.get_mut(key)) {
                let Some(path) = value.as_str().filter(|text| is_path(text, usage)) else {
                    continue;
                };
                let decor = value.decor().clone();
                *value = rename(side.clone(), usage, path)?.into();
                *value.decor_mut() = decor;
            }
            Ok(())
        };
        let root = self.0.as_table_mut();
        rename_in(root, "model", Use::Model)?;
        rename_in(root, "game", Use::Game)?;
        rename_in(root, "mods", Use::Mod)?;
        for variant in tables(root.get_mut("variant")) {
            rename_in(variant, "game", Use::Game)?;
            rename_in(variant, "mods", Use::Mod)?;
        }
        for claim in tables(root.get_mut("claim")) {
            rename_in(claim, "table", Use::Table)?;
        }
        for data in tables(root.get_mut("data")) {
            for table in data.iter_mut().filter_map(|(_, own)| own.as_table_like_mut()) {
                rename_in(table, "file", Use::Table)?;
            }
        }
        Ok(())
    }

    /// Moves into the text the options that mean the same there, where the reader's form shows them.
    pub fn take_over(&mut self, options: &mut Options) {
        let Options { samples, seed, tries, .. } = options;
        for (key, option) in [("samples", samples), ("seed", seed), ("tries", tries)] {
            if let Some(number) = option.and_then(|number| i64::try_from(number).ok()) {
                self.0[key] = toml_edit::value(number);
                *option = None;
            }
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A model may be given by its name, and a table by its lines.
fn is_path(text: &str, usage: Use) -> bool {
    match usage {
        Use::Model => is_model_file(text),
        _ => !text.contains('\n'),
    }
}

/// A value, or those of a list.
fn values(item: Option<&mut Item>) -> Vec<&mut Value> {
    match item.and_then(Item::as_value_mut) {
        Some(Value::Array(all)) => all.iter_mut().collect(),
        one => one.into_iter().collect(),
    }
}

/// A table, or those of a list, in whichever way they are written.
fn tables(item: Option<&mut Item>) -> Vec<&mut dyn TableLike> {
    match item {
        Some(Item::Table(one)) => vec![one],
        Some(Item::ArrayOfTables(all)) => all.iter_mut().map(|own| own as _).collect(),
        other => {
            let inline = values(other).into_iter().filter_map(Value::as_inline_table_mut);
            inline.map(|own| own as _).collect()
        }
    }
}
