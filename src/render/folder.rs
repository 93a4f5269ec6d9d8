//! A report's files.

use super::chart::Picture;
use super::sheet::Sheet;
use super::{Json, Publication, Scenarios, html, json_text, sheet};
use crate::base::threads::Threads;
use crate::findings::CheckedTable;
use crate::findings::names::{PIVOT, is_safe_file_stem};

const MANIFEST: &str = "report.json";

/// One file of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportFile {
    /// Its path within the report, with `/` between folders. It is safe on every system.
    pub name: String,
    /// Its contents. Text is UTF-8.
    pub bytes: Vec<u8>,
}

impl ReportFile {
    pub(crate) fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

/// Whether every file would stay inside its folder, on any system. A study's own always do.
pub fn has_safe_names(publication: Publication) -> bool {
    let mut stems = publication.document().file_stems();
    stems.extend(checked_tables(publication).iter().map(|table| table.file.clone()));
    stems.iter().all(|stem| is_safe_file_stem(stem.strip_suffix(PIVOT).unwrap_or(stem)))
}

fn checked_tables(publication: Publication<'_>) -> &[CheckedTable] {
    publication.findings.measured().map_or(&[], |measured| &measured.checked_tables)
}

/// One chart or CSV file of a [`folder`].
pub fn file(publication: Publication, name: &str) -> Option<ReportFile> {
    let document = publication.document();
    let (stem, extension) = name.rsplit_once('.')?;
    let scene = || Some(document.scenes(|own| own == stem).pop()?.1);
    let bytes = match extension {
        "png" => scene()?.paint().png,
        "svg" => scene()?.svg().into(),
        _ => {
            let sheets = document.exhibits().flat_map(|exhibit| exhibit.sheets());
            let mut sheets = sheets.chain(sheet::of_answers(publication.findings));
            (sheets.find(|sheet| sheet.file_name() == name)?.write)()
        }
    };
    Some(ReportFile::new(name, bytes))
}

/// The page, the charts, the CSV files and the JSON. That comes last, and lists them all.
pub fn folder(publication: Publication, threads: &Threads) -> Vec<ReportFile> {
    let document = publication.document();
    let pictures: Vec<(String, Picture)> =
        threads.map(&document.scenes(|_| true), |(name, scene)| (name.clone(), scene.paint()));

    let answers = sheet::of_answers(publication.findings);
    let data: Vec<String> =
        answers.iter().map(Sheet::file_name).chain([MANIFEST.to_owned()]).collect();
    let mut files = vec![ReportFile::new("index.html", html::report(&document, &pictures, &data))];
    for (name, Picture { png, svg }) in pictures {
        files.push(ReportFile::new(format!("{name}.png"), png));
        files.push(ReportFile::new(format!("{name}.svg"), svg));
    }
    let sheets = document.exhibits().flat_map(|exhibit| exhibit.sheets());
    for sheet in sheets.chain(answers) {
        files.push(ReportFile::new(sheet.file_name(), (sheet.write)()));
    }
    for table in checked_tables(publication) {
        files.push(ReportFile::new(table.file_name(), table.bytes()));
    }

    let mut written: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
    written.push(MANIFEST.to_owned());
    let scenarios = vec![Publication { written: &written, ..publication }];
    files.push(ReportFile::new(MANIFEST, json_text(&Json::new(Scenarios::new(scenarios)))));
    files
}
