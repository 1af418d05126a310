//! For a client without command hooks: a JavaScript file of ours that starts the gate.

use std::io;

use super::{Launch, Wiring};

const HEADER: &str = "// `shellgate install` wrote this file, and replaces it.\nconst GATE = ";

/// What all shims share.
const SHARED: &str = include_str!("shim.js");

/// Ends the lines that make each part a module of its own, for the linter and the type check.
const LEFT_OUT: &str = "// not installed";

/// The part that knows the client.
pub(crate) struct Shim(pub(crate) &'static str);

impl Wiring for Shim {
    fn starts_backstop(&self) -> bool {
        true
    }

    fn launches(&self, text: Option<&str>) -> io::Result<Vec<Launch>> {
        let Some(text) = text else {
            return Ok(Vec::new());
        };
        // git may have checked it out with other line ends.
        let text = text.replace("\r\n", "\n");
        let line = text.strip_prefix(HEADER).and_then(|it| it.lines().next());
        let words = line.and_then(|it| serde_json::from_str(it.strip_suffix(';')?).ok());
        let launch = words.and_then(Launch::of);
        launch
            .map(|it| vec![it])
            .ok_or_else(|| io::Error::other("it is not a file that shellgate wrote; move it away"))
    }

    fn with(&self, text: Option<&str>, launch: Option<&Launch>) -> io::Result<Option<String>> {
        self.launches(text)?;
        Ok(launch.map(|launch| {
            let words: serde_json::Value = launch.words().collect();
            let lines = SHARED.lines().chain([""]).chain(self.0.lines());
            let code: Vec<&str> = lines.filter(|it| !it.ends_with(LEFT_OUT)).collect();
            let new = format!("{HEADER}{words};\n\n{}\n", code.join("\n"));
            text.filter(|it| it.replace("\r\n", "\n") == new)
                .map_or(new, str::to_owned)
        }))
    }
}
