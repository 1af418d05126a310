//! What could switch the hook off in each agent. People use several on one repository, so all are
//! protected whichever is served.

use crate::names::Names;

/// Names the folder in which the session began. Programs that were written against the first
/// release rely on it, so it serves for every agent.
pub(crate) const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";

/// Paths are in lower case. A closing slash takes in a folder, and `*` is any text in a file's name.
#[derive(Debug)]
pub(crate) struct Host {
    /// The ends of the paths of its own folders, in the home and in a project.
    pub(crate) folders: Names,
    /// What the user is asked about in each of those.
    pub(crate) settings: Names,
    /// The same elsewhere, by the end of the path.
    pub(crate) others: &'static [&'static str],
    /// Among its settings, the folder in which each plugin has one of its own for data.
    pub(crate) plugin_data: Option<&'static str>,
    /// The variables that move a folder or a file, each with the end of the usual path.
    pub(crate) moved_by: &'static [(&'static str, &'static str)],
    /// Its client, as a program and as a package.
    pub(crate) clients: Names,
    /// Calls of the client that change its settings. Each word of one fits some argument, with `|`
    /// between alternatives and `*` for any text.
    pub(crate) changes: &'static [Names],
    /// In the same form, the calls that start it without its hooks.
    pub(crate) skips: &'static [Names],
    /// The variables that do so, besides those that move its files.
    pub(crate) skipped_by: Names,
}

pub(crate) static HOSTS: [Host; 8] = [
    Host {
        folders: Names(".claude"),
        settings: Names("settings.json settings.local.json plugins/"),
        others: &[
            "managed-settings.json",
            "managed-settings.d/",
            "etc/claude-code/",
            "application support/claudecode/",
            "program files/claudecode/",
        ],
        plugin_data: Some("/.claude/plugins/data/"),
        moved_by: &[("CLAUDE_CONFIG_DIR", ".claude")],
        clients: Names("claude claude-code"),
        changes: &[Names(
            "plugin|plugins|config disable|uninstall|remove|rm|set",
        )],
        skips: &[
            Names("--bare|--safe-mode"),
            Names("--restricted --tools*"),
            Names("--settings* *disableAllHooks*|*enabledPlugins*"),
            // Those that leave out the user's own. The first is the empty list.
            Names("--setting-sources |project|local|project,local|local,project"),
            Names("--setting-sources=|--setting-sources=project*|--setting-sources=local*"),
        ],
        skipped_by: Names("CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE"),
    },
    Host {
        folders: Names(".codex"),
        settings: Names(
            "hooks.json config.toml *.config.toml managed_config.toml .env plugins/ shellgate-backstop.sh",
        ),
        others: &["etc/codex/", "programdata/openai/codex/"],
        plugin_data: Some("/.codex/plugins/data/"),
        moved_by: &[("CODEX_HOME", ".codex")],
        clients: Names("codex"),
        changes: &[
            Names("features disable hooks|codex_hooks|plugins"),
            Names("plugin disable|uninstall|remove|rm"),
        ],
        skips: &[
            Names("--disable hooks|codex_hooks|plugins"),
            Names("--disable=*hooks|--disable=plugins|--ignore-user-config"),
            Names("-c*|--config* *hooks*=*|*features*=*hooks*|*plugins*=*"),
        ],
        skipped_by: Names::NONE,
    },
    Host {
        folders: Names(".gemini"),
        settings: Names("settings.json trustedfolders.json .env shellgate-backstop.sh"),
        others: &[
            "etc/gemini-cli/",
            "application support/geminicli/",
            "programdata/gemini-cli/",
        ],
        plugin_data: None,
        moved_by: &[
            ("GEMINI_CLI_HOME", ""),
            ("GEMINI_CLI_SYSTEM_SETTINGS_PATH", ".gemini/settings.json"),
            ("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", ".gemini/settings.json"),
            (
                "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
                ".gemini/trustedfolders.json",
            ),
        ],
        clients: Names("gemini gemini-cli"),
        changes: &[Names("hooks|hook migrate")],
        skips: &[],
        skipped_by: Names::NONE,
    },
    Host {
        folders: Names(".copilot .github/copilot"),
        settings: Names("settings.json settings.local.json config.json hooks/ installed-plugins/"),
        others: &[
            ".github/hooks/",
            "etc/github-copilot/",
            "programdata/github/copilot/",
        ],
        plugin_data: None,
        moved_by: &[("COPILOT_HOME", ".copilot")],
        clients: Names("copilot"),
        changes: &[
            Names("plugin|plugins disable|uninstall|remove|rm"),
            Names("config --rm|true|false|on|off disableAllHooks|hooks*|enabledPlugins*|trusted*"),
        ],
        skips: &[Names("--config-dir*")],
        skipped_by: Names::NONE,
    },
    Host {
        folders: Names(".opencode .config/opencode"),
        settings: Names("config.json plugin/ plugins/"),
        others: &[
            "opencode.json",
            "opencode.jsonc",
            "etc/opencode/",
            "programdata/opencode/",
        ],
        plugin_data: None,
        moved_by: &[
            ("XDG_CONFIG_HOME", ".config"),
            ("OPENCODE_CONFIG_DIR", ".opencode"),
            ("OPENCODE_CONFIG", "opencode.json"),
        ],
        clients: Names("opencode opencode-ai"),
        changes: &[Names("uninstall")],
        skips: &[Names("--pure|--pure=*")],
        skipped_by: Names("OPENCODE_PURE OPENCODE_DISABLE_PROJECT_CONFIG OPENCODE_CONFIG_CONTENT"),
    },
    Host {
        folders: Names(".qwen"),
        settings: Names("settings.json trustedfolders.json .env extensions/shellgate/"),
        others: &[
            "etc/qwen-code/",
            "application support/qwencode/",
            "programdata/qwen-code/",
        ],
        plugin_data: None,
        moved_by: &[
            ("QWEN_HOME", ".qwen"),
            ("QWEN_CODE_SYSTEM_SETTINGS_PATH", ".qwen/settings.json"),
            ("QWEN_CODE_SYSTEM_DEFAULTS_PATH", ".qwen/settings.json"),
            (
                "QWEN_CODE_TRUSTED_FOLDERS_PATH",
                ".qwen/trustedfolders.json",
            ),
        ],
        clients: Names("qwen qwen-code"),
        changes: &[Names("extensions disable|uninstall")],
        skips: &[Names("--bare|--bare=*|--safe-mode*|--safeMode*")],
        skipped_by: Names("QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE"),
    },
    Host {
        folders: Names(".pi .pi/agent"),
        settings: Names("settings.json trust.json extensions/"),
        others: &[],
        plugin_data: None,
        moved_by: &[("PI_CODING_AGENT_DIR", ".pi/agent")],
        clients: Names("pi pi-coding-agent"),
        changes: &[],
        skips: &[Names("--no-extensions|-ne|--no-approve|-na|--agent-dir*")],
        skipped_by: Names::NONE,
    },
    Host {
        folders: Names(".cursor"),
        settings: Names("hooks.json"),
        others: &[
            "etc/cursor/",
            "application support/cursor/hooks.json",
            "programdata/cursor/",
        ],
        plugin_data: None,
        moved_by: &[],
        clients: Names("cursor-agent"),
        changes: &[],
        skips: &[],
        skipped_by: Names::NONE,
    },
];

/// The variables that move any agent's files, each with the end of the usual path.
pub(crate) fn movers() -> impl Iterator<Item = (&'static str, &'static str)> {
    HOSTS.iter().flat_map(|it| it.moved_by).copied()
}
