//! One session of a real client, in which the mock makes a list of calls.

use std::process::{Command, Stdio};

use super::clients::Client;
use crate::mock_model::ToolCall;
use crate::mock_model::mock::Model;
use crate::sandbox::{AGENTS_PATH, GATE, HOME, PROJECT, Sandbox};
use crate::world::Run;

pub(super) struct Session<'a> {
    client: &'a Client,
    is_behind_run: bool,
    options: &'a [&'a str],
}

/// A program as the user starts it.
pub(super) fn command(_: &Sandbox, program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().stdin(Stdio::null()).envs([
        ("HOME", HOME),
        ("PATH", &format!("{HOME}/bin:{AGENTS_PATH}")),
        ("PWD", PROJECT),
        ("SHELL", "/bin/bash"),
        ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
    ]);
    command
}

impl<'a> Session<'a> {
    pub(super) fn of(client: &'a Client) -> Self {
        Self {
            client,
            is_behind_run: false,
            options: &[],
        }
    }

    /// Under `shellgate run`.
    pub(super) fn behind_run(self) -> Self {
        Self {
            is_behind_run: true,
            ..self
        }
    }

    /// With more arguments for the client.
    pub(super) fn with(self, options: &'a [&'a str]) -> Self {
        Self { options, ..self }
    }

    /// What the model is told of each call.
    pub(super) fn play<const N: usize>(
        &self,
        sandbox: &Sandbox,
        calls: [ToolCall; N],
    ) -> [String; N] {
        self.improvise(sandbox, move |told| calls.get(told.len()).cloned())
    }

    /// The same where a call depends on earlier results.
    pub(super) fn improvise<const N: usize>(
        &self,
        sandbox: &Sandbox,
        next: impl Fn(&[String]) -> Option<ToolCall> + Send + Sync + 'static,
    ) -> [String; N] {
        let model = Model::play(next).unwrap();
        let (name, start) = (self.client.name, (self.client.start)(&model.url));
        let mut client = command(sandbox, if self.is_behind_run { GATE } else { name });
        if self.is_behind_run {
            client.args(["run", "--", name]);
        }
        let variables = start.variables.split_whitespace();
        client.envs(variables.map(|it| it.split_once('=').unwrap()));
        client.args(start.arguments.split_whitespace());
        let run = Run::of(client.args(self.options));
        let told = model.told().unwrap_or_default();
        // A failing test shows it.
        println!("{name} told the model {told:#?}");
        told.try_into()
            .unwrap_or_else(|_| panic!("{name} did not make {N} calls: {}", run.text()))
    }
}
