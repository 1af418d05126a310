//! Which tools a hook's matcher takes in.

use regex_lite::Regex;

pub(crate) fn fires(matcher: &str, tool: &str) -> bool {
    if matches!(matcher, "" | "*") {
        return true;
    }
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-|, ".contains(it);
    if !matcher.chars().all(is_plain) {
        // JavaScript has more syntax, such as look-ahead. What cannot be checked does not count.
        return Regex::new(matcher).is_ok_and(|it| it.is_match(tool));
    }
    let mut names = matcher.split(['|', ',']).map(str::trim);
    // Claude Code shows Monitor's calls to the hooks for Bash too.
    names.any(|name| name == tool || (name, tool) == ("Bash", "Monitor"))
}
