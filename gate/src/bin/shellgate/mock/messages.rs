//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{LAST_WORD, Protocol, ToolCall, http, list, text};

pub(super) const PROTOCOL: Protocol = Protocol {
    path: "/v1/messages",
    results,
    stream,
};

fn results(request: &Value) -> Vec<String> {
    let blocks = list(request, "/messages").flat_map(|it| list(it, "/content"));
    let results = blocks.filter(|it| it["type"] == "tool_result");
    results.map(|it| text(&it["content"])).collect()
}

fn stream(id: &str, call: Option<&ToolCall>) -> String {
    let (block, delta, stop_reason) = match call {
        Some(ToolCall { tool, input }) => (
            json!({"type": "tool_use", "id": format!("toolu_{id}"), "name": tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": LAST_WORD}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{id}"),
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    });
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    events.iter().map(http::event).collect()
}
