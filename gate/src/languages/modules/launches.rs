//! Finds the calls in a module that start another program.

use std::collections::BTreeSet;

use super::values::{Link, Scope, Values, Words};
use super::{Launch, Program, Site};
use crate::budget::{Limit, NODE_COST};
use crate::languages::common::imports::offsets;
use crate::languages::common::outline::{Function, Outline, Role};
use crate::languages::common::tokens::{Kind, Token, statement};
use crate::names::Names;
use crate::text::{Hole, Text};

/// What libraries in any language call a function that starts a program.
const CONVENTIONAL: Names = Names("run call exec spawn system sh");

/// How many functions may hand a command on before one starts it.
const MAX_CHAIN: usize = 6;

/// How many of the values that a variable gets are followed.
const MAX_CHOICES: usize = 4;

/// Where a module starts something that matters, whichever program it is a part of.
#[derive(Default)]
pub(super) struct SpawnSites {
    calls: Vec<usize>,
    aliases: Vec<String>,
}

/// Other names that a module gives to the functions that start a program.
fn aliases<'o>(outline: &'o Outline, spawning: &[&str]) -> BTreeSet<&'o str> {
    let alias_at = |at: usize| {
        let is_value = !outline.is(at + 1, "(");
        // `run as r` and `{ exec: x }`
        if outline.is(at + 1, ":") || outline.word(at + 1) == "as" {
            return Some(outline.word(at + 2));
        }
        // `x = promisify(exec)` and `x = subprocess.run`
        let sign = (at.saturating_sub(8)..at).rfind(|it| outline.is(*it, "=;"))?;
        let is_same_line = outline
            .slice(sign..at + 1)
            .iter()
            .all(|it| it.indent.is_none());
        (is_value && is_same_line && outline.is(at - 1, "(.")).then(|| outline.word_before(sign, 1))
    };
    let names = (0..outline.tokens.len()).filter(|at| spawning.contains(&outline.word(*at)));
    names
        .filter_map(alias_at)
        .filter(|it| !it.is_empty())
        .collect()
}

/// The words before the unknown one, if that is the program or its first argument.
fn known_start<'w>(words: impl Iterator<Item = &'w str>) -> Option<Words> {
    let mut words = words.flat_map(|word| word.split(' '));
    let is_blank =
        |word: &str| word.starts_with(Hole::is_marker) && word.chars().all(Hole::is_marker);
    match (words.next()?, words.next()) {
        (first, _) if is_blank(first) => Some(Vec::new()),
        (first, Some(second)) if is_blank(second) => Some(vec![first.to_owned()]),
        _ => None,
    }
}

impl Program<'_> {
    /// Adds what the calls in one module may start, as far as `matters` takes an interest in the
    /// words. At a limit, what has been found stays.
    pub(crate) fn find_launches(
        &self,
        module: usize,
        matters: &dyn Fn(&str) -> bool,
        launches: &mut Vec<Launch>,
    ) -> Result<(), Limit> {
        let mut asked = BTreeSet::new();
        let link = |site, callee| Link { site, callee };
        let sites = self.launch_sites(module, matters)?.into_iter().rev();
        let mut pending: Vec<Vec<Link>> = sites.map(|site| vec![link(site, None)]).collect();
        while let Some(chain) = pending.pop() {
            let Some(last) = chain.last().map(|it| it.site) else {
                continue;
            };
            let (mut found, wanted) = self.evaluate(&chain, matters, false)?;
            if found.is_empty() || !self.is_reachable(last)? {
                continue;
            }
            // Another call of the same kind would get the same from the same callers.
            let kind = |it: &Launch| {
                it.words
                    .iter()
                    .flat_map(|it| it.split(|it| it == ' '))
                    .take(4)
                    .chain(it.folder.clone())
                    .collect::<Vec<_>>()
            };
            let kinds: Vec<_> = found.iter().map(kind).collect();
            if wanted.is_some() && !asked.insert((last.module, wanted, kinds)) {
                continue;
            }
            let function = wanted.and_then(|it| self.outline(last.module).functions.get(it));
            let mut callers = match function.filter(|_| chain.len() < MAX_CHAIN) {
                Some(function) => self.uses(last.module, function, false)?,
                None => Vec::new(),
            };
            callers.retain(|site| chain.iter().all(|it| it.site != *site));
            if callers.is_empty() {
                if found
                    .iter()
                    .any(|it| known_start(it.words.iter().map(Text::as_str)).is_some())
                {
                    found = self.evaluate(&chain, matters, true)?.0;
                }
                launches.extend(found);
            }
            let longer = |site| [chain.as_slice(), &[link(site, wanted)]].concat();
            pending.extend(callers.into_iter().rev().map(longer));
        }
        Ok(())
    }

    fn launch_sites(
        &self,
        module: usize,
        matters: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Site>, Limit> {
        let starts = self
            .module(module)
            .spawn_sites
            .get_or_init(|| self.spawn_sites(module, matters));
        let mut sites: Vec<Site> = starts
            .calls
            .iter()
            .map(|&token| Site { module, token })
            .collect();
        for alias in &starts.aliases {
            sites.extend(self.places_naming(module, alias, false)?);
        }
        sites.sort_unstable();
        sites.dedup();
        Ok(sites)
    }

    fn spawn_sites(&self, module: usize, matters: &dyn Fn(&str) -> bool) -> SpawnSites {
        let spec = self.first.spec;
        let libraries: Vec<&str> = spec.libraries.iter().collect();
        if !libraries.is_empty() && offsets(self.text(module), &libraries).next().is_none() {
            return SpawnSites::default();
        }
        let outline = self.outline(module);
        let spawning = spec
            .spawning
            .iter()
            .chain([&CONVENTIONAL])
            .flat_map(|it| it.iter());
        let spawning: Vec<&str> = spawning.filter_map(|it| it.rsplit('.').next()).collect();
        let has_bare_calls = spec.is_bare_call.is_some();
        // Where calls are bare, parameters are often not followed, so an own `run` counts too.
        let is_own = |at: usize| {
            let is_named = |it: &Function| it.role == Role::Named && it.name == outline.word(at);
            let is_bare = !has_bare_calls && !outline.follows(at, ".");
            outline.is_heading(at) || (is_bare && outline.functions.iter().any(is_named))
        };
        let launches = |(at, token): &(usize, &Token)| match &token.kind {
            Kind::Command(_) => true,
            Kind::Word(name) if has_bare_calls || outline.is(at + 1, "(") => {
                spawning.contains(&name.as_str()) && !is_own(*at)
            }
            _ => false,
        };
        let tokens = outline.tokens.iter().enumerate().filter(launches);
        let may_matter = |token: &usize| {
            let site = Site {
                module,
                token: *token,
            };
            let (found, wanted) = self
                .evaluate(&[Link { site, callee: None }], matters, true)
                .unwrap_or_default();
            wanted.is_some()
                || found
                    .iter()
                    .any(|it| matters(Text::join(&it.words, " ").as_str()))
                || self.budget.spend(0).is_err()
        };
        SpawnSites {
            calls: tokens.map(|(token, _)| token).filter(may_matter).collect(),
            aliases: aliases(outline, &spawning)
                .into_iter()
                .map(str::to_owned)
                .collect(),
        }
    }

    /// The tokens from the first argument of a call on.
    pub(super) fn arguments(&self, call: Site) -> &[Token] {
        let outline = self.outline(call.module);
        let has_bare_calls = outline.spec.is_bare_call.is_some();
        match outline.tail(call.token + 1) {
            [open, inside @ ..] if open.is("(") => inside,
            rest @ [first, ..] if has_bare_calls && first.indent.is_none() => rest,
            _ => &[],
        }
    }

    /// What the first link may start, and the function whose callers could tell more.
    fn evaluate(
        &self,
        chain: &[Link],
        matters: &dyn Fn(&str) -> bool,
        guesses: bool,
    ) -> Result<(Vec<Launch>, Option<usize>), Limit> {
        let Some(site) = chain.first().map(|it| it.site) else {
            return Ok((Vec::new(), None));
        };
        let (mut found, mut wanted) = (BTreeSet::new(), None);
        let (mut choice, mut choices) = (0, 1);
        while choice < choices.min(MAX_CHOICES) {
            self.budget.spend(NODE_COST)?;
            let values = Values::new(self, chain, choice);
            let words = self.command(site, &values);
            let start = known_start(words.iter().map(String::as_str));
            let is_open = start.as_ref().is_some_and(Vec::is_empty);
            if !words.is_empty() && (is_open || matters(&words.join(" "))) {
                // Callers need be asked only for the program, its first argument and its folder.
                let mut first = words.iter().flat_map(|it| it.split(' ')).take(3);
                let needed = values
                    .wanted
                    .get()
                    .filter(|_| first.any(|it| it.starts_with(Hole::is_marker)));
                let place = Values::new(self, chain, choice);
                let folder = self.folder(chain, &place, choice);
                wanted = wanted
                    .or(needed)
                    .or(place.wanted.get().filter(|_| !is_open));
                choices = choices.max(place.choices.get());
                if let Some(start) = start.filter(|_| guesses) {
                    let mut literals = Vec::new();
                    let arguments = statement(self.arguments(site));
                    collect_literals(&values, arguments, Scope::default(), &mut literals);
                    let literals = literals.iter().map(|it| with_start(&start, it));
                    found.extend(literals.map(|it| (it, folder.clone(), true)));
                }
                found.insert((words, folder, false));
            }
            (choice, choices) = (choice + 1, choices.max(values.choices.get()));
        }
        let locate = |link: &Link| {
            let token = self.outline(link.site.module).tokens.get(link.site.token)?;
            Some(self.modules.get(link.site.module)?.file.at(token.at))
        };
        let launch = |(words, folder, is_guess): (Words, Option<String>, bool)| Launch {
            chain: chain.iter().rev().filter_map(locate).collect(),
            words: words.iter().map(|word| Text::new(word, 0)).collect(),
            folder: folder.map(|it| Text::new(&it, 0)),
            is_guess,
        };
        Ok((found.into_iter().map(launch).collect(), wanted))
    }

    fn command(&self, site: Site, values: &Values<'_>) -> Words {
        let outline = self.outline(site.module);
        let (name, arguments) = (outline.word(site.token), self.arguments(site));
        let scope = Scope::default();
        if let [token, ..] = outline.tail(site.token)
            && name.is_empty()
        {
            return vec![values.text(token, scope)];
        }
        let words = values.list(arguments, scope);
        if words.is_empty() {
            let named = values.option(statement(arguments), Names("args cmd"), scope);
            return named.unwrap_or_default();
        }
        (outline.spec.command)(name, words)
    }

    /// The folder in which a call starts its program, unless that is the working folder.
    fn folder(&self, chain: &[Link], values: &Values<'_>, choice: usize) -> Option<String> {
        let site = chain.first()?.site;
        let (outline, scope) = (self.outline(site.module), Scope::default());
        let given = if outline.word(site.token + 2) == "cwd" && outline.is(site.token + 1, ".") {
            Some(values.list(outline.tail(site.token + 4), scope))
        } else {
            values.option(statement(self.arguments(site)), Names("cwd chdir"), scope)
        };
        let entered = || {
            let changes = chain
                .iter()
                .filter_map(|it| self.last_change_of_folder(it.site));
            let link = [Link {
                site: changes.last()?,
                callee: None,
            }];
            let [Link { site, .. }] = link;
            Some(Values::new(self, &link, choice).list(self.arguments(site), scope))
        };
        let words = given.filter(|it| !it.is_empty()).or_else(entered)?;
        words.into_iter().next()
    }

    /// The last `chdir` before a site that still holds there.
    fn last_change_of_folder(&self, site: Site) -> Option<Site> {
        let outline = self.outline(site.module);
        let holds = |at: &usize| {
            let line = outline
                .tail(*at)
                .iter()
                .skip(1)
                .take_while(|it| it.indent.is_none());
            let has_block = line.clone().any(|it| it.word() == "do" || it.is("{"))
                || outline.word(outline.statement_start(*at)) == "with";
            let change = Site { token: *at, ..site };
            (!has_block || site.token < outline.block_end(*at))
                && self.is_reachable(change) == Ok(true)
        };
        let is_change = |at: &usize| outline.word(*at) == "chdir" && !outline.is(at + 1, ":");
        let all = || (0..outline.tokens.len()).filter(is_change).collect();
        let changes = self.module(site.module).changes_of_folder.get_or_init(all);
        let mut changes = changes.iter().copied().filter(|at| *at < site.token);
        changes.rfind(holds).map(|token| Site { token, ..site })
    }
}

/// The strings and the lists of strings that may flow into an expression.
fn collect_literals(
    values: &Values<'_>,
    expression: &[Token],
    scope: Scope,
    literals: &mut Vec<Words>,
) {
    // Each step may lead to many names.
    let deeper = scope
        .deeper()
        .and_then(Scope::deeper)
        .and_then(Scope::deeper);
    let Some(deeper) = deeper.filter(|_| values.spends(expression)) else {
        return;
    };
    let (mut rest, mut is_item) = (expression, false);
    while let Some(token) = rest.split_off_first() {
        let is_word = |first: &Token| first.quoted().is_some_and(|it| !it.contains(' '));
        if token.is("[(")
            && rest.first().is_some_and(is_word)
            && rest.get(1).is_some_and(|it| it.is(",]"))
        {
            literals.push(values.list(rest, scope));
            is_item = true;
        } else if token
            .quoted()
            .is_some_and(|it| (!is_item || it.contains(' ')) && it.starts_with(char::is_lowercase))
        {
            literals.push(vec![values.text(token, scope)]);
        } else if !token.word().is_empty() && !rest.first().is_some_and(|it| it.is("(=:")) {
            for (_, value, scope) in values.bindings(token, deeper) {
                collect_literals(values, value, scope, literals);
            }
        }
        is_item &= !token.is(")]");
    }
}

fn with_start(start: &[String], literal: &[String]) -> Words {
    match (start, literal) {
        ([program], [line]) => vec![format!("{program} {line}")],
        _ => [start, literal].concat(),
    }
}
