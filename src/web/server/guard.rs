//! Who may ask. Any site that the user visits can send requests to a port of this computer, and any
//! other user of it can too.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use itertools::Itertools;

use crate::base::error::{Error, Result};

/// The page runs only its own scripts and styles, calls only this server, and stands in no frame.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    // The address holds the secret, and a claim's source is a link to another site.
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    pub port: u16,
    secret: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|cause| {
            Error::new(format!("cannot make a secret for the workbench: {cause}"))
        })?;
        Ok(Self { port, secret: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?key={}", self.port, self.secret)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let all = |name| request.headers().get_all(name).iter().map(HeaderValue::as_bytes);
        // A name that somebody else has pointed at this computer makes their page one origin with ours.
        let host = all(HOST).exactly_one().ok().filter(|host| self.is_own(host));
        let target = request.uri().authority().map(|own| own.as_str().as_bytes());
        let Some(host) = host.filter(|_| target.is_none_or(|own| self.is_own(own))) else {
            return Some(
                "This request names another host. Open the address that oddsmith printed.",
            );
        };
        if all(ORIGIN).any(|origin| origin.strip_prefix(b"http://") != Some(host)) {
            return Some("This request comes from another site.");
        }
        let is_for_page = [Method::GET, Method::HEAD].contains(request.method());
        let has_secret = all(AUTHORIZATION).exactly_one().is_ok_and(|own| self.is_secret(own));
        (!is_for_page && !has_secret).then_some(
            "This page lacks the key of the oddsmith that is running. Open the address that it printed.",
        )
    }

    fn is_own(&self, host: &[u8]) -> bool {
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host.eq_ignore_ascii_case(format!("{name}{port}").as_bytes()))
    }

    /// It looks at every byte, so that its time does not tell how many were right.
    fn is_secret(&self, authorization: &[u8]) -> bool {
        let given = authorization.strip_prefix(b"Bearer ").unwrap_or_default();
        let differences =
            given.iter().zip(self.secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.secret.len() && differences == 0
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}
