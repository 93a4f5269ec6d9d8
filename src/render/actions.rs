//! The buttons that the workbench has beside a result. Its page acts on their `data-` attributes.

use askama::Template;

use super::document::Chart;
use super::lead::Leads;
use super::markup::{Language, joined};

const MARKUPS: [(Language, &str); 3] =
    [(Language::Wiki, "Wikitext"), (Language::Bbcode, "BBCode"), (Language::Markdown, "Markdown")];

/// A row of buttons, after the words that they all go on from.
#[derive(Template)]
#[template(path = "actions.html")]
pub struct Actions {
    lead: &'static str,
    buttons: Vec<Button>,
}

struct Button {
    label: String,
    /// `copy` has the text itself, and `file` the name of one of the report's files.
    kind: &'static str,
    value: String,
}

#[derive(Template)]
#[template(path = "stories.html")]
pub struct Stories<'a> {
    pub groups: &'a [Leads],
}

impl Actions {
    /// `blocks` gives the text in one markup.
    pub fn copying(lead: &'static str, blocks: impl Fn(Language) -> Vec<String>) -> Self {
        let button = |(language, label)| Button::copy(label, joined(blocks(language)));
        Self { lead, buttons: MARKUPS.map(button).into() }
    }

    pub fn copying_text(label: &str, text: &str) -> Self {
        Self { lead: "", buttons: vec![Button::copy(label, text.to_owned())] }
    }

    /// `sheets` are the names of CSV files, with the plainest first.
    pub fn saving(chart: Option<&Chart>, sheets: &[String], link: Option<&str>) -> Self {
        let mut buttons = Vec::new();
        if let Some(chart) = chart {
            buttons.push(Button::file("PNG", format!("{}.png", chart.name)));
            buttons.push(Button::file("SVG", format!("{}.svg", chart.name)));
        }
        let labels = ["CSV", "CSV, side by side"];
        buttons.extend(
            labels.iter().zip(sheets).map(|(label, name)| Button::file(label, name.clone())),
        );
        if let Some(chart) = chart {
            buttons.push(Button::copy("Copy its wiki line", wiki_line(chart, link)));
        }
        Self { lead: "Download", buttons }
    }
}

/// The wikitext that shows a chart once its PNG file is uploaded.
pub fn wiki_line(chart: &Chart, link: Option<&str>) -> String {
    let wiki = Language::Wiki;
    joined([wiki.chart(chart, &format!("{}.png", chart.name)), wiki.rerun_link(link)])
}

impl Button {
    fn copy(label: &str, text: String) -> Self {
        Self { label: label.to_owned(), kind: "copy", value: text }
    }

    fn file(label: &str, name: String) -> Self {
        Self { label: label.to_owned(), kind: "file", value: name }
    }
}

impl Stories<'_> {
    fn json(&self, value: impl serde::Serialize) -> String {
        serde_json::to_string(&value).expect("every map has names for keys")
    }

    fn only(&self) -> Option<(String, String)> {
        let [Leads { run, samples, .. }] = self.groups else { return None };
        let [(_, sample)] = samples.as_slice() else { return None };
        Some((self.json(run), self.json(sample)))
    }
}
