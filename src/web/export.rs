//! Findings as something to take away: one file, a markup, or the whole report as a ZIP archive.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::findings::names::{is_safe_file_stem, slug};
use crate::{Markup, Report, ReportFile};

/// 1 January 1980. An entry needs a real date, and a fixed one keeps an archive's bytes the same.
const FIRST_DAY_OF_ZIP: i64 = 315_532_800;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Export {
    /// A chart or a CSV file, by its name in the report.
    File(String),
    Markup(Markup),
    Archive,
}

/// The scenario of a `run` or a `check`, as the file that the page would save it in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    /// Without an extension.
    name: String,
    text: String,
}

impl Saved {
    pub fn stem(&self) -> String {
        let is_plain = is_safe_file_stem(&self.name) && !self.name.starts_with('-');
        let stem = if is_plain { self.name.clone() } else { slug(&self.name) };
        if stem.is_empty() { "scenario".to_owned() } else { stem }
    }

    fn file_name(&self) -> String {
        format!("{}.toml", self.stem())
    }

    pub fn note_in(&self, report: &mut Report) {
        let name = self.file_name();
        let quote = if name.contains(' ') { "\"" } else { "" };
        report.note_commands(&format!("oddsmith run {quote}{name}{quote}"), "");
    }
}

pub fn make(
    findings: &str,
    saved: Option<&Saved>,
    link: Option<&str>,
    what: &Export,
) -> Result<Value> {
    let mut report = Report::from_json(findings)?;
    if let Some(saved) = saved {
        saved.note_in(&mut report);
    }
    if let Some(link) = link {
        report.note_link(link);
    }
    let file = match what {
        Export::Markup(markup) => return Ok(json!({ "text": report.to_markup(*markup) })),
        Export::File(name) => report
            .file(name)
            .ok_or_else(|| Error::new(format!("the report has no file called `{name}`")))?,
        Export::Archive => {
            let mut files = report.files();
            files.extend(saved.map(|own| ReportFile::new(own.file_name(), own.text.as_str())));
            ReportFile::new("report.zip", zipped(&files).expect("memory takes any bytes"))
        }
    };
    Ok(json!({ "file": encoded(&file) }))
}

pub fn encoded(file: &ReportFile) -> Value {
    json!({ "name": file.name, "base64": BASE64_STANDARD.encode(&file.bytes) })
}

fn zipped(files: &[ReportFile]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for file in files {
        let (mut entry, config) = archive
            .new_file(file.name.as_str())
            .last_modified(UtcDateTime::from_unix(FIRST_DAY_OF_ZIP))
            .compression_method(CompressionMethod::DEFLATE)
            .start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(&file.bytes)?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
