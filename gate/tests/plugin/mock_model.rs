//! A model on loopback that answers by a script and keeps the client's requests. The lab's tests of
//! the history audit use it too.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use serde_json::{Value, json};

pub(crate) struct MockModel {
    pub(crate) url: String,
    requests: Receiver<Value>,
}

#[derive(Clone)]
pub(crate) struct ToolCall {
    pub(crate) tool: &'static str,
    pub(crate) input: Value,
}

/// A tool call, a last word in plain text, or an HTTP error's status.
pub(crate) type Reply = Result<Option<ToolCall>, u16>;

impl MockModel {
    /// Serves until the process ends. The `script` is given the body of each request.
    pub(crate) fn start(script: impl Fn(&Value) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        let script = Arc::new(script);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // The client opens connections ahead of need, so none may hold up the next.
                let (script, sender) = (Arc::clone(&script), sender.clone());
                thread::spawn(move || serve(&stream, &*script, &sender));
            }
        });
        Self { url, requests }
    }

    /// Those that have come since the last call.
    pub(crate) fn requests(&self) -> Vec<Value> {
        self.requests.try_iter().collect()
    }
}

fn serve(
    mut stream: &TcpStream,
    script: &impl Fn(&Value) -> Reply,
    requests: &Sender<Value>,
) -> io::Result<()> {
    let (request_line, body) = read_request(stream)?;
    if !request_line.starts_with("POST /v1/messages?") {
        return refuse(stream, 404);
    }

    let request = serde_json::from_slice(&body)?;
    let reply = script(&request);
    requests.send(request).unwrap();
    let call = match reply {
        Ok(call) => call,
        Err(status) => return refuse(stream, status),
    };
    stream.write_all(
        b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n",
    )?;
    for event in events(call.as_ref()) {
        let name = event["type"].as_str().unwrap();
        write!(stream, "event: {name}\ndata: {event}\n\n")?;
    }
    Ok(())
}

fn refuse(mut stream: &TcpStream, status: u16) -> io::Result<()> {
    write!(stream, "HTTP/1.1 {status} No\r\nconnection: close\r\n\r\n")
}

fn read_request(stream: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let mut request_line = String::new();
    reader.read_line(&mut request_line)?;

    let mut length = 0;
    for line in reader.by_ref().lines() {
        match line?.to_ascii_lowercase().split_once(':') {
            Some(("content-length", value)) => length = value.trim().parse().unwrap(),
            Some(_) => {}
            None => break,
        }
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok((request_line, body))
}

/// The first `tool_result` block of a request.
pub(crate) fn tool_result(request: &Value) -> Option<&Value> {
    request["messages"]
        .as_array()?
        .iter()
        .filter_map(|message| message["content"].as_array())
        .flatten()
        .find(|block| block["type"] == "tool_result")
}

/// One streamed message: the tool call, or else a last word.
fn events(call: Option<&ToolCall>) -> [Value; 6] {
    let (block, delta, stop_reason) = match call {
        Some(ToolCall { tool, input }) => (
            json!({"type": "tool_use", "id": format!("toolu_{tool}"), "name": tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": "Done."}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{stop_reason}"),
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    });
    [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}
