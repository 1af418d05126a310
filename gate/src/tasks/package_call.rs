//! Which scripts a call of npm or one of its kin names.

use crate::budget::{Budget, Limit, NODE_COST};
use crate::names::Names;
use crate::programs::{Table, Trait};
use crate::text::{Hole, Text};

/// Options whose value is the package's folder.
const FOLDER_OPTIONS: Names = Names("-C --prefix --cwd --dir");

/// Options whose value picks packages of a workspace.
const PACKAGE_OPTIONS: Names = Names("-w --workspace -F --filter --filter-prod");

/// Options that pick every package of a workspace.
const ALL_PACKAGES: Names = Names("-r -ws --recursive --workspaces --ws");

/// Other options that take the next word.
const VALUED: Names = Names(
    "--cache --cache-folder --elide-lines --env-file --include --loglevel --modules-folder --mutex
    --network-timeout --node-options --omit --otp --registry --reporter --resume-from --script-shell
    --tag --userconfig --workspace-concurrency",
);

/// Options that take none but `true` or `false`. Any other but `--no-…` is read both ways.
const SWITCHES: Names = Names(
    "-A -B -D -E -O -P -S -b -d -f -g -p -q -s -y --aggregate-output --all --bun --color --dev --dry-run
    --exact --force --foreground-scripts --frozen-lockfile --global --hot --if-present
    --ignore-engines --ignore-scripts --immutable --include-workspace-root --json --legacy-peer-deps
    --non-interactive --offline --package-lock-only --parallel --prefer-offline --prod --production
    --quiet --run --save --save-dev --save-exact --save-optional --save-peer --save-prod --sequential
    --silent --stream --topological --verbose --watch --workspace-root --yes",
);

/// Each unknown option doubles the ways to read a call. Further ones are taken for switches.
const MAX_UNKNOWN: u32 = 4;

const INSTALLING: Names = Names("ci clean-install i ic in ins inst install install-clean isntall");
const INSTALLING_AND_TESTING: Names = Names("cit install-ci-test install-test it sit");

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
    /// The command that it starts if there is no such script.
    pub(crate) fallback: Vec<Text>,
    /// What it appends to the script.
    pub(super) arguments: Vec<Text>,
}

/// One way to read what a call leaves open.
struct Reading {
    /// One bit for each unknown option, which is set if it takes the next word.
    valued: u32,
    unknown: u32,
    /// Whether all after the script's name belongs to the script.
    hands_on: bool,
}

impl Call {
    /// Each way to read the call in which it runs a script.
    pub(crate) fn readings(
        table: &Table,
        program: &str,
        arguments: &[Text],
        budget: &Budget,
    ) -> Result<Vec<Self>, Limit> {
        let is = |wanted| table.has(wanted, program);
        match arguments.split_first() {
            Some((manager, rest))
                if is(Trait::StartsManager) && table.has(Trait::RunsPackage, manager.as_str()) =>
            {
                return Self::readings(table, manager.as_str(), rest, budget);
            }
            _ if is(Trait::RunsEachScript) || is(Trait::RunsPackage) => {}
            Some((first, _))
                if first.as_str().starts_with("--")
                    && table.has(Trait::RunsPackage, &[program, ":", first.as_str()].concat()) => {}
            _ => return Ok(Vec::new()),
        }
        let mut calls: Vec<Self> = Vec::new();
        let (mut valued, mut unknown) = (0, 0);
        while valued < 1 << unknown.min(MAX_UNKNOWN) {
            budget.spend(arguments.iter().map(|it| it.len() + NODE_COST).sum())?;
            // Only npm certainly takes options after the script's name for its own.
            for hands_on in [false, !is(Trait::NeedsRunVerb)] {
                let mut reading = Reading {
                    valued,
                    unknown: 0,
                    hands_on,
                };
                let call = Self::new(table, program, arguments, &mut reading);
                calls.extend(call.filter(|new| !calls.iter().any(|it| it.runs_as(new))));
                unknown = unknown.max(reading.unknown);
            }
            valued += 1;
        }
        Ok(calls)
    }

    fn runs_as(&self, other: &Self) -> bool {
        (&self.folder, &self.packages, &self.scripts)
            == (&other.folder, &other.packages, &other.scripts)
    }

    fn new(
        table: &Table,
        program: &str,
        arguments: &[Text],
        reading: &mut Reading,
    ) -> Option<Self> {
        let is = |wanted| table.has(wanted, program);
        let runs_all = is(Trait::RunsEachScript);
        let mut call = Self::default();
        let mut operands = call.take_options(program, arguments, reading)?.into_iter();
        let mut verb = match operands.next() {
            None if is(Trait::InstallsByDefault) => Text::new("install", 0),
            first => first?,
        };
        if verb.as_str() == "workspace" {
            call.packages.extend(operands.next());
            verb = operands.next()?;
        } else if Names("workspaces recursive").contains(verb.as_str()) {
            call.packages.push(Text::hole(Hole::Computed, 0));
            verb = operands.find(|it| it.as_str() != "foreach")?;
        }
        let has = |option| arguments.iter().any(|it| it.as_str() == option);
        let mut named = None;
        let scripts = match verb.as_str() {
            _ if runs_all => Text::join(arguments, " ").as_str().to_owned(),
            "run" | "run-script" | "rum" | "urn" => as_wildcard(named.insert(operands.next()?)),
            "t" | "tst" => "test".to_owned(),
            "restart" => "restart stop start".to_owned(),
            verb if table.has(Trait::OwnVerb, &[program, ":", verb].concat()) => return None,
            "test" | "start" | "stop" => verb.as_str().to_owned(),
            _ if has("--ignore-scripts") && is(Trait::NeedsRunVerb) => return None,
            "publish" | "pack" if has("--ignore-scripts") => return None,
            // With a package to add, the project's own scripts do not run.
            verb if INSTALLING.contains(verb) => (operands.next().is_none()
                && !has("--ignore-scripts"))
            .then(|| INSTALLATION.to_owned())?,
            verb if INSTALLING_AND_TESTING.contains(verb) => format!("{INSTALLATION} test"),
            "publish" => "publish prepublishOnly pack prepare".to_owned(),
            "pack" => "pack prepare".to_owned(),
            "version" => "version".to_owned(),
            _ if is(Trait::NeedsRunVerb) => return None,
            _ => as_wildcard(named.insert(verb)),
        };
        call.scripts = scripts.split(' ').map(str::to_owned).collect();
        call.arguments.splice(..0, operands.filter(|_| !runs_all));
        if let Some(name) = named.filter(|_| !is(Trait::NeedsRunVerb)) {
            call.fallback = arguments
                .iter()
                .skip_while(|it| **it != name)
                .cloned()
                .collect();
        }
        Some(call)
    }

    /// Returns the operands before `--`, or `None` if the call only asks for help.
    fn take_options(
        &mut self,
        program: &str,
        mut rest: &[Text],
        reading: &mut Reading,
    ) -> Option<Vec<Text>> {
        let mut operands: Vec<Text> = Vec::new();
        while let Some(word) = rest.split_off_first() {
            let (name, attached) = word
                .split_once('=')
                .map_or((word.clone(), None), |it| (it.0, Some(it.1)));
            let next = rest
                .first()
                .map(Text::as_str)
                .filter(|it| !it.starts_with('-'));
            let mut value = || attached.clone().or_else(|| rest.split_off_first().cloned());
            match name.as_str() {
                "--" if operands.iter().any(may_name_script) => {
                    self.arguments.extend_from_slice(rest);
                    break;
                }
                // After a script's name, the other managers hand these on to it.
                "--help" | "-h" | "--version" | "-v" if operands.is_empty() || program == "npm" => {
                    return None;
                }
                "-w" if program == "pnpm" => {}
                option if FOLDER_OPTIONS.contains(option) => self.folder = value(),
                option if PACKAGE_OPTIONS.contains(option) => self.packages.extend(value()),
                option if ALL_PACKAGES.contains(option) => {
                    self.packages.push(Text::hole(Hole::Computed, 0));
                }
                option if !option.starts_with('-') => {
                    operands.push(word.clone());
                    if reading.hands_on && is_script(&operands) {
                        self.arguments.extend_from_slice(rest);
                        break;
                    }
                }
                _ if attached.is_some() || next.is_none() => {}
                option
                    if VALUED.contains(option)
                        || matches!(next, Some("true" | "false" | "always")) =>
                {
                    _ = value();
                }
                option
                    if SWITCHES.contains(option)
                        || option.starts_with("--no-")
                        || option == "--" => {}
                _ => {
                    if reading.unknown < MAX_UNKNOWN && reading.valued >> reading.unknown & 1 == 1 {
                        _ = value();
                    }
                    reading.unknown += 1;
                }
            }
        }
        Some(operands)
    }
}

fn may_name_script(operand: &Text) -> bool {
    !Names("run run-script").contains(operand.as_str())
}

/// Whether the operands are a script's name, perhaps after `run`, and no verb that has options.
fn is_script(operands: &[Text]) -> bool {
    let is_verb = |word: &str| {
        INSTALLING.contains(word)
            || Names("pack publish recursive workspace workspaces").contains(word)
    };
    operands.iter().any(may_name_script) && !operands.iter().any(|it| is_verb(it.as_str()))
}

/// pnpm takes a name between slashes for a regular expression, of which only a plain start is followed.
fn as_wildcard(name: &Text) -> String {
    match name
        .as_str()
        .strip_prefix('/')
        .filter(|it| it.ends_with('/'))
    {
        Some(pattern) => {
            let start = pattern.strip_prefix('^').filter(|it| !it.contains('|'));
            let mut parts = start
                .unwrap_or_default()
                .split(|it| r"$(*+./?[\{".contains(it));
            format!("{}*", parts.next().unwrap_or_default())
        }
        None => name.as_str().to_owned(),
    }
}
