//! A verdict as JSON. Programs depend on these fields, so they may be added to and not changed.

use std::ops::Range;

use serde_json::{Value, json};
use shellgate::Verdict;

pub(crate) fn of_verdict(verdict: &Verdict, command: &str) -> Value {
    let place = |span: &Range<usize>| json!({ "start": span.start, "end": span.end, "text": command.get(span.clone()) });
    match verdict {
        Verdict::Pass(pass) => {
            let grants = pass
                .grants
                .iter()
                .map(|grant| json!({ "shape": grant.shape, "span": place(&grant.span) }));
            let mut record = json!({ "verdict": "pass", "mentions": grants.collect::<Value>() });
            let unread = pass
                .unread
                .iter()
                .map(|it| json!({ "path": it.path, "reason": it.reason }));
            if !pass.unread.is_empty() {
                add(&mut record, "unread", unread.collect());
            }
            record
        }
        Verdict::Deny(denial) | Verdict::Ask(denial) => {
            let mut record = json!({
                "verdict": if matches!(verdict, Verdict::Ask(_)) { "ask" } else { "deny" },
                "ground": denial.ground.to_string(),
                "cause": denial.cause,
                "cause_id": denial.cause_id,
                "span": denial.span.as_ref().map(place),
                "file": denial.file,
            });
            let chain = denial
                .chain
                .iter()
                .map(|it| json!({ "file": it.file, "line": it.line }));
            for (name, text) in [("nearest", &denial.nearest), ("pattern", &denial.pattern)] {
                if let Some(text) = text {
                    add(&mut record, name, json!(text));
                }
            }
            if denial.file.is_some() {
                add(&mut record, "chain", chain.collect());
                add(&mut record, "call", json!(denial.call));
            }
            record
        }
        _ => of_bad_input("the verdict is of an unknown kind"),
    }
}

pub(crate) fn add(record: &mut Value, name: &str, value: Value) {
    if let Some(fields) = record.as_object_mut() {
        fields.insert(name.to_owned(), value);
    }
}

pub(crate) fn of_bad_input(cause: &str) -> Value {
    json!({ "verdict": "deny", "ground": "input", "cause": cause, "cause_id": "bad-request", "span": null, "file": null })
}
