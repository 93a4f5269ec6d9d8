//! Whom the server answers, and that nothing leaves it stopped or busy.

use std::net::TcpListener;

use serde_json::json;

use super::{Served, post_head, run};
use crate::support::{Sandbox, words};

const GALLERY: &[u8] = br#"{"call": "gallery"}"#;

#[test]
fn a_call_needs_this_host_this_origin_and_the_secret() {
    let served = Served::start(&Sandbox::new(), &[]);
    let (host, secret) = ("Host: 127.0.0.1:PORT", "Authorization: Bearer SECRET");
    let status = |target: &str, headers: &[&str]| {
        let head = format!("POST {target} HTTP/1.0\nContent-Length: 19\n{}", headers.join("\n"));
        served.request(&head, GALLERY).status
    };
    assert_eq!(status("/call", &[host, secret, "Origin: http://127.0.0.1:PORT"]), 200);
    assert_eq!(status("/call", &["Host: localhost:PORT", secret]), 200);
    for target in ["/call", "/local", "/file?key=a", "/call?key=SECRET"] {
        for headers in [
            &[host][..],
            &[host, "Authorization: Bearer "],
            &[host, "Authorization: Bearer SECRET0"],
            &[host, "Authorization: Bearer 00000000000000000000000000000000"],
            &[secret],
            &["Host: wiki.example:PORT", secret],
            &["Host: 127.0.0.1.wiki.example:PORT", secret],
            &["Host: 127.0.0.1:1", secret],
            &[host, "Host: wiki.example", secret],
            &[host, secret, "Origin: http://wiki.example"],
            &[host, secret, "Origin: http://127.0.0.1:1"],
            &[host, secret, "Origin: null"],
        ] {
            assert_eq!(status(target, headers), 403, "{target} {headers:?}");
        }
    }
    assert_eq!(status("http://wiki.example/call", &[host, secret]), 403);
    assert_ne!(served.secret, Served::start(&Sandbox::new(), &[]).secret);
}

#[test]
fn the_page_is_served_with_a_policy_and_nothing_else_is_served() {
    let sandbox = Sandbox::new();
    let served = Served::start(sandbox.write("private.js", "mine"), &[]);
    let get = |path: &str, host: &str| {
        served.request(&format!("GET {path} HTTP/1.0\nHost: {host}:PORT"), b"")
    };
    let replies = [
        (get("/?key=SECRET", "127.0.0.1"), 200),
        (get("/main.js", "127.0.0.1"), 200),
        (get("/", "wiki.example"), 403),
        (get("/call", "127.0.0.1"), 405),
        (get("/private.js", "127.0.0.1"), 404),
        (get("/../eslint.config.js", "127.0.0.1"), 404),
    ];
    for (reply, status) in replies {
        assert_eq!(reply.status, status, "{}", reply.body);
        assert!(
            reply.head.contains("content-security-policy: default-src 'none'; script-src 'self';")
        );
        assert!(
            !reply.head.contains("access-control-allow") && !reply.body.contains(&served.secret)
        );
    }
}

#[test]
fn a_bad_request_is_refused_with_its_reason_and_the_next_is_answered() {
    let served = Served::start(&Sandbox::new(), &[]);
    // No body follows, so only a refusal that does not wait for one can come.
    for (path, limit) in [("/call", "32 MB"), ("/file?key=a", "256 MB")] {
        let reply = served.request(&post_head(path, 300 << 20), b"");
        assert!(reply.status == 413 && reply.body.contains(limit), "{}", reply.body);
    }
    let deep = format!(r#"{{"call": "edit", "text": "", "edits": {}"#, "[".repeat(20_000));
    for (body, reason) in [
        (&b""[..], "EOF"),
        (b"\xff\x00", "expected value"),
        (br#"{"call": "write"}"#, "unknown variant `write`"),
        (br#"{"call": "run", "task": {"task": "run"}}"#, "missing field `scenarios`"),
        (deep.as_bytes(), "recursion limit"),
    ] {
        let reply = served.post("/call", body);
        assert!(reply.status == 400 && reply.body.contains(reason), "{}", reply.body);
    }
    assert_eq!(served.request("no HTTP at all", b"").status, 400);
    assert_eq!(served.failure(run("model = 'nothing'"))["kind"], "unknown_name");
    served.failure(json!({ "call": "export", "findings": "{}", "what": "archive" }));
    assert_eq!(served.post("/call", GALLERY).status, 200);
}

#[test]
fn samples_that_would_fill_the_memory_are_refused() {
    let served = Served::start(&Sandbox::new(), &[]);
    let scenario = format!("model = 'custom'\ncolumns.a = \"'{}'\"", "a".repeat(2_000));
    let task = json!({ "task": "sample", "scenario": { "text": scenario }, "options": { "samples": 1e12 as u64 } });
    assert_eq!(served.failure(json!({ "call": "run", "task": task }))["kind"], "limit");
}

#[test]
#[cfg(target_os = "linux")]
fn a_task_ends_when_its_page_is_closed() {
    use std::io::{BufRead, BufReader};

    let served = Served::start(&Sandbox::new(), &[]);
    // This would take days.
    let body = run("model = 'rimworld.pawn'\nsamples = 1e12").to_string();
    let stream = served.send(&served.written(&post_head("/call", body.len()), body.as_bytes()));
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with(r#"{"progress""#)));
    drop(lines);

    let ticks_used = || {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", served.child.id())).unwrap();
        words(&status)[13..15].join(" ")
    };
    let is_idle = |_| {
        let before = ticks_used();
        std::thread::sleep(std::time::Duration::from_millis(500));
        ticks_used() == before
    };
    assert!((0..40).any(is_idle));
    assert_eq!(served.post("/call", GALLERY).status, 200);
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_alone() {
    let served = Served::start(&Sandbox::new(), &[]);
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let port = format!(":{:04X}", served.port);
    let listening =
        sockets.lines().map(words).filter(|own| own[1].ends_with(&port) && own[3] == "0A");
    let addresses: Vec<&str> = listening.map(|own| &own[1][..8]).collect();
    assert_eq!(addresses, [format!("{:08X}", u32::from_ne_bytes([127, 0, 0, 1]))]);
}

#[test]
fn a_busy_port_and_a_missing_scenario_are_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let sandbox = Sandbox::new();
    let busy = format!("port {port} is already in use");
    sandbox.run(&["web", "--no-open", "--port", &port]).is_refused_with(&[&busy, "--port"]);
    sandbox
        .run(&words("web --no-open absent.toml"))
        .is_refused_with(&["absent.toml", "does not exist"]);
}
