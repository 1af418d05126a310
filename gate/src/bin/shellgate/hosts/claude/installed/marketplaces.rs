//! Whether managed settings bar the marketplace of a plugin, even one that is installed already.

use regex_lite::Regex;
use serde_json::Value;

use super::Layers;
use crate::hosts::claude::settings::Scope;

/// Two names for one list.
const ALLOWED: [&str; 2] = ["strictKnownMarketplaces", "allowedMarketplaces"];
const BLOCKED: &str = "blockedMarketplaces";

/// The key that bars a marketplace from this `source`.
pub(super) fn barred_by(source: &Value, layers: &Layers) -> Option<&'static str> {
    let lists = |key| {
        layers
            .of(Scope::Managed)
            .filter_map(move |it| it.settings.get(key))
    };
    let is_listed = |key| {
        lists(key)
            .filter_map(Value::as_array)
            .flatten()
            .any(|it| covers(it, source))
    };
    if is_listed(BLOCKED) {
        return Some(BLOCKED);
    }
    let limit = ALLOWED.into_iter().find(|key| lists(key).next().is_some());
    limit.filter(|_| !ALLOWED.into_iter().any(is_listed))
}

fn covers(entry: &Value, source: &Value) -> bool {
    let matches = |kind, subject: Option<&str>| {
        let pattern = text(entry, kind).and_then(|it| Regex::new(it).ok());
        pattern
            .zip(subject)
            .is_some_and(|(it, subject)| it.is_match(subject))
    };
    match text(entry, "source") {
        Some(kind @ "hostPattern") => matches(kind, host(source)),
        Some(kind @ "pathPattern") => matches(kind, text(source, "path")),
        Some(_) => {
            let mut fields = entry.as_object().into_iter().flatten();
            fields.all(|(key, value)| source.get(key) == Some(value))
        }
        None => false,
    }
}

fn host(source: &Value) -> Option<&str> {
    if text(source, "source")? == "github" {
        return Some("github.com");
    }
    let url = text(source, "url")?;
    let authority = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest)
        .split('/')
        .next()?;
    authority.rsplit('@').next()?.split(':').next()
}

fn text<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str()
}
