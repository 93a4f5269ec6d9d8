//! The page's own files, which are inside the program.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

/// A report's own styles, kept to where the page shows one.
const REPORT_STYLES: &str =
    concat!(".report {\n", include_str!("../../render/templates/page.css"), "}\n");

const TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

pub async fn serve(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let bytes = match name {
        "styles/report.css" => Some(REPORT_STYLES.as_bytes()),
        _ => PAGE.get_file(name).map(|file| file.contents()),
    };
    match TYPES.iter().find(|(ending, _)| name.ends_with(ending)).zip(bytes) {
        Some(((_, kind), bytes)) => ([(CONTENT_TYPE, *kind)], bytes).into_response(),
        None => (StatusCode::NOT_FOUND, "The workbench has no such page.").into_response(),
    }
}
