//! Holds values to the tables of their forms.
//!
//! A row is a path and the forms that a value there may have. The steps of a path are joined by
//! dots: a key, a key that must be there (`key!`), every member (`*`), every item (`[]`), or a
//! condition on a member (`type=http`). The forms are those of [`has_form`].

use serde_json::Value;

use super::member;

const KEYS: &str = include_str!("keys.txt");
const HOOKS: &str = include_str!("hooks.txt");

pub(super) fn of_keys(settings: &Value) -> Vec<String> {
    check(KEYS, "", settings)
}

pub(super) fn of_event(place: &str, groups: Option<&Value>) -> Vec<String> {
    match groups {
        None | Some(Value::Null) => Vec::new(),
        Some(groups @ Value::Array(_)) => check(HOOKS, place, groups),
        Some(_) => vec![format!("`{place}` must be a list")],
    }
}

fn check(table: &str, place: &str, root: &Value) -> Vec<String> {
    let mut flaws = Vec::new();
    let rows = table.lines().filter(|it| !it.starts_with('#'));
    for (path, forms) in rows.filter_map(|it| it.split_once(' ')) {
        let start = vec![(place.to_owned(), Some(root))];
        let follow =
            |found: Vec<_>, step| found.into_iter().flat_map(|it| below(it, step)).collect();
        for (place, value) in path.split('.').fold(start, follow) {
            let mut forms = forms.split_whitespace();
            let wanted = forms.clone();
            match value {
                Some(value) if forms.any(|form| has_form(value, form)) => {}
                Some(_) => {
                    let wanted: Vec<&str> = wanted.map(describe).collect();
                    flaws.push(format!("`{place}` must be {}", wanted.join(" or ")));
                }
                None => flaws.push(format!("`{place}` is missing")),
            }
        }
    }
    flaws
}

/// A place in the file, and its value unless that is wrongly missing.
type Found<'a> = (String, Option<&'a Value>);

fn below<'a>((place, value): Found<'a>, step: &str) -> Vec<Found<'a>> {
    match (value, step) {
        (Some(Value::Array(items)), "[]") => {
            let item = |(index, it)| (format!("{place}[{index}]"), Some(it));
            items.iter().enumerate().map(item).collect()
        }
        (Some(Value::Object(members)), "*") => {
            let members = members.iter();
            members
                .map(|(key, it)| (member(&place, key), Some(it)))
                .collect()
        }
        (Some(Value::Object(members)), _) => {
            let found = if let Some((key, wanted)) = step.split_once('=') {
                let is_met = members.get(key).is_some_and(|it| it == wanted);
                is_met.then_some((place, value))
            } else if let Some(key) = step.strip_suffix('!') {
                Some((member(&place, key), members.get(key)))
            } else {
                members.get(step).map(|it| (member(&place, step), Some(it)))
            };
            found.into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn has_form(value: &Value, form: &str) -> bool {
    match (form, value) {
        ("null", Value::Null)
        | ("flag", Value::Bool(_))
        | ("text", Value::String(_))
        | ("number", Value::Number(_))
        | ("list", Value::Array(_))
        | ("object", Value::Object(_)) => true,
        ("name", Value::String(text)) => !text.is_empty(),
        ("url", Value::String(text)) => is_url(text),
        (_, Value::String(text)) => {
            form.strip_prefix('"').and_then(|it| it.strip_suffix('"')) == Some(text)
        }
        _ => value.as_f64().is_some_and(|it| is_number_of(form, it)),
    }
}

fn is_number_of(form: &str, number: f64) -> bool {
    let is_whole = number.fract() == 0.0;
    match form {
        "positive" => number > 0.0,
        "share" => (0.0..=1.0).contains(&number),
        "integer" => is_whole,
        "natural" => is_whole && number >= 0.0,
        "count" => is_whole && number >= 1.0,
        "port" => is_whole && (1.0..=f64::from(u16::MAX)).contains(&number),
        _ => false,
    }
}

/// Only the usual mistakes: no scheme, no host, or a port that is no number.
fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.trim().split_once(':') else {
        return false;
    };
    if !["http", "https"].contains(&scheme) {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "+-.".contains(it);
        return scheme.starts_with(|it: char| it.is_ascii_alphabetic())
            && scheme.chars().all(is_plain);
    }
    let authority = rest.trim_start_matches('/').split(['/', '?', '#']).next();
    let address = authority
        .and_then(|it| it.rsplit('@').next())
        .unwrap_or_default();
    let (host, port) = match address.rsplit_once(':') {
        Some(parts) if !address.ends_with(']') => parts,
        _ => (address, ""),
    };
    !host.is_empty()
        && !host.contains([' ', '<', '>'])
        && (port.is_empty() || port.parse::<u16>().is_ok())
}

fn describe(form: &str) -> &str {
    match form {
        "flag" => "true or false",
        "number" => "a number",
        "list" => "a list",
        "object" => "an object",
        "name" => "text that is not empty",
        "url" => "a URL",
        "positive" => "a number above 0",
        "share" => "a number from 0 to 1",
        "integer" => "a whole number",
        "natural" => "a whole number from 0",
        "count" => "a whole number from 1",
        "port" => "a port number",
        other => other,
    }
}
