//! A model on loopback that answers by a script and keeps the client's requests. The tests compile
//! these files too, so they import nothing else of the binary.

mod chat;
mod gemini;
mod http;
mod messages;
mod responses;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use serde_json::Value;

const PROTOCOLS: [&Protocol; 4] = [
    &messages::PROTOCOL,
    &responses::PROTOCOL,
    &gemini::PROTOCOL,
    &chat::PROTOCOL,
];

const LAST_WORD: &str = "Done.";

/// One maker's API.
struct Protocol {
    /// How the path of a request ends, without its query.
    path: &'static str,
    /// The results of the tool calls in a request's conversation, the oldest first.
    results: fn(&Value) -> Vec<String>,
    /// The event stream for a call with this id, or else for the last word.
    stream: fn(&str, Option<&ToolCall>) -> String,
}

#[derive(Clone)]
pub(crate) struct ToolCall {
    pub(crate) tool: &'static str,
    /// A string is the input of a free-form tool.
    pub(crate) input: Value,
}

impl ToolCall {
    pub(crate) fn new(tool: &'static str, input: Value) -> Self {
        Self { tool, input }
    }
}

/// A tool call, a last word in plain text, or an HTTP error's status.
pub(crate) type Reply = Result<Option<ToolCall>, u16>;

pub(crate) struct Request {
    pub(crate) body: Value,
    /// What the model has been told of each of its calls so far.
    pub(crate) told: Vec<String>,
}

pub(crate) struct Model {
    pub(crate) url: String,
    requests: Receiver<Request>,
}

impl Model {
    /// Serves until the process ends.
    pub(crate) fn start(
        script: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let url = format!("http://{}", listener.local_addr()?);
        let (sender, requests) = mpsc::channel();
        let script = Arc::new(script);
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client opens connections ahead of need, so none may hold up the next.
                let (script, sender) = (Arc::clone(&script), sender.clone());
                _ = thread::Builder::new().spawn(move || serve(&stream, &*script, &sender));
            }
        })?;
        Ok(Self { url, requests })
    }

    /// Makes one call a turn. `next` chooses it from the results so far.
    pub(crate) fn play(
        next: impl Fn(&[String]) -> Option<ToolCall> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        Self::start(move |request| {
            // A request without tools is a client's errand, such as a title for the session.
            // The Responses API may also offer them in the conversation.
            let mut holders = list(&request.body, "/input").chain([&request.body]);
            let has_tools = holders.any(|it| list(it, "/tools").next().is_some());
            Ok(has_tools.then(|| next(&request.told)).flatten())
        })
    }

    /// Those that have come since the last look.
    pub(crate) fn requests(&self) -> impl Iterator<Item = Request> {
        self.requests.try_iter()
    }

    /// The results in the longest conversation since the last look, if there was any request.
    pub(crate) fn told(&self) -> Option<Vec<String>> {
        self.requests().map(|it| it.told).max_by_key(Vec::len)
    }
}

fn serve(
    stream: &TcpStream,
    script: &impl Fn(&Request) -> Reply,
    requests: &Sender<Request>,
) -> io::Result<()> {
    let post = http::read_post(stream)?;
    let protocol = |path: &str| PROTOCOLS.into_iter().find(|it| path.ends_with(it.path));
    let Some((protocol, body)) = post.and_then(|it| Some((protocol(&it.path)?, it.body))) else {
        return http::refuse(stream, 404);
    };
    let body = serde_json::from_slice(&body)?;
    let told = (protocol.results)(&body);
    let id = format!("call_{}", told.len());
    let request = Request { body, told };
    let reply = script(&request);
    _ = requests.send(request);
    match reply {
        Ok(call) => http::send_events(stream, &(protocol.stream)(&id, call.as_ref())),
        Err(status) => http::refuse(stream, status),
    }
}

/// The items of the array at a JSON pointer.
fn list<'a>(value: &'a Value, pointer: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    let items = value.pointer(pointer).and_then(Value::as_array);
    items.into_iter().flatten()
}

/// Every string in a result, however its protocol nests them.
fn text(value: &Value) -> String {
    let lines: Vec<String> = match value {
        Value::String(text) => return text.clone(),
        Value::Array(items) => items.iter().map(text).collect(),
        Value::Object(fields) => {
            let content = fields.iter().filter(|it| it.0 != "type");
            content.map(|it| text(it.1)).collect()
        }
        _ => Vec::new(),
    };
    lines.join("\n")
}
