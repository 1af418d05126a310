//! What it means for JSON to be compatible with an earlier release's.

use serde_json::Value;

/// Fields may be added. Those named in `free` keep only their type, and all others their value.
#[track_caller]
pub(crate) fn assert_compatible(old: &Value, new: &Value, free: &[&str]) {
    assert!(holds(old, new, free), "released: {old}\n     now: {new}");
}

fn holds(old: &Value, new: &Value, free: &[&str]) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(key, old)| {
            new.get(key).is_some_and(|new| {
                if free.contains(&key.as_str()) {
                    std::mem::discriminant(old) == std::mem::discriminant(new)
                } else {
                    holds(old, new, free)
                }
            })
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| holds(old, new, free))
        }
        _ => old == new,
    }
}
