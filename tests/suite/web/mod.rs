//! `oddsmith web`, as a client of its server sees it. `src/web/browser` drives the page itself.

mod calls;
mod files;
mod server;
mod sharing;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Sandbox, words};

/// Far longer than any reply takes, so that a hang fails a test and does not stop the suite.
const PATIENCE: Duration = Duration::from_secs(120);

struct Served {
    child: Child,
    port: u16,
    secret: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Served {
    fn start(sandbox: &Sandbox, more: &[&str]) -> Self {
        let mut command = sandbox.command(&[&words("web --no-open --port 0"), more].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let rest = address.trim_end().strip_prefix("http://127.0.0.1:").unwrap();
        let (port, secret) = rest.split_once("/?key=").unwrap();
        Self { child, port: port.parse().unwrap(), secret: secret.to_owned() }
    }

    fn send(&self, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request).unwrap();
        stream
    }

    /// HTTP/1.0 has no chunks to join. `PORT` and `SECRET` in the head stand for this server's.
    fn written(&self, head: &str, body: &[u8]) -> Vec<u8> {
        let head = head.replace("PORT", &self.port.to_string()).replace("SECRET", &self.secret);
        [head.replace('\n', "\r\n").as_bytes(), b"\r\n\r\n", body].concat()
    }

    fn request(&self, head: &str, body: &[u8]) -> Reply {
        let mut reply = String::new();
        self.send(&self.written(head, body)).read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn post(&self, path: &str, body: &[u8]) -> Reply {
        self.request(&post_head(path, body.len()), body)
    }

    /// Every line of a call's reply but its reports of progress.
    fn events(&self, path: &str, call: &Value) -> Vec<Value> {
        let reply = self.post(path, call.to_string().as_bytes());
        assert_eq!(reply.status, 200, "{}", reply.body);
        let events = reply.body.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event.get("progress").is_none()).collect()
    }

    #[track_caller]
    fn ending(&self, path: &str, call: Value, wanted: &str) -> Value {
        let mut last = self.events(path, &call).pop().unwrap();
        assert!(last.get(wanted).is_some(), "{call} gave {last:.600}", last = last.to_string());
        last[wanted].take()
    }

    #[track_caller]
    fn call(&self, call: Value) -> Value {
        self.ending("/call", call, "done")
    }

    #[track_caller]
    fn failure(&self, call: Value) -> Value {
        self.ending("/call", call, "failed")
    }

    #[track_caller]
    fn local(&self, call: Value) -> Value {
        self.ending("/local", call, "done")
    }

    #[track_caller]
    fn findings(&self, call: Value) -> Value {
        serde_json::from_str(self.call(call)["findings"].as_str().unwrap()).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn post_head(path: &str, length: usize) -> String {
    format!(
        "POST {path} HTTP/1.0\nHost: 127.0.0.1:PORT\nAuthorization: Bearer SECRET\nContent-Length: {length}"
    )
}

fn run(text: &str) -> Value {
    json!({ "call": "run", "task": { "task": "run", "scenarios": [{ "text": text }] } })
}
