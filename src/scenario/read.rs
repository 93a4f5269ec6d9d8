//! Reading a scenario file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fields::{Field, Fields, parse_document};
use super::{
    CUSTOM_MODEL, Filing, Scenario, Script, Setup, Style, Variant, View, WantedTable, data,
    description, is_model_file, keys, parse_group, questions,
};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::loose;
use crate::base::number::{count, parse_with_percent, without_commas};
use crate::base::source::{Located, Source, Text};
use crate::files::folder::in_any_case;
use crate::files::{Disk, Files, read_text};

pub const MOST_MEGABYTES: u64 = 4;
const MOST_ITEMS: usize = 10_000;
pub const MOST_SAMPLES: u64 = 1_000_000_000_000;
const MOST_BINS: u64 = 1_000;

impl Scenario {
    /// Reads a scenario file. Relative paths in it start at its folder.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    /// Reads a scenario from the text of a file.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::parse(&Disk, &Source::new("scenario", text), None)
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let path = &*in_any_case(files, path);
        if files.is_folder(path) {
            return Err(Error::new(format!("{} is a folder, not a scenario file", path.display())));
        }
        // Windows hides extensions.
        let in_full = path.with_added_extension("toml");
        let path = if !files.exists(path) && files.is_file(&in_full) { &in_full } else { path };
        Self::parse(files, &read_text(files, path, MOST_MEGABYTES)?, Some(path))
    }

    /// `files` have its data tables. A model that is another scenario is left to
    /// [`with_model`](Self::with_model).
    pub(crate) fn parse(
        files: &dyn Files,
        source: &Arc<Source>,
        path: Option<&Path>,
    ) -> Result<Self> {
        let document = parse_document(source)?;
        let fields = Fields::new(document.get_ref(), source, None).only(keys::SCENARIO).map_err(
            |error| {
                error.help("a model's own keys, such as `difficulty` or `kind`, go under [request]")
            },
        )?;
        let model = fields.get("model", Field::text)?.ok_or_else(|| {
            Error::new(format!("{} names no `model`", source.name))
                .help("add the line `model = \"NAME\"` above the first [section]")
                .help("`oddsmith models` lists the names")
        })?;
        fields.get("model", folder_name)?;
        let is_custom = loose(&model) == CUSTOM_MODEL;
        for section in
            fields.all.iter().filter(|field| ["request", "set"].contains(&field.key.as_str()))
        {
            check_placement(section, is_custom || is_model_file(&model))?;
        }
        let defaults = Self::of_model(model);
        let stem = path.and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into_owned());

        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let locate = |name: &str| in_any_case(files, &folder.join(name));
        let base_name = fields.string("base_name")?.unwrap_or(defaults.base_name);
        let variants = fields
            .get("variant", |field| within_limit(field, variants(field, &base_name, &locate)))?;

        let columns = fields.get("columns", |field| within_limit(field, field.assignments()))?;
        let (questions, table_claims) = questions::read(&fields, files, &locate)?;
        let charts = fields.get("chart", |field| {
            within_limit(field, field.tables(|chart| view(chart.only(keys::CHART)?)))
        })?;
        let (tables, mut wanted_tables) = fields.get("table", tables)?.unwrap_or_default();
        // A scenario that makes one table and no more has that table's title.
        if let ([only], [], None) = (wanted_tables.as_mut_slice(), tables.as_slice(), &charts)
            && only.title.is_none()
        {
            only.title = fields.string("title")?;
        }
        let mut scenario = Self {
            path: path.map(Path::to_path_buf),
            title: fields.string("title")?.or(stem).unwrap_or(defaults.title),
            filing: Filing {
                document: fields.string("document")?,
                doubt: fields.string("doubt")?,
                unchecked: fields
                    .get("unchecked", |field| {
                        within_limit(field, field.tables(questions::unchecked))
                    })?
                    .unwrap_or_default(),
            },
            samples: fields
                .get("samples", |field| parse_count("samples", &field.number_text()?))?,
            tries: fields.get("tries", |field| parse_count("tries", &field.number_text()?))?,
            seed: fields
                .get("seed", |field| parse_seed(&field.number_text()?))?
                .unwrap_or(defaults.seed),
            confidence: fields.get("confidence", confidence)?.unwrap_or(defaults.confidence),
            setup: setup(&fields, &locate)?,
            base_name,
            variants: variants.unwrap_or_default(),
            pinned: defaults.pinned,
            is_rough: false,
            sweep: fields.get("sweep", super::sweep::read)?.unwrap_or_default(),
            columns: columns.unwrap_or_default(),
            data: fields
                .get("data", |field| data::read(field, files, &locate))?
                .unwrap_or_default(),
            description: fields.get("describe", description::read)?.unwrap_or_default(),
            questions,
            table_claims,
            charts: charts.unwrap_or_default(),
            tables,
            wanted_tables,
            model: defaults.model,
        };
        if is_custom {
            scenario.setup.script = Some(Arc::new(Script::read(&fields, &scenario)?));
        } else if let Some(key) = fields.get("repeat", |field| Ok(field.key.clone()))? {
            return Err(key.error("[repeat] goes with `model = \"custom\"` only"));
        }
        Ok(scenario)
    }
}

/// In TOML, a key that follows a heading belongs to it, wherever the writer meant it to go.
fn check_placement(section: &Field, is_custom: bool) -> Result<()> {
    // A custom model may well have a parameter of one of these names.
    let is_free =
        |key: &str| is_custom && ["tries", "functions", "data", "describe"].contains(&key);
    let is_misplaced =
        |key: &str| keys::SCENARIO.iter().any(|(own, ..)| *own == key) && !is_free(key);
    match section.table()?.all.iter().find(|field| is_misplaced(&field.key)) {
        Some(Field { key, .. }) => Err(key
            .error(format!("`{}` does not belong under [{}]", key.value, section.key.value))
            .help("move it above the first [section]")),
        None => Ok(()),
    }
}

pub(super) fn within_limit<T>(field: &Field, items: Result<Vec<T>>) -> Result<Vec<T>> {
    let items = items?;
    if items.len() > MOST_ITEMS {
        let most = count(MOST_ITEMS as u64);
        let message = format!("`{}` has more entries than the limit of {most}", *field.key);
        return Err(field.key.error(message));
    }
    Ok(items)
}

pub(super) fn folder_name(field: &Field) -> Result<String> {
    let text = field.text()?;
    if text.contains(char::is_control) {
        let error =
            text.error("a backslash in this path was read as an escape, such as \\t for a tab");
        return Err(error.help(r"put the path in single quotes, as in 'C:\Games'"));
    }
    Ok(text.value)
}

fn variants(
    field: &Field,
    base_name: &str,
    locate: &dyn Fn(&str) -> PathBuf,
) -> Result<Vec<Variant>> {
    let variants = field.tables(|fields| {
        let fields = fields.only(keys::VARIANT)?;
        Ok(Variant {
            name: fields.required("name", Field::text)?,
            changes: setup(&fields, locate)?,
        })
    })?;
    let mut taken = HashSet::from(["base", base_name]);
    if let Some(Variant { name, .. }) = variants.iter().find(|variant| !taken.insert(&variant.name))
    {
        return Err(name.error(format!("the name \"{}\" is taken", name.value)));
    }
    Ok(variants)
}

/// `locate` finds a folder that the scenario names.
pub(super) fn setup(fields: &Fields, locate: &dyn Fn(&str) -> PathBuf) -> Result<Setup> {
    let path = |field: &Field| Ok(locate(&folder_name(field)?));
    // A rule set that is named after a year needs no quotes.
    let rules = fields.get("rules", |field| field.number_text().or(field.text()))?;
    Ok(Setup {
        rules,
        game: fields.get("game", path)?,
        mods: fields
            .get("mods", |field| field.items().iter().map(path).collect())?
            .unwrap_or_default(),
        request: fields.get("request", Field::settings)?.unwrap_or_default(),
        set: fields.get("set", Field::settings)?.unwrap_or_default(),
        group: fields.get("group", |field| parse_group(&field.number_text()?))?,
        exact: fields.get("exact", Field::flag)?,
        functions: fields
            .get("functions", |field| within_limit(field, super::functions::read(field)))?
            .unwrap_or_default(),
        ..Setup::default()
    })
}

/// The tables of a distribution or a measure, and those that have `rows`.
fn tables(field: &Field) -> Result<(Vec<View>, Vec<WantedTable>)> {
    let (mut views, mut wanted) = (Vec::new(), Vec::new());
    for fields in within_limit(field, field.tables(|fields| fields.only(keys::TABLE)))? {
        if ["rows", "columns", "decimals"].iter().any(|key| fields.has(key)) {
            wanted.push(WantedTable::read(&fields)?);
        } else {
            views.push(view(fields)?);
        }
    }
    Ok((views, wanted))
}

fn view(fields: Fields) -> Result<View> {
    let key = fields.either("of", "measure")?;
    Ok(View {
        of: fields.required(key, Field::text)?,
        is_measure: key == "measure",
        filter: fields.get("where", Field::text)?,
        by: fields.get("by", Field::text)?,
        title: fields.string("title")?,
        x_label: fields.string("x_label")?,
        file: fields.get("file", Field::text)?,
        bins: fields.get("bins", bins)?,
        range: fields.get("range", range)?,
        style: Style {
            log: fields.get("log", Field::flag)?.unwrap_or_default(),
            cumulative: fields.get("cumulative", Field::flag)?.unwrap_or_default(),
            layout: fields.get("layout", |field| field.variant("layout"))?,
        },
    })
}

fn bins(field: &Field) -> Result<Located<u64>> {
    let value = field.plain()?;
    let bins = value.as_u64().filter(|bins| (2..=MOST_BINS).contains(bins));
    bins.map(|bins| value.with(bins))
        .ok_or_else(|| field.must_be(&format!("a whole number from 2 to {}", count(MOST_BINS))))
}

pub(super) fn range(field: &Field) -> Result<Located<Bounds>> {
    let value = field.plain()?;
    match serde_json::from_value::<[f64; 2]>(value.value.clone()) {
        Ok([low, high]) if -1e15 < low && low < high && high < 1e15 => {
            Ok(value.with(Bounds::new(low, high)))
        }
        _ => Err(field.must_be("a low and a higher number, such as [0, 100]")),
    }
}

fn confidence(field: &Field) -> Result<f64> {
    let text = field.number_text()?;
    let level = parse_with_percent(text.trim());
    let level = level.filter(|level| (0.5..=0.999_999_999).contains(level));
    level.ok_or_else(|| {
        field.must_be("from 0.5 to 0.999999999, as a share or as a percentage such as \"95%\"")
    })
}

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1e6` or `1M`.
pub fn parse_count(what: &str, text: &Text) -> Result<u64> {
    const SUFFIXES: [(char, &str); 5] =
        [('k', "e3"), ('m', "e6"), ('b', "e9"), ('g', "e9"), ('t', "e12")];
    let lower = text.trim().to_lowercase().replace(['_', ' '], "");
    if let Some(thousands) = lower.strip_suffix(".000").filter(|whole| whole.len() <= 3) {
        let error =
            text.error(format!("`{}` could mean {thousands} or {thousands} thousand", text.value));
        return Err(error.help(format!("write {thousands}000 or {thousands}k for thousands")));
    }
    let suffixed =
        SUFFIXES.iter().find_map(|(suffix, power)| Some((lower.strip_suffix(*suffix)?, *power)));
    let (digits, power) = suffixed.unwrap_or((&lower, ""));
    match without_commas(digits).and_then(|digits| (digits + power).parse::<f64>().ok()) {
        Some(count) if count > MOST_SAMPLES as f64 => {
            Err(text.error(format!("the {what} are over the limit of {MOST_SAMPLES:e}")))
        }
        Some(count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        _ => Err(text.error(format!(
            "`{what}` must be a whole number of 1 or more, such as 1000000, 1e6 or \"1M\""
        ))),
    }
}

pub fn parse_seed(text: &Text) -> Result<u64> {
    text.trim().parse().map_err(|_| text.error("the seed must be a whole number of 0 or more"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sample_counts_come_in_several_spellings() {
        let parse = |text| parse_count("samples", &Text::standalone("test", text)).ok();
        for text in ["2500000", "2_500_000", "2,500,000", "2.5e6", "2.5M", "2500k"] {
            assert_eq!(parse(text), Some(2_500_000), "{text}");
        }
        for text in ["0", "-5", "1.5", "10.000", "2,5M", "2e12", "nan", "many", ""] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
