//! Writing a report's folder, so that a failure leaves the earlier report whole.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::chart::{self, Picture};
use super::{Distribution, Entry, Finding, Findings, Report, html, words};
use crate::error::{Error, Result};
use crate::tables::{Field, csv};

const MANIFEST: &str = "report.json";
/// Each chart costs some time and memory, and nobody looks at more.
const MOST_CHARTS: usize = 200;

/// A report's files, in memory.
pub struct Folder {
    files: Vec<(String, Vec<u8>)>,
}

impl Folder {
    /// Draws the charts, and lists every file in `findings`.
    pub fn new(findings: &mut Findings) -> Self {
        let charts = findings.distributions.iter().filter(|shown| shown.chart.is_some());
        if charts.clone().count().max(findings.claims().count()) > MOST_CHARTS {
            findings.warnings.push(format!(
                "Only the first {MOST_CHARTS} charts and the first {MOST_CHARTS} claims were drawn."
            ));
        }
        let distributions = charts
            .take(MOST_CHARTS)
            .map(|shown| (shown.file.clone(), chart::of_distribution(findings, shown)));
        let claims = findings.claims().take(MOST_CHARTS).map(|(finding, claim)| {
            (claim.file.clone(), chart::of_claim(findings, finding, claim))
        });
        let scenes: Vec<_> = distributions.chain(claims).collect();
        let pictures: Vec<(String, Picture)> =
            scenes.into_par_iter().map(|(name, scene)| (name, scene.paint())).collect();

        let mut files =
            vec![("index.html".to_owned(), html::page(findings, &pictures).into_bytes())];
        for (name, Picture { png, svg }) in pictures {
            files.extend([(format!("{name}.png"), png), (format!("{name}.svg"), svg.into_bytes())]);
        }
        files.extend(
            findings
                .distributions
                .iter()
                .map(|shown| (format!("{}.csv", shown.file), distribution_csv(shown))),
        );
        files.extend(
            (!findings.results.is_empty())
                .then(|| ("results.csv".to_owned(), results_csv(&findings.results))),
        );
        findings.files =
            files.iter().map(|(name, _)| name.clone()).chain([MANIFEST.to_owned()]).collect();
        files.push((
            MANIFEST.to_owned(),
            Report::new(vec![findings.clone()]).to_json().into_bytes(),
        ));
        Self { files }
    }

    /// Writes every file beside its place, and only then moves them in. Files of the earlier
    /// report that this one lacks are removed. No other file is touched.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let earlier = earlier_files(folder);
        let is_foreign = |name: &&String| {
            let path = folder.join(name);
            path.is_dir()
                || (path.exists() && !earlier.iter().any(|ours| ours.eq_ignore_ascii_case(name)))
        };
        if let Some(name) = self.files.iter().map(|(name, _)| name).find(is_foreign) {
            return Err(Error::new(format!(
                "{} is in the way, and is not part of an earlier report",
                folder.join(name).display()
            ))
            .help("move it, or choose another folder with --out"));
        }

        let unwritten = |cause: std::io::Error| Error::file("write to", folder, &cause);
        fs::create_dir_all(folder).map_err(unwritten)?;
        let staging =
            tempfile::Builder::new().prefix(".writing-").tempdir_in(folder).map_err(unwritten)?;
        for (name, bytes) in &self.files {
            fs::write(staging.path().join(name), bytes).map_err(unwritten)?;
            // On Windows a file that is open in a spreadsheet cannot be replaced. Find that out first.
            let target = folder.join(name);
            if target.exists() {
                fs::OpenOptions::new().append(true).open(&target).map_err(|cause| {
                    Error::file("replace", &target, &cause)
                        .help("close it if it is open in another program")
                })?;
            }
        }
        for stale in earlier.iter().filter(|old| self.files.iter().all(|(name, _)| name != *old)) {
            // One that is gone already, or locked, does the new report no harm.
            let _ = fs::remove_file(folder.join(stale));
        }
        self.files.iter().try_for_each(|(name, _)| {
            fs::rename(staging.path().join(name), folder.join(name)).map_err(unwritten)
        })
    }
}

/// The plain file names that the folder's `report.json` lists.
fn earlier_files(folder: &Path) -> Vec<String> {
    let manifest: Value = fs::read(folder.join(MANIFEST))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let names = manifest["scenarios"][0]["files"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    names
        .filter(|name| {
            name.rsplit_once('.').is_some_and(|(stem, _)| super::is_safe_file_stem(stem))
        })
        .filter(|name| !name.contains(['/', '\\']))
        .map(str::to_owned)
        .collect()
}

/// Writes a file under another name, and gives it its own once it is complete.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let unwritten = |cause: std::io::Error| Error::file("write", path, &cause);
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .map_or_else(|| PathBuf::from("."), Path::to_path_buf);
    fs::create_dir_all(&folder).map_err(unwritten)?;
    let staging =
        tempfile::Builder::new().prefix(".writing-").tempdir_in(&folder).map_err(unwritten)?;
    let draft = staging.path().join("draft");
    let mut out = BufWriter::new(fs::File::create(&draft).map_err(unwritten)?);
    write(&mut out)?;
    out.flush().map_err(unwritten)?;
    drop(out);
    fs::rename(draft, path).map_err(unwritten)
}

fn distribution_csv(shown: &Distribution) -> Vec<u8> {
    let rows =
        || shown.groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)));
    let numbers = |of: &dyn Fn(&Entry) -> Option<f64>| {
        Field::Number(rows().map(|(_, row)| of(row)).collect())
    };
    let mut columns = Vec::new();
    if shown.is_grouped() {
        columns.push(("group", Field::Text(rows().map(|(group, _)| group.name.clone()).collect())));
    }
    columns.push(match shown.ty.is_number() {
        true => ("value", numbers(&|row| row.value.as_f64())),
        false => {
            ("value", Field::Text(rows().map(|(_, row)| Some(words::value(&row.value))).collect()))
        }
    });
    columns.extend(shown.bin_width.map(|_| ("to", numbers(&|row| row.to.as_ref()?.as_f64()))));
    columns.extend([
        ("count", numbers(&|row| Some(row.count as f64))),
        ("share", numbers(&|row| Some(row.share))),
        ("low", numbers(&|row| Some(row.interval.low))),
        ("high", numbers(&|row| Some(row.interval.high))),
    ]);
    columns.extend(shown.ty.is_number().then(|| ("cumulative", numbers(&|row| row.cumulative))));
    csv(columns)
}

fn results_csv(results: &[Finding]) -> Vec<u8> {
    let texts =
        |of: &dyn Fn(&Finding) -> Option<String>| Field::Text(results.iter().map(of).collect());
    let numbers = |of: &dyn Fn(&Finding) -> Option<f64>| {
        Field::Number(results.iter().map(|finding| of(finding).filter(|n| n.is_finite())).collect())
    };
    csv(vec![
        (
            "name",
            texts(&|finding| {
                finding.claim.as_ref().map(|claim| claim.says.clone()).or(finding.name.clone())
            }),
        ),
        ("variant", texts(&|finding| Some(finding.variant.clone()))),
        ("measure", texts(&|finding| Some(finding.measure.clone()))),
        ("estimate", numbers(&|finding| finding.estimate.value)),
        ("low", numbers(&|finding| Some(finding.estimate.interval.low))),
        ("high", numbers(&|finding| Some(finding.estimate.interval.high))),
        (
            "method",
            texts(&|finding| {
                serde_json::to_value(finding.estimate.method).ok().as_ref().map(words::value)
            }),
        ),
        ("samples", numbers(&|finding| Some(finding.drawn as f64))),
        ("matching", numbers(&|finding| Some(finding.estimate.samples as f64))),
        ("is", texts(&|finding| Some(finding.claim.as_ref()?.is.clone()))),
        ("verdict", texts(&|finding| Some(finding.claim.as_ref()?.verdict.word().to_owned()))),
    ])
}
