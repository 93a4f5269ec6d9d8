//! `oddsmith web`: the workbench over HTTP, for this computer alone.

mod assets;
mod chosen;
mod dropped;
mod guard;
mod local;
mod stream;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Bytes, to_bytes};
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_LENGTH;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::link::Site;
use super::{Call, Workbench};
use crate::base::error::{Error, Result};
use chosen::Chosen;
use dropped::Dropped;
use guard::Guard;
pub use local::Opening;
use local::{Local, LocalCall};

/// A browser keeps a page's work by its port, so the usual one never changes.
pub const USUAL_PORT: u16 = 7420;
/// A call may hold the findings of a long sweep.
const MOST_MEGABYTES_OF_CALL: usize = 32;
const MOST_MEGABYTES_OF_FILE: usize = 256;
const LONGEST_UPLOAD: Duration = Duration::from_secs(60);

/// Why a request was not looked at, as a status and a sentence.
type Refusal = (StatusCode, String);

/// A server that has its port, and does not answer yet.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    /// Where a scenario's relative paths start.
    folder: PathBuf,
}

struct Host {
    workbench: Workbench,
    local: Local,
    dropped: Dropped,
}

impl Server {
    /// With no port it takes the usual one, or any if that is busy. So does port 0.
    pub fn bind(port: Option<u16>, folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(Path::new(".").join(folder)).map_err(stopped)?;
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).map_err(|cause| no_port(port, &cause))?,
            None => bind(USUAL_PORT).or_else(|_| bind(0)).map_err(|cause| no_port(0, &cause))?,
        };
        let guard = Guard::new(listener.local_addr().map_err(stopped)?.port())?;
        Ok(Self { listener, guard, folder })
    }

    pub fn port(&self) -> u16 {
        self.guard.port
    }

    /// The page's address, with the secret that every call needs.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Answers until the process ends.
    pub fn serve(self, opening: Option<Opening>, site: Option<Site>) -> Result<()> {
        let chosen = Arc::new(Chosen::new(self.folder));
        let dropped = Dropped::default();
        let workbench = Workbench::new(dropped.files.clone(), chosen.clone());
        let host = Arc::new(Host { workbench, local: Local { chosen, opening, site }, dropped });
        let router = Router::new()
            .route("/call", post(call))
            .route("/local", post(local_call))
            .route("/file", post(take_file))
            .fallback(get(assets::serve))
            .with_state(host)
            .layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let serving = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // A rough answer must not wait for more bytes to fill its packet.
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |own| _ = own.set_nodelay(true));
            axum::serve(listener, router).await
        };
        runtime.and_then(|runtime| runtime.block_on(serving)).map_err(stopped)
    }
}

fn no_port(port: u16, cause: &io::Error) -> Error {
    let advice = "choose another with --port, or leave that out";
    match cause.kind() {
        ErrorKind::AddrInUse => Error::new(format!("port {port} is already in use"))
            .help("the workbench may be open already, in another window"),
        _ => Error::new(format!("cannot listen on port {port}: {cause}")),
    }
    .help(advice)
}

fn stopped(cause: io::Error) -> Error {
    Error::new(format!("cannot serve the workbench: {cause}"))
}

async fn call(State(host): State<Arc<Host>>, request: Request) -> Result<Response, Refusal> {
    let call: Call = json_of(request).await?;
    Ok(stream::of(move |job| host.workbench.answer(call, job)))
}

async fn local_call(State(host): State<Arc<Host>>, request: Request) -> Result<Response, Refusal> {
    let call: LocalCall = json_of(request).await?;
    Ok(stream::of(move |_| host.local.answer(call)))
}

#[derive(Deserialize)]
struct Keyed {
    key: PathBuf,
}

async fn take_file(
    State(host): State<Arc<Host>>,
    Query(Keyed { key }): Query<Keyed>,
    request: Request,
) -> Result<Response, Refusal> {
    let bytes = body_of(request, MOST_MEGABYTES_OF_FILE).await?;
    Ok(stream::of(move |_| {
        host.dropped.take(key, &bytes);
        Ok(serde_json::Value::Null)
    }))
}

async fn json_of<T: DeserializeOwned>(request: Request) -> Result<T, Refusal> {
    let bytes = body_of(request, MOST_MEGABYTES_OF_CALL).await?;
    serde_json::from_slice(&bytes)
        .map_err(|cause| (StatusCode::BAD_REQUEST, format!("This is not a call: {cause}.")))
}

/// A body that says it is too long is refused before any of it is read.
async fn body_of(request: Request, most_megabytes: usize) -> Result<Bytes, Refusal> {
    let most = most_megabytes << 20;
    let too_long = || {
        (StatusCode::PAYLOAD_TOO_LARGE, format!("This is over the limit of {most_megabytes} MB."))
    };
    let stated =
        request.headers().get(CONTENT_LENGTH).and_then(|own| own.to_str().ok()?.parse().ok());
    if stated.is_some_and(|length: u64| length > most as u64) {
        return Err(too_long());
    }
    match tokio::time::timeout(LONGEST_UPLOAD, to_bytes(request.into_body(), most)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) if stated.is_none() => Err(too_long()),
        _ => Err((StatusCode::BAD_REQUEST, "The request did not arrive whole.".to_owned())),
    }
}
