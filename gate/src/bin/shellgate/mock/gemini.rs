//! The Gemini API.

use serde_json::{Value, json};

use super::{LAST_WORD, Protocol, ToolCall, http, list, text};

pub(super) const PROTOCOL: Protocol = Protocol {
    path: ":streamGenerateContent",
    results,
    stream,
};

fn results(request: &Value) -> Vec<String> {
    let parts = list(request, "/contents").flat_map(|it| list(it, "/parts"));
    let results = parts.filter_map(|it| it.pointer("/functionResponse/response"));
    results.map(text).collect()
}

fn stream(id: &str, call: Option<&ToolCall>) -> String {
    let part = match call {
        Some(ToolCall { tool, input }) => {
            json!({"functionCall": {"id": id, "name": tool, "args": input}})
        }
        None => json!({"text": LAST_WORD}),
    };
    let content = json!({"role": "model", "parts": [part]});
    http::event(&json!({"candidates": [{"content": content, "finishReason": "STOP"}]}))
}
