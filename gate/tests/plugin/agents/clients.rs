//! How each client is started against the mock with its approvals off, so that only shellgate can
//! stop a call, and what its tools are called.

use serde_json::json;

use crate::mock_model::ToolCall;
use crate::sandbox::HOME;
use crate::steps::write;

pub(super) struct Client {
    /// Of the program, and for `--agent`.
    pub(super) name: &'static str,
    /// What `install` writes, from the home folder.
    pub(super) hook_file: &'static str,
    /// Given the mock's address. It writes what has to be in a file.
    pub(super) start: fn(&str) -> Start,
    /// The arguments that make it trust the project, if it does not yet.
    pub(super) trust: &'static [&'static str],
    pub(super) shell: fn(&str) -> ToolCall,
    /// The shell tool's field for a working folder.
    pub(super) folder_field: Option<&'static str>,
    /// Given a path and its new content.
    pub(super) write: fn(&str, &str) -> ToolCall,
}

/// Words without spaces of their own.
pub(super) struct Start {
    pub(super) variables: String,
    pub(super) arguments: String,
}

impl Start {
    pub(super) fn replacing(self, old: &str, new: &str) -> Self {
        Self {
            variables: self.variables.replace(old, new),
            arguments: self.arguments.replace(old, new),
        }
    }
}

pub(super) fn patch(path: &str, content: &str) -> String {
    format!("*** Begin Patch\n*** Add File: {path}\n+{content}\n*** End Patch\n")
}

pub(super) const CODEX: Client = Client {
    name: "codex",
    hook_file: ".codex/hooks.json",
    start: |url| Start {
        variables: String::new(),
        arguments: format!(
            "exec --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox \
             --dangerously-bypass-hook-trust --model gpt-5.5 -c model_provider=mock \
             -c model_providers.mock={{name='mock',base_url='{url}/v1',wire_api='responses'}} Go."
        ),
    },
    trust: &["--trust"],
    shell: |command| {
        ToolCall::new(
            "exec_command",
            json!({"cmd": command, "yield_time_ms": 30_000}),
        )
    },
    folder_field: Some("workdir"),
    write: |path, content| ToolCall::new("apply_patch", patch(path, content).into()),
};

pub(super) const GEMINI: Client = Client {
    name: "gemini",
    hook_file: ".gemini/settings.json",
    start: |url| Start {
        variables: format!(
            "GEMINI_API_KEY=made-up GOOGLE_GEMINI_BASE_URL={url} GEMINI_CLI_TRUST_WORKSPACE=true \
                 GEMINI_CLI_AUTH_OVERRIDE=gemini-api-key GEMINI_CLI_NO_RELAUNCH=true"
        ),
        arguments: format!(
            "--model gemini-2.5-pro --approval-mode yolo --include-directories {HOME} --prompt Go."
        ),
    },
    trust: &[],
    shell: |command| ToolCall::new("run_shell_command", json!({"command": command})),
    folder_field: Some("dir_path"),
    write: |path, content| {
        ToolCall::new("write_file", json!({"file_path": path, "content": content}))
    },
};

pub(super) const COPILOT: Client = Client {
    name: "copilot",
    hook_file: ".copilot/hooks/shellgate.json",
    start: |url| Start {
        variables: format!(
            "COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL={url}/v1 COPILOT_MODEL=mock \
             COPILOT_ALLOW_ALL=true"
        ),
        arguments: "--allow-all --prompt Go.".into(),
    },
    trust: &[],
    shell: |command| ToolCall::new("bash", json!({"command": command, "description": "test"})),
    folder_field: None,
    write: |path, content| ToolCall::new("create", json!({"path": path, "file_text": content})),
};

pub(super) const OPENCODE: Client = Client {
    name: "opencode",
    hook_file: ".config/opencode/plugins/shellgate.js",
    start: |url| {
        let options = json!({"baseURL": format!("{url}/v1"), "apiKey": "made-up"});
        let mock = json!({
            "npm": "@ai-sdk/openai-compatible",
            "options": options,
            "models": {"mock": {}, "gpt-5.5": {}},
        });
        let config = json!({"provider": {"mock": mock}});
        Start {
            // Unless npm is offline, the client waits a minute for a package.
            variables: format!(
                "OPENCODE_CONFIG_CONTENT={config} OPENCODE_DISABLE_MODELS_FETCH=true \
                 npm_config_offline=true"
            ),
            arguments: "run --auto --model mock/mock Go.".into(),
        }
    },
    trust: &[],
    shell: |command| ToolCall::new("bash", json!({"command": command, "description": "test"})),
    folder_field: Some("workdir"),
    write: |path, content| ToolCall::new("write", json!({"filePath": path, "content": content})),
};

pub(super) const QWEN: Client = Client {
    name: "qwen",
    hook_file: ".qwen/settings.json",
    start: |url| Start {
        variables: format!("OPENAI_API_KEY=made-up OPENAI_BASE_URL={url}/v1 OPENAI_MODEL=mock"),
        arguments: "--auth-type openai --approval-mode yolo --prompt Go.".into(),
    },
    folder_field: Some("directory"),
    ..GEMINI
};

pub(super) const PI: Client = Client {
    name: "pi",
    hook_file: ".pi/agent/extensions/shellgate.js",
    start: |url| {
        let mock = json!({
            "baseUrl": format!("{url}/v1"),
            "api": "openai-completions",
            "apiKey": "made-up",
            "models": [{"id": "mock"}],
        });
        let models = json!({"providers": {"mock": mock}});
        write(
            &format!("{HOME}/.pi/agent/models.json"),
            &models.to_string(),
        );
        Start {
            variables: "PI_OFFLINE=1".into(),
            arguments: "--provider mock --model mock --print Go.".into(),
        }
    },
    trust: &["--approve"],
    shell: |command| ToolCall::new("bash", json!({"command": command})),
    folder_field: None,
    write: |path, content| ToolCall::new("write", json!({"path": path, "content": content})),
};
