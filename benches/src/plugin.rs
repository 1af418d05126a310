//! The words with which Claude Code starts a plugin's hook.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result};
use serde_json::Value;

pub(crate) fn hook_words(folder: &Path) -> Result<Vec<String>> {
    let file = folder.join("hooks/hooks.json");
    let text = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let hooks: Value = serde_json::from_slice(&text)?;
    let field = |name| hooks.pointer(&format!("/hooks/PreToolUse/0/hooks/0/{name}"));
    let command = field("command").and_then(Value::as_str);
    let command = command.context("the plugin has no hook")?;
    let root = path::absolute(folder)?.display().to_string();

    let Some(arguments) = field("args") else {
        // The host clears a hook's environment.
        let line = format!("CLAUDE_PLUGIN_ROOT={}; {command}", shlex::try_quote(&root)?);
        return Ok(vec!["/bin/sh".into(), "-c".into(), line]);
    };
    let mut words: Vec<String> = serde_json::from_value(arguments.clone())?;
    words.insert(0, command.replace("${CLAUDE_PLUGIN_ROOT}", &root));
    Ok(words)
}
