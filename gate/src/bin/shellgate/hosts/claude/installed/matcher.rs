//! Which tools a hook's matcher takes in.

use regex_lite::Regex;

/// Claude Code shows a call of the first tool to the hooks for the second too.
const ALIASES: [(&str, &str); 2] = [("Monitor", "Bash"), ("Agent", "Task")];

/// Syntax that means something here, and nothing or something else in JavaScript.
const FOREIGN: [&str; 7] = ["(?", "[:", r"\A", r"\z", r"\<", r"\>", r"\x{"];

pub(crate) fn fires(matcher: &str, tool: &str) -> bool {
    let is_alias = |(name, alias): &(&str, &str)| *name == tool && names(matcher, alias);
    matches!(matcher, "" | "*") || names(matcher, tool) || ALIASES.iter().any(is_alias)
}

fn names(matcher: &str, tool: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-|, ".contains(it);
    if matcher.chars().all(is_plain) {
        return matcher.split(['|', ',']).any(|it| it.trim() == tool);
    }
    // JavaScript also has more syntax, such as look-ahead. What cannot be checked does not count.
    let matcher = matcher.replace("(?:", "(");
    !FOREIGN.iter().any(|it| matcher.contains(it))
        && Regex::new(&matcher).is_ok_and(|it| it.is_match(tool))
}
