//! As much HTTP as a model's client needs: one request a connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

/// Any program on this machine can connect.
const MAX_REQUEST_BYTES: u64 = 64 << 20;

pub(super) struct Post {
    /// Without the query.
    pub(super) path: String,
    pub(super) body: Vec<u8>,
}

/// `None` for another method, and for a request that takes us for a proxy. No header is kept.
pub(super) fn read_post(stream: &TcpStream) -> io::Result<Option<Post>> {
    let mut reader = BufReader::new(stream.take(MAX_REQUEST_BYTES));
    let mut request_line = String::new();
    reader.read_line(&mut request_line)?;

    let mut length = 0;
    for line in reader.by_ref().lines() {
        match line?.to_ascii_lowercase().split_once(':') {
            Some(("content-length", value)) => {
                length = value.trim().parse().map_err(io::Error::other)?;
            }
            Some(_) => {}
            None => break,
        }
    }
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body)?;
    let target = request_line.strip_prefix("POST /");
    let path = target.and_then(|it| it.split([' ', '?']).next());
    Ok(path.map(|it| Post {
        path: format!("/{it}"),
        body,
    }))
}

pub(super) fn refuse(mut stream: &TcpStream, status: u16) -> io::Result<()> {
    write!(stream, "HTTP/1.1 {status} No\r\nconnection: close\r\n\r\n")
}

pub(super) fn send_events(mut stream: &TcpStream, events: &str) -> io::Result<()> {
    let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close";
    write!(stream, "{head}\r\n\r\n{events}")
}

/// A server-sent event, named after its `type` if it has one.
pub(super) fn event(data: &Value) -> String {
    match data.get("type").and_then(Value::as_str) {
        Some(name) => format!("event: {name}\ndata: {data}\n\n"),
        None => format!("data: {data}\n\n"),
    }
}
