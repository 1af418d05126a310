//! Which scripts of a `package.json` a call of npm or one of its kin runs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::names::Names;
use crate::programs::{Table, Trait};
use crate::text::{Hole, Text};

pub(crate) const MANIFEST: &str = "package.json";

/// Where pnpm lists the packages of a workspace.
pub(crate) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

/// Options whose value is the package's folder.
const FOLDER_OPTIONS: Names = Names("-C --prefix --cwd --dir");

/// Options whose value picks packages of a workspace.
const PACKAGE_OPTIONS: Names = Names("-w --workspace -F --filter");

/// Options that pick every package of a workspace.
const ALL_PACKAGES: Names = Names("-r -ws --recursive --workspaces");

/// What a package's own installation runs.
const INSTALLATION: &str = "install prepublish prepare";

/// The arguments of one call.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Call {
    pub(crate) folder: Option<Text>,
    /// Names or folders of packages in the workspace. A hole stands for any.
    pub(crate) packages: Vec<Text>,
    /// The scripts that it names, each of which brings its `pre` and `post` scripts.
    pub(crate) scripts: Vec<String>,
    /// What it appends to the script.
    arguments: Vec<Text>,
}

impl Call {
    pub(crate) fn new(table: &Table, program: &str, arguments: &[Text]) -> Option<Self> {
        let is = |wanted| table.has(wanted, program);
        let is_with = |wanted, word: &str| table.has(wanted, &[program, ":", word].concat());
        let runs_all = is(Trait::RunsEachScript);
        match arguments.split_first() {
            Some((manager, rest))
                if is(Trait::StartsManager) && table.has(Trait::RunsPackage, manager.as_str()) =>
            {
                return Self::new(table, manager.as_str(), rest);
            }
            _ if runs_all || is(Trait::RunsPackage) => {}
            Some((first, _))
                if first.as_str().starts_with("--")
                    && is_with(Trait::RunsPackage, first.as_str()) => {}
            _ => return None,
        }
        let mut call = Self::default();
        let mut operands = call.take_options(program, arguments)?.into_iter();
        let mut next = || operands.next().map(|it| it.as_str().to_owned());
        let mut command = next().unwrap_or_else(|| {
            if is(Trait::InstallsByDefault) {
                "install"
            } else {
                ""
            }
            .to_owned()
        });
        if command == "workspace" {
            call.packages.extend(next().map(|name| Text::new(&name, 0)));
            command = next()?;
        } else if command == "workspaces" {
            call.packages.push(Text::hole(Hole::Computed, 0));
            command = std::iter::from_fn(&mut next).find(|it| it != "foreach")?;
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
            _ if is(Trait::NeedsRunVerb)
                && !Names("test start stop version").contains(&command) =>
            {
                return None;
            }
            verb if is_with(Trait::OwnVerb, verb) => return None,
            _ => command,
        };
        call.scripts = scripts.split(' ').map(str::to_owned).collect();
        call.arguments.splice(..0, operands.filter(|_| !runs_all));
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

/// Of a key that is given twice, the last value counts.
type Object<'t> = BTreeMap<String, &'t RawValue>;

pub(crate) struct Manifest<'t> {
    text: &'t str,
    fields: Object<'t>,
}

impl<'t> Manifest<'t> {
    /// A package manager runs nothing from a file that it cannot read.
    pub(crate) fn read(text: &'t str) -> Self {
        let fields = serde_json::from_str(text).unwrap_or_default();
        Self { text, fields }
    }

    fn field<T: Deserialize<'t>>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.fields.get(name)?.get()).ok()
    }

    /// Whether a filter may pick this package by its name.
    pub(crate) fn fits(&self, filter: &Text) -> bool {
        let name: String = self.field("name").unwrap_or_default();
        // pnpm's dots add the packages that it depends on, which are not followed.
        let filter = filter
            .as_str()
            .trim_end_matches("...")
            .trim_end_matches('^');
        match filter.split_once(|it| it == '*' || Hole::is_marker(it)) {
            Some((start, _)) => name.starts_with(start) || start.starts_with('.'),
            None => name == filter || name.split_once('/').is_some_and(|it| it.1 == filter),
        }
    }

    /// The patterns for the packages of its workspace.
    pub(crate) fn members(&self) -> Vec<String> {
        let listed: Value = self.field("workspaces").unwrap_or_default();
        let patterns = listed.get("packages").unwrap_or(&listed);
        Vec::deserialize(patterns).unwrap_or_default()
    }

    /// The shell text of each script that the call runs, with its offset in the file.
    pub(crate) fn commands(&self, call: &Call) -> Vec<(String, usize)> {
        let is_named = |name: &str| {
            call.scripts.iter().any(|script| {
                match script.split_once(|it| it == '*' || Hole::is_marker(it)) {
                    Some((start, _)) => name.starts_with(start),
                    None => name == script,
                }
            })
        };
        let quote = |it: &Text| format!(" '{}'", it.as_str().replace('\'', r"'\''"));
        let command = |(name, value): (String, &RawValue)| {
            let around = ["pre", "post"]
                .iter()
                .filter_map(|it| name.strip_prefix(it))
                .any(is_named);
            let mut command: String = serde_json::from_str(value.get())
                .ok()
                .filter(|_| around || is_named(&name))?;
            command.extend(call.arguments.iter().filter(|_| !around).map(quote));
            Some((
                command,
                value.get().as_ptr().addr() - self.text.as_ptr().addr(),
            ))
        };
        let scripts: Object<'t> = self.field("scripts").unwrap_or_default();
        scripts.into_iter().filter_map(command).collect()
    }
}

/// The patterns under `packages` in pnpm's file.
pub(crate) fn pnpm_members(text: &str) -> Vec<String> {
    let mut lines = text.lines().skip_while(|it| !it.starts_with("packages:"));
    let first = lines.next().and_then(|it| it.strip_prefix("packages:"));
    let listed = lines.take_while(|it| !it.starts_with(char::is_alphabetic));
    let items = first
        .into_iter()
        .chain(listed)
        .filter_map(|it| it.split('#').next())
        .flat_map(|it| it.split(','));
    let patterns = items.map(|it| {
        it.trim_start_matches([' ', '-'])
            .trim_matches([' ', '[', ']', '"', '\''])
    });
    patterns
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(line: &str) -> String {
        let scripts =
            r#"{"scripts": {"a": "A", "prea": "P", "a:b": "B", "test": "T", "prepare": "I"}}"#;
        let words = Text::new(line, 0).split(|it| it == ' ');
        let call = Call::new(&Table::default(), words[0].as_str(), &words[1..]).unwrap_or_default();
        let commands = Manifest::read(scripts).commands(&call).into_iter();
        commands.map(|(command, _)| command).collect()
    }

    #[test]
    fn a_call_runs_the_scripts_that_it_names() {
        for (line, expected) in [
            ("npm --loglevel warn run -s a -- test", "A 'test'P"),
            ("bun test", ""),
            ("bun run test", "T"),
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
