//! A makefile's rules. Both branches of every condition are taken.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Call;
use super::expand::{UNDEFINED, UNKNOWN, Variables, escaped, split_outside_references};
use crate::budget::{Budget, Limit, MAX_WORK, NODE_COST};
use crate::names::Names;
use crate::source::{Location, SourceFile};
use crate::text::Hole;

/// How many pattern rules may follow one another. `%: %.in` would go on for ever.
const MAX_CHAIN: usize = 3;

/// Gives the files that an `include` names.
pub(crate) type Include<'a> = dyn FnMut(&str) -> Result<Vec<Rc<SourceFile>>, Limit> + 'a;

#[derive(Clone, Default)]
struct Rule {
    targets: Vec<String>,
    prerequisites: Vec<String>,
    recipe: Vec<(String, Location)>,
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
    /// The shell commands so far, each with the line that runs it.
    commands: Vec<(String, Location)>,
}

impl<'a> Makefile<'a> {
    pub(crate) fn new(budget: &'a Budget, call: &Call) -> Self {
        let mut variables = Variables::new(budget);
        *variables.values("MAKECMDGOALS") = vec![escaped(&call.targets.join(" "))];
        Self {
            budget,
            variables,
            commands: Vec::new(),
            overridden: Vec::new(),
            rules: Vec::new(),
            included: Vec::new(),
            conditions: 0,
        }
    }

    pub(crate) fn read(
        &mut self,
        file: &Rc<SourceFile>,
        call: &Call,
        include: &mut Include<'_>,
    ) -> Result<(), Limit> {
        *self.variables.values("MAKEFILE_LIST") = vec![escaped(&file.path)];
        for lines in &call.lines {
            self.read_file(&SourceFile::new(&file.path, lines), include)?;
        }
        self.read_file(file, include)
    }

    pub(crate) fn has_dropped_values(&self) -> bool {
        self.variables.has_dropped_values
    }

    /// Takes the commands that expansions have run since the last time.
    fn note_commands(&mut self, location: &Location) {
        let commands = self.variables.commands.drain(..);
        self.commands
            .extend(commands.map(|it| (it, location.clone())));
    }

    fn read_file(&mut self, file: &Rc<SourceFile>, include: &mut Include<'_>) -> Result<(), Limit> {
        let (_level, _own_work) = (self.budget.nest()?, self.budget.apart(MAX_WORK));
        let mut lines = logical_lines(&file.text).into_iter();
        let mut is_in_rule = false;
        while let Some((line, offset)) = lines.next() {
            self.budget.spend(NODE_COST + line.len())?;
            let location = file.at(offset);
            if let (Some(command), Some(rule), true) =
                (line.strip_prefix('\t'), self.rules.last_mut(), is_in_rule)
            {
                rule.recipe.push((command.to_owned(), location));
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
                        .map(|(line, _)| line)
                        .take_while(|it| it.trim() != "endef")
                        .collect();
                    self.assign(rest.trim_end_matches(['=', ':', ' ']), &body.join("\n"))?;
                }
                "include" | "-include" | "sinclude" => {
                    let names = self.words(rest)?;
                    self.note_commands(&location);
                    for name in names {
                        if !self.included.contains(&name) {
                            self.included.push(name.clone());
                            include(&name)?
                                .iter()
                                .try_for_each(|file| self.read_file(file, include))?;
                        }
                    }
                }
                _ => is_in_rule = self.statement(line, &location)?,
            }
            self.note_commands(&location);
        }
        Ok(())
    }

    fn words(&mut self, text: &str) -> Result<Vec<String>, Limit> {
        let expansions = self
            .variables
            .expansions(text)?
            .join(" ")
            .replace(UNDEFINED, "");
        Ok(expansions
            .split_whitespace()
            .filter(|it| *it != "|")
            .map(str::to_owned)
            .collect())
    }

    /// Reads an assignment or a rule, and returns whether it was a rule.
    fn statement(&mut self, line: &str, location: &Location) -> Result<bool, Limit> {
        let before = |separator| {
            split_outside_references(line, separator)
                .first()
                .copied()
                .unwrap_or_default()
        };
        let after = |start: &str| line.get(start.len() + 1..).unwrap_or_default();
        let (name, targets) = (before('='), before(':'));
        if name.len() < before(';').len() {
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
        let mut rule = Rule {
            targets: self.words(targets)?,
            prerequisites: self.words(prerequisites)?,
            recipe: Vec::from_iter(command.map(|it| (it.to_owned(), location.clone()))),
        };
        // What is not known is no evidence of any target, not even of one that is unknown too.
        rule.prerequisites.retain(|it| it != UNKNOWN);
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
            _ => {
                values.retain(|it| !old.contains(it));
                old.append(&mut values);
            }
        }
        Ok(())
    }

    /// The shell commands that the call may run.
    pub(crate) fn commands(&mut self, call: &Call) -> Result<Vec<(String, Location)>, Limit> {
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
                    ("*", stem.unwrap_or_default().to_owned()),
                    ("<", first),
                    ("^", prerequisites.join(" ")),
                ] {
                    *self.variables.values(name) = vec![escaped(&value)];
                }
                for (line, location) in &rule.recipe {
                    self.run(line, call.is_dry)?;
                    self.note_commands(location);
                }
                let chain = if stem.is_some() { chain + 1 } else { 0 };
                pending.extend(prerequisites.into_iter().map(|it| (it, chain)));
            }
        }
        let mut seen = BTreeSet::new();
        self.commands.retain(|(it, _)| seen.insert(it.clone()));
        Ok(std::mem::take(&mut self.commands))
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
            let lines = lines.iter().map(|(it, _)| without_prefixes(it));
            let lines = lines.filter(|it| !it.is_empty() && (is_forced || !is_dry));
            self.variables.commands.extend(lines.map(str::to_owned));
        }
        Ok(())
    }
}

/// A recipe's line without the signs that tell make how to run it, as in `$(QUIET)@echo`.
fn without_prefixes(line: &str) -> &str {
    let line = line.trim_start_matches(['@', '-', '+', ' ', '\t']);
    match line.strip_prefix(UNDEFINED) {
        Some(rest) if rest.starts_with(['@', '-', '+']) => without_prefixes(rest),
        _ => line,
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

/// The lines, each with those that a backslash joins to it, and with its offset.
fn logical_lines(text: &str) -> Vec<(String, usize)> {
    let mut lines: Vec<(String, usize)> = Vec::new();
    let mut offset = 0;
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_end_matches(['\r', '\n']);
        match lines.last_mut() {
            Some((last, _)) if last.ends_with('\\') => last.extend(["\n", line]),
            _ => lines.push((line.to_owned(), offset)),
        }
        offset += whole.len();
    }
    lines
}
