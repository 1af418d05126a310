//! Which scripts of a `package.json` a call of npm or one of its kin runs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::names::Names;
use crate::text::{Hole, Text};

pub(crate) const MANIFEST: &str = "package.json";

/// Options whose value is the package's folder.
const FOLDER_OPTIONS: Names = Names("-C --prefix --cwd --dir");

/// Options whose value picks packages of a workspace.
const PACKAGE_OPTIONS: Names = Names("-w --workspace -F --filter");

/// Options that pick every package of a workspace.
const ALL_PACKAGES: Names = Names("-r -ws --recursive --workspaces");

/// What a package's own installation runs.
const INSTALLATION: &str = "install prepublish prepare";

/// The arguments of one call.
#[derive(Default)]
pub(crate) struct Call {
    pub(crate) folder: Option<Text>,
    /// Names or folders of packages in the workspace. A hole stands for any.
    pub(crate) packages: Vec<Text>,
    /// The scripts that it names, each of which brings its `pre` and `post` scripts.
    scripts: Vec<String>,
    /// What it appends to the script.
    pub(crate) arguments: Vec<Text>,
}

impl Call {
    pub(crate) fn new(program: &str, arguments: &[Text]) -> Option<Self> {
        if let ("corepack", Some((manager, rest))) = (program, arguments.split_first()) {
            return Self::new(manager.as_str().trim_start_matches("corepack"), rest);
        }
        let runs_all = Names("npm-run-all run-p run-s").contains(program);
        let is_node =
            program == "node" && arguments.first().is_some_and(|it| it.as_str() == "--run");
        if !(runs_all || is_node || Names("npm pnpm yarn bun").contains(program)) {
            return None;
        }
        let mut call = Self::default();
        let mut operands = call.take_options(program, arguments)?.into_iter();
        let mut next = || operands.next().map(|it| it.as_str().to_owned());
        let mut command =
            next().unwrap_or_else(|| if program == "yarn" { "install" } else { "" }.to_owned());
        if command == "workspace" {
            call.packages.extend(next().map(|name| Text::new(&name, 0)));
            command = next()?;
        }
        let has = |option| arguments.iter().any(|it| it.as_str() == option);
        let scripts = match command.as_str() {
            _ if runs_all => arguments
                .iter()
                .map(Text::as_str)
                .collect::<Vec<_>>()
                .join(" "),
            "run" | "run-script" | "rum" | "urn" => next()?,
            "t" | "tst" => "test".to_owned(),
            "restart" => "restart stop start".to_owned(),
            _ if has("--ignore-scripts") && !Names("test start stop").contains(&command) => {
                return None;
            }
            // With a package to add, the project's own scripts do not run.
            "install" | "i" | "ci" if next().is_none() => INSTALLATION.to_owned(),
            "publish" => "publish prepublishOnly pack prepare".to_owned(),
            "pack" => "pack prepare".to_owned(),
            _ if program == "npm" && !Names("test start stop version").contains(&command) => {
                return None;
            }
            _ => command,
        };
        call.scripts = scripts.split(' ').map(str::to_owned).collect();
        call.arguments.splice(..0, operands);
        Some(call)
    }

    /// Returns the operands before `--`, or `None` if the call only asks for help.
    fn take_options(&mut self, program: &str, arguments: &[Text]) -> Option<Vec<Text>> {
        let mut operands = Vec::new();
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            let (name, attached) = word
                .split_once('=')
                .map_or((word.clone(), None), |it| (it.0, Some(it.1)));
            let mut value = || attached.clone().or_else(|| rest.next().cloned());
            match name.as_str() {
                "--" => self.arguments.extend(rest.by_ref().cloned()),
                // After a script's name, the other managers hand these on to it.
                "--help" | "-h" | "--version" | "-v" if operands.is_empty() || program == "npm" => {
                    return None;
                }
                "-w" if program == "pnpm" => {}
                "--cache" | "--loglevel" | "--registry" | "--script-shell" | "--userconfig" => {
                    _ = value();
                }
                option if FOLDER_OPTIONS.contains(option) => self.folder = value(),
                option if PACKAGE_OPTIONS.contains(option) => self.packages.extend(value()),
                option if ALL_PACKAGES.contains(option) => {
                    self.packages.push(Text::hole(Hole::Computed, 0));
                }
                option if option.starts_with('-') => {}
                _ => operands.push(word.clone()),
            }
        }
        Some(operands)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    name: Value,
    scripts: BTreeMap<String, Value>,
}

impl Manifest {
    /// A package manager runs nothing from a file that it cannot read.
    pub(crate) fn read(text: &str) -> Self {
        let value: Value = serde_json::from_str(text).unwrap_or_default();
        serde_json::from_value(value).unwrap_or_default()
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_str().unwrap_or_default()
    }

    /// The shell text of each script that the call runs.
    pub(crate) fn commands<'a>(&'a self, call: &'a Call) -> impl Iterator<Item = &'a str> {
        let is_named = |name: &str| {
            call.scripts.iter().any(|script| {
                match script.split_once(|it| it == '*' || Hole::is_marker(it)) {
                    Some((start, _)) => name.starts_with(start),
                    None => name == script,
                }
            })
        };
        let runs = move |name: &str| {
            ["", "pre", "post"]
                .iter()
                .filter_map(|it| name.strip_prefix(it))
                .any(is_named)
        };
        self.scripts
            .iter()
            .filter(move |(name, _)| runs(name))
            .filter_map(|(_, command)| command.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(line: &str) -> String {
        let scripts =
            r#"{"scripts": {"a": "A", "prea": "P", "a:b": "B", "test": "T", "prepare": "I"}}"#;
        let words = Text::new(line, 0).split(|it| it == ' ');
        let call = Call::new(words[0].as_str(), &words[1..]).unwrap_or_default();
        Manifest::read(scripts).commands(&call).collect()
    }

    #[test]
    fn a_call_runs_the_scripts_that_it_names() {
        for (line, expected) in [
            ("npm --loglevel warn run -s a -- test", "AP"),
            ("npm a", ""),
            ("yarn a", "AP"),
            ("node --run a:b", "B"),
            ("npm t", "T"),
            ("run-s test a:*", "BT"),
            ("npm ci", "I"),
            ("yarn", "I"),
            ("npm ci --ignore-scripts", ""),
            ("npm install left-pad", ""),
            ("cargo test", ""),
        ] {
            assert_eq!(commands(line), expected, "{line}");
        }
    }
}
