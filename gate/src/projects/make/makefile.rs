//! A makefile's rules. Both branches of every condition are taken.

use std::collections::BTreeSet;

use super::Call;
use super::expand::{UNKNOWN, Variables, escaped, split_outside_references};
use crate::budget::{Budget, Limit, NODE_COST};
use crate::names::Names;
use crate::text::Hole;

/// How many pattern rules may follow one another. `%: %.in` would go on for ever.
const MAX_CHAIN: usize = 3;

/// Gives the texts of the files that an `include` names.
pub(crate) type Include<'a> = dyn FnMut(&str) -> Result<Vec<String>, Limit> + 'a;

#[derive(Clone, Default)]
struct Rule {
    targets: Vec<String>,
    prerequisites: Vec<String>,
    recipe: Vec<String>,
}

pub(crate) struct Makefile<'a> {
    budget: &'a Budget,
    variables: Variables<'a>,
    /// The variables that the call sets, and that the file cannot change.
    overridden: Vec<String>,
    rules: Vec<Rule>,
    included: Vec<String>,
    /// How many conditions are open.
    conditions: usize,
}

impl<'a> Makefile<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            variables: Variables::new(budget),
            overridden: Vec::new(),
            rules: Vec::new(),
            included: Vec::new(),
            conditions: 0,
        }
    }

    pub(crate) fn read(&mut self, text: &str, include: &mut Include<'_>) -> Result<(), Limit> {
        let _level = self.budget.nest()?;
        let mut lines = logical_lines(text).into_iter();
        let mut is_in_rule = false;
        while let Some(line) = lines.next() {
            self.budget.spend(NODE_COST + line.len())?;
            if let (Some(command), Some(rule), true) =
                (line.strip_prefix('\t'), self.rules.last_mut(), is_in_rule)
            {
                rule.recipe.push(command.to_owned());
                continue;
            }
            let line = line.replace("\\\n", " ");
            let line = split_outside_references(&line, '#')
                .first()
                .map_or("", |it| it.trim());
            let (first, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            match first {
                "" | "else" => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    self.conditions += 1;
                    self.variables.expansions(rest)?;
                }
                "endif" => self.conditions = self.conditions.saturating_sub(1),
                "define" => {
                    let body: Vec<String> = lines
                        .by_ref()
                        .take_while(|it| it.trim() != "endef")
                        .collect();
                    self.assign(rest.trim_end_matches(['=', ':', ' ']), &body.join("\n"))?;
                }
                "include" | "-include" | "sinclude" => {
                    for name in self.words(rest)? {
                        if !self.included.contains(&name) {
                            self.included.push(name.clone());
                            include(&name)?
                                .iter()
                                .try_for_each(|text| self.read(text, include))?;
                        }
                    }
                }
                _ => is_in_rule = self.statement(line)?,
            }
        }
        Ok(())
    }

    fn words(&mut self, text: &str) -> Result<Vec<String>, Limit> {
        let expansions = self.variables.expansions(text)?.join(" ");
        Ok(expansions
            .split_whitespace()
            .filter(|it| *it != "|")
            .map(str::to_owned)
            .collect())
    }

    /// Reads an assignment or a rule, and returns whether it was a rule.
    fn statement(&mut self, line: &str) -> Result<bool, Limit> {
        let before = |separator| {
            split_outside_references(line, separator)
                .first()
                .copied()
                .unwrap_or_default()
        };
        let after = |start: &str| line.get(start.len() + 1..).unwrap_or_default();
        let (name, targets) = (before('='), before(':'));
        if name.len() < line.len() && name.len() < before(';').len() {
            // A variable for one target is taken to be an alternative for all.
            let general = name.trim_end_matches(':').rsplit_once(':');
            let is_for_target = usize::from(general.is_some());
            self.conditions += is_for_target;
            self.assign(
                general.map_or(name, |(targets, _)| {
                    name.get(targets.len() + 1..).unwrap_or(name)
                }),
                after(name),
            )?;
            self.conditions -= is_for_target;
            return Ok(false);
        } else if targets.len() == line.len() {
            return self.variables.expansions(line).map(|_| false);
        }
        let rest = after(targets).trim_start_matches(':');
        let (prerequisites, command) = rest
            .split_once(';')
            .map_or((rest, None), |it| (it.0, Some(it.1)));
        let rule = Rule {
            targets: self.words(targets)?,
            prerequisites: self.words(prerequisites)?,
            recipe: Vec::from_iter(command.map(str::to_owned)),
        };
        self.rules.push(rule);
        Ok(true)
    }

    /// `left` is all that stands before the equals sign.
    fn assign(&mut self, left: &str, value: &str) -> Result<(), Limit> {
        let words = left.trim_end_matches([':', '?', '+', '!']);
        let name = words.split_whitespace().last().unwrap_or_default();
        let value = value.trim_start();
        let mut values = match left.chars().last() {
            Some(':') => self
                .variables
                .expansions(value)?
                .iter()
                .map(|it| escaped(it))
                .collect(),
            Some('!') => {
                self.variables.expansions(&format!("$(shell {value})"))?;
                vec![escaped(UNKNOWN)]
            }
            _ => vec![value.to_owned()],
        };
        if left.starts_with("override ") {
            self.overridden.push(name.to_owned());
        } else if self.overridden.iter().any(|it| it == name) {
            return Ok(());
        }
        let is_certain = self.conditions == 0;
        let old = self.variables.values(name);
        match left.chars().last() {
            Some('+') if !old.is_empty() => old.iter_mut().for_each(|it| it.extend([" ", value])),
            _ if is_certain && !left.ends_with('?') => *old = values,
            _ => old.append(&mut values),
        }
        Ok(())
    }

    /// The shell commands that the call may run.
    pub(crate) fn commands(mut self, call: &Call) -> Result<Vec<String>, Limit> {
        let mut goals = call.targets.clone();
        if goals.is_empty() {
            goals = self.default_goals()?;
        }
        // make first brings the files that it includes up to date.
        goals.extend_from_slice(&self.included);
        let rules = std::mem::take(&mut self.rules);
        let mut pending: Vec<(String, usize)> = goals.into_iter().map(|goal| (goal, 0)).collect();
        let mut seen = BTreeSet::new();
        while let Some((target, chain)) = pending.pop() {
            if !seen.insert(target.clone()) {
                continue;
            }
            self.budget
                .spend(rules.iter().map(|it| 8 * it.targets.len()).sum())?;
            for (rule, stem) in rules_for(&rules, &target, chain < MAX_CHAIN) {
                let prerequisites = rule
                    .prerequisites
                    .iter()
                    .map(|it| it.replace('%', stem.unwrap_or("%")));
                let prerequisites: Vec<String> = prerequisites.collect();
                let first = prerequisites.first().cloned().unwrap_or_default();
                for (name, value) in [
                    ("@", target.clone()),
                    ("<", first),
                    ("^", prerequisites.join(" ")),
                ] {
                    *self.variables.values(name) = vec![escaped(&value)];
                }
                rule.recipe
                    .iter()
                    .try_for_each(|line| self.run(line, call.is_dry))?;
                let chain = if stem.is_some() { chain + 1 } else { 0 };
                pending.extend(prerequisites.into_iter().map(|it| (it, chain)));
            }
        }
        let mut seen = BTreeSet::new();
        self.variables.commands.retain(|it| seen.insert(it.clone()));
        Ok(self.variables.commands)
    }

    fn default_goals(&mut self) -> Result<Vec<String>, Limit> {
        if !self.variables.values(".DEFAULT_GOAL").is_empty() {
            return self.words("$(.DEFAULT_GOAL)");
        }
        let is_ordinary =
            |it: &&String| !it.contains('%') && (!it.starts_with('.') || it.contains('/'));
        Ok(Vec::from_iter(
            self.rules
                .iter()
                .flat_map(|it| &it.targets)
                .find(is_ordinary)
                .cloned(),
        ))
    }

    fn run(&mut self, line: &str, is_dry: bool) -> Result<(), Limit> {
        for command in self.variables.expansions(line)? {
            // Even `make -n` runs these.
            let is_forced = command.trim_start_matches(['@', '-', ' ']).starts_with('+')
                || line.contains("MAKE");
            let lines = logical_lines(&command);
            let lines = lines
                .iter()
                .map(|it| it.trim_start_matches(['@', '-', '+', ' ', '\t']));
            let lines = lines.filter(|it| !it.is_empty() && (is_forced || !is_dry));
            self.variables.commands.extend(lines.map(str::to_owned));
        }
        Ok(())
    }
}

/// The rules that may make `target`, each with the stem that its pattern matched.
fn rules_for<'r>(
    rules: &'r [Rule],
    target: &'r str,
    takes_patterns: bool,
) -> Vec<(&'r Rule, Option<&'r str>)> {
    let is_any = target.starts_with(Hole::is_marker);
    let target = target.trim_start_matches("./");
    let names = |it: &String| {
        it.trim_start_matches("./") == target || (is_any && !Names(".PHONY .SUFFIXES").contains(it))
    };
    let mut found: Vec<_> = rules
        .iter()
        .filter(|rule| rule.targets.iter().any(names))
        .map(|rule| (rule, None))
        .collect();
    if takes_patterns && found.iter().all(|(rule, _)| rule.recipe.is_empty()) {
        let stem = |pattern: &String| {
            let (before, after) = if pattern == ".DEFAULT" {
                ("", "")
            } else {
                pattern.split_once('%')?
            };
            target.strip_prefix(before)?.strip_suffix(after)
        };
        found.extend(
            rules
                .iter()
                .filter_map(|rule| Some((rule, Some(rule.targets.iter().find_map(stem)?)))),
        );
    }
    found
}

/// The lines, each with those that a backslash joins to it.
fn logical_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        match lines.last_mut() {
            Some(last) if last.ends_with('\\') => last.extend(["\n", line]),
            _ => lines.push(line.to_owned()),
        }
    }
    lines
}
