//! What the model answers with, and the schemas to which the client holds it.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::history::issue::{Confidence, Verdict};
use crate::history::variant::Variant;
use crate::history::witness::{Quotation, Witness};

#[derive(Deserialize)]
pub(super) struct Deltas {
    pub(super) resolved: Vec<Resolved>,
    pub(super) modified: Vec<Modified>,
    pub(super) new: Vec<Proposal>,
    #[serde(default)]
    pub(super) established: Vec<String>,
    #[serde(default)]
    pub(super) violated: Vec<Violation>,
    #[serde(default)]
    pub(super) retired: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Resolved {
    pub(super) issue: usize,
    pub(super) reason: String,
}

#[derive(Deserialize)]
pub(super) struct Modified {
    pub(super) issue: usize,
    pub(super) reason: String,
    pub(super) half_fix: bool,
    pub(super) witness: Option<Witness>,
}

#[derive(Deserialize)]
pub(super) struct Proposal {
    pub(super) title: String,
    pub(super) reason: String,
    pub(super) files: Vec<String>,
    pub(super) witness: Witness,
}

#[derive(Deserialize)]
pub(super) struct Violation {
    pub(super) invariant: usize,
    pub(super) issue: Proposal,
}

/// The model's view of a concern at HEAD.
#[derive(Deserialize)]
pub(super) struct Assessment {
    pub(super) verdict: Verdict,
    pub(super) confidence: Confidence,
    pub(super) reason: String,
    pub(super) quotation: Option<Quotation>,
}

pub(super) fn review_schema(variant: Variant) -> Value {
    let modified = [
        ("issue", number()),
        ("reason", text()),
        ("half_fix", json!({"type": "boolean"})),
    ];
    let resolved = [("issue", number()), ("reason", text())];
    let mut fields = vec![
        ("resolved", list(&object(&resolved, &[]))),
        (
            "modified",
            list(&object(&modified, &[("witness", witness())])),
        ),
        ("new", list(&proposal())),
    ];
    if variant == Variant::Invariants {
        let violation = object(&[("invariant", number()), ("issue", proposal())], &[]);
        fields.extend([
            ("established", list(&text())),
            ("violated", list(&violation)),
            ("retired", list(&number())),
        ]);
    }
    object(&fields, &[])
}

pub(super) fn opinion_schema() -> Value {
    let verdicts = ["still_exists", "implicitly_resolved", "false_positive"];
    let fields = [
        ("verdict", one_of(&verdicts)),
        ("confidence", one_of(&["low", "medium", "high"])),
        ("reason", text()),
    ];
    object(&fields, &[("quotation", object(&quotation(), &[]))])
}

fn proposal() -> Value {
    let fields = [
        ("title", text()),
        ("reason", text()),
        ("files", list(&text())),
        ("witness", witness()),
    ];
    object(&fields, &[])
}

fn witness() -> Value {
    let command = [
        ("kind", one_of(&["command"])),
        ("shell", one_of(&["bash", "powershell"])),
        ("command", text()),
    ];
    let files = json!({"type": "object", "additionalProperties": {"type": "string"}});
    let quotation = [&[("kind", one_of(&["quotation"]))], &quotation()[..]].concat();
    json!({"anyOf": [object(&command, &[("files", files)]), object(&quotation, &[])]})
}

fn quotation() -> [(&'static str, Value); 3] {
    [("file", text()), ("symbol", text()), ("text", text())]
}

fn object(required: &[(&str, Value)], optional: &[(&str, Value)]) -> Value {
    let properties: Map<_, _> = (required.iter().chain(optional))
        .map(|(name, schema)| ((*name).to_owned(), schema.clone()))
        .collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": required.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
        "additionalProperties": false,
    })
}

fn list(item: &Value) -> Value {
    json!({"type": "array", "items": item})
}

fn one_of(words: &[&str]) -> Value {
    json!({"type": "string", "enum": words})
}

fn text() -> Value {
    json!({"type": "string", "minLength": 1})
}

fn number() -> Value {
    json!({"type": "integer", "minimum": 1})
}
