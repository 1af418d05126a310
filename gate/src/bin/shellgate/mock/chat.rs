//! The Chat Completions API.

use serde_json::{Value, json};

use super::{LAST_WORD, Protocol, ToolCall, http, list, text};

pub(super) const PROTOCOL: Protocol = Protocol {
    path: "/v1/chat/completions",
    results,
    stream,
};

fn results(request: &Value) -> Vec<String> {
    let results = list(request, "/messages").filter(|it| it["role"] == "tool");
    results.map(|it| text(&it["content"])).collect()
}

fn stream(id: &str, call: Option<&ToolCall>) -> String {
    let (delta, finish_reason) = match call {
        Some(ToolCall { tool, input }) => {
            let function = json!({"name": tool, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (
                json!({"role": "assistant", "tool_calls": [call]}),
                "tool_calls",
            )
        }
        None => (json!({"role": "assistant", "content": LAST_WORD}), "stop"),
    };
    let chunk = |choice| {
        http::event(&json!({
            "id": format!("chat_{id}"),
            "object": "chat.completion.chunk",
            "created": 0,
            "model": "mock",
            "choices": [choice],
        }))
    };
    chunk(json!({"index": 0, "delta": delta}))
        + &chunk(json!({"index": 0, "delta": {}, "finish_reason": finish_reason}))
        + "data: [DONE]\n\n"
}
