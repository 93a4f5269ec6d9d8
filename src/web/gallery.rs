//! What the first screen offers: the games, their models, and the finished scenarios.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::labels::in_words;
use crate::findings::{Named, Reference};
use crate::games::{GAMES, MODELS};
use crate::scenario::CUSTOM_MODEL;
use crate::task::{New, Task};
use crate::{Engine, TextOptions};

pub fn of(engine: &Engine) -> Result<Value> {
    let games = GAMES.map(|game| {
        json!({
            "id": game.id,
            "name": game.steam.name,
            "usual_model": game.usual_model.name,
            "mods_need_install": game.mods_need_install,
            "has_patches": game.has_patches,
        })
    });
    let model = |Named { name, about }: &Named| {
        let (game, own_name) = name.split_once('.').unwrap_or_default();
        let in_rust = MODELS.iter().find(|own| own.name == name);
        let subject = in_rust.map_or_else(|| in_words(own_name), |own| own.label.to_owned());
        let title = match GAMES.iter().find(|own| own.id == game) {
            Some(game) => format!("{subject} in {}", game.steam.name),
            None => subject.clone(),
        };
        let text = match name.as_str() {
            CUSTOM_MODEL => own_starter(engine)?,
            _ => format!("title = {}\nmodel = {}\n", json!(title), json!(name)),
        };
        Ok(json!({
            "name": name,
            "model": name,
            "title": title,
            "text": text,
            "subject": subject,
            "about": about,
        }))
    };
    let listed = engine.run(&Task::New(New::default()))?;
    let models: Vec<Value> = match listed.reference() {
        Some(Reference::Starters { starters, .. }) => {
            starters.iter().map(model).collect::<Result<_>>()?
        }
        _ => Vec::new(),
    };
    let examples = engine.examples()?.into_iter().map(|example| {
        json!({
            "name": example.name,
            "model": example.scenario.model.value,
            "title": example.scenario.title,
            "text": example.text,
            "document": example.scenario.filing.document,
            "is_of_ledger": example.is_of_ledger,
        })
    });
    Ok(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "games": games,
        "models": models,
        "examples": examples.collect_vec(),
    }))
}

/// A model of one's own starts from an example. Its first line names a schema that no page saves.
fn own_starter(engine: &Engine) -> Result<String> {
    let starter = engine.run(&Task::New(New { name: Some(CUSTOM_MODEL.to_owned()) }))?;
    Ok(starter.to_text(TextOptions::default()).split_inclusive('\n').skip(1).collect())
}
