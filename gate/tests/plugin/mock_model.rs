//! The binary's mock model, for tests that read whole requests. The lab's tests of the history audit
//! use it too.

#[allow(dead_code, reason = "no suite needs all of it")]
#[path = "../../src/bin/shellgate/mock/mod.rs"]
pub(crate) mod mock;

use serde_json::Value;

pub(crate) use mock::{Reply, ToolCall};

pub(crate) struct MockModel {
    pub(crate) url: String,
    model: mock::Model,
}

impl MockModel {
    /// The `script` is given the body of each request.
    pub(crate) fn start(script: impl Fn(&Value) -> Reply + Send + Sync + 'static) -> Self {
        let model = mock::Model::start(move |it| script(&it.body)).unwrap();
        let url = model.url.clone();
        Self { url, model }
    }

    /// Those that have come since the last call.
    pub(crate) fn requests(&self) -> Vec<Value> {
        self.model.requests().map(|it| it.body).collect()
    }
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
