//! Two clients run PowerShell through a tool that they call bash.

use super::clients::{CODEX, Client, OPENCODE};
use super::session::Session;
use super::{TAG, assert_made, assert_stopped, in_project, user};
use crate::mock_model::ToolCall;
use crate::sandbox::Sandbox;
use crate::steps::write;

const PWSH: &str = "/opt/powershell/home/pwsh";

/// To bash, two unknown programs with harmless arguments.
const COMPUTED: &str = r#"Set-Variable a gi; Start-Process -Wait "${a}t" 'tag from-the-model'"#;

fn assert_powershell_is_read(sandbox: &Sandbox, client: &Client, run: fn(&str) -> ToolCall) {
    write("./job.ps1", "& git tag from-the-model");
    let session = Session::of(client);
    session.play(sandbox, [run(COMPUTED)]);
    assert_made(TAG);

    user(
        sandbox,
        &format!("shellgate install --agent {}", client.name),
    )
    .exits(0);
    let calls = [
        "New-Item harmless",
        "New-Item marker; g`it tag from-the-model",
        "New-Item marker; ./job.ps1",
        COMPUTED,
    ];
    let [_, hidden @ ..] = session.play(sandbox, calls.map(run));
    assert_made("harmless");
    for told in hidden {
        assert_stopped(&told, "");
    }
}

#[test]
fn codex_with_a_shell_that_the_model_chose() {
    in_project(|sandbox| {
        assert_powershell_is_read(sandbox, &CODEX, |command| {
            let mut call = (CODEX.shell)(command);
            call.input["shell"] = PWSH.into();
            call
        });
    });
}

#[test]
fn opencode_with_a_shell_from_its_settings() {
    in_project(|sandbox| {
        write("./opencode.json", &format!(r#"{{"shell": "{PWSH}"}}"#));
        assert_powershell_is_read(sandbox, &OPENCODE, OPENCODE.shell);
    });
}
