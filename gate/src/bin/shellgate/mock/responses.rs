//! The Responses API.

use serde_json::{Value, json};

use super::{LAST_WORD, Protocol, ToolCall, http, list, text};

pub(super) const PROTOCOL: Protocol = Protocol {
    path: "/v1/responses",
    results,
    stream,
};

fn results(request: &Value) -> Vec<String> {
    let outputs = list(request, "/input").filter_map(|it| it.get("output"));
    outputs.map(text).collect()
}

fn stream(id: &str, call: Option<&ToolCall>) -> String {
    let item = match call {
        Some(ToolCall { tool, input }) if input.is_string() => {
            json!({"type": "custom_tool_call", "call_id": id, "name": tool, "input": input})
        }
        Some(ToolCall { tool, input }) => {
            let arguments = input.to_string();
            json!({"type": "function_call", "call_id": id, "name": tool, "arguments": arguments})
        }
        None => {
            let content = [json!({"type": "output_text", "text": LAST_WORD})];
            json!({"type": "message", "role": "assistant", "content": content})
        }
    };
    let response = json!({"id": format!("resp_{id}"), "output": [item]});
    let events = [
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": response}),
    ];
    events.iter().map(http::event).collect()
}
