//! The source keeps to its layers.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those before it.
const LAYERS: [&str; 18] = [
    "base", "files", "random", "expr", "scenario", "model", "xml", "games", "sampler", "tables",
    "stats", "findings", "study", "render", "engine", "fuzz", "web", "cli",
];

/// What a layer may not import, although it comes earlier.
const KEPT_FROM: [(&str, &[&str]); 7] = [
    ("sampler", &["games", "xml"]),
    ("tables", &["games", "xml"]),
    ("stats", &["games", "xml", "scenario"]),
    ("findings", &["games", "xml"]),
    ("render", &["games", "xml", "study"]),
    ("web", &["sampler", "tables", "stats", "study"]),
    ("cli", &["sampler", "tables", "stats", "study"]),
];

/// Each of these crates is known in one place.
const CRATES: [(&str, &str); 7] = [
    ("polars::", "tables/"),
    ("parquet::", "tables/export/"),
    ("rayon::", "base/threads.rs"),
    ("plotters::", "render/chart/paint.rs"),
    ("clap::", "cli/"),
    ("axum::", "web/server/"),
    ("tokio::", "web/server/"),
];

struct Source {
    /// Its path below `src`.
    name: String,
    layer: String,
    /// Its text up to any unit tests.
    text: String,
}

impl Source {
    fn code(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter(|line| !line.trim_start().starts_with("//"))
    }
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut pending: Vec<PathBuf> = vec![root.clone()];
    let mut sources = Vec::new();
    while let Some(path) = pending.pop() {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if path.is_dir() && !name.ends_with("node_modules") {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".rs") && !name.ends_with("tests.rs") {
            let text = fs::read_to_string(path).unwrap();
            let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            let layer = name.split(['/', '.']).next().unwrap().to_owned();
            sources.push(Source { name, layer, text });
        }
    }
    sources.retain(|source| !["lib.rs", "main.rs"].contains(&source.name.as_str()));
    assert!(sources.len() > LAYERS.len());
    sources
}

#[test]
fn imports_run_one_way() {
    for source in sources() {
        let Source { name, layer, .. } = &source;
        let own = LAYERS.iter().position(|known| known == layer);
        let own = own.unwrap_or_else(|| panic!("{name} is in no layer"));
        assert!(name.contains('/') || name == "engine.rs", "{name} lies loose in src");
        let kept_from =
            KEPT_FROM.iter().filter(|(who, _)| who == layer).flat_map(|(_, from)| *from);

        for line in source.code() {
            for path in line.split("crate::").skip(1) {
                let imported = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                // What is no layer is one of the library's public items, which are for hosts.
                let place = LAYERS.iter().position(|known| *known == imported);
                let is_earlier =
                    place.map_or(layer == "cli" || layer == "web", |place| place <= own);
                let is_kept_from = kept_from.clone().any(|other| *other == imported);
                assert!(is_earlier && !is_kept_from, "{name} may not import this: {line}");
            }
            let depth = name.matches('/').count() - usize::from(name.ends_with("/mod.rs"));
            assert!(
                !line.contains(&"super::".repeat(depth + 1)),
                "{name} leaves its layer: {line}"
            );
        }
    }
}

#[test]
fn each_large_crate_is_known_in_one_place() {
    for source in sources() {
        for (path, place) in CRATES.into_iter().filter(|(_, place)| !source.name.starts_with(place))
        {
            let line = source.code().find(|line| line.contains(path));
            assert_eq!(line, None, "{} uses what belongs in {place}", source.name);
        }
    }
}

#[test]
fn the_general_layers_name_no_game() {
    let is_general = |source: &Source| ["scenario", "sampler", "stats"].contains(&&*source.layer);
    for source in sources().into_iter().filter(is_general) {
        let text = source.text.to_lowercase();
        for word in text.split(|c: char| !c.is_alphanumeric()) {
            let words = ["civ4", "rimworld", "kmod", "goody", "hut", "huts", "pawn", "pawns"];
            assert!(!words.contains(&word), "{} speaks of {word}", source.name);
        }
    }
}
