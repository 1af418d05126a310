//! Finds the calls in a file that start another program.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{Kind, Token};
use super::values::{Values, Way, statement};
use crate::budget::Budget;
use crate::languages::Language;
use crate::names::Names;
use crate::text::Hole;

const LAUNCHERS: Names = Names(
    "system popen Popen run call check_call check_output getoutput getstatusoutput exec execSync
    execFile execFileSync execAsync spawn spawnSync fork execa execaSync execaCommand execv execvp
    execvpe execl execlp posix_spawn posix_spawnp create_subprocess_exec create_subprocess_shell sh
    readpipe capture2 capture2e capture3 popen2 popen2e popen3 open2 open3",
);

/// These take the program, and then its name again.
const NAMING_TWICE: Names = Names("execv execvp execvpe execl execlp posix_spawn posix_spawnp");

/// A program with its arguments, or one command line.
pub(super) type Words = Vec<String>;

/// For each of the program's own functions that hands its arguments on: the words before them.
pub(super) type Helpers<'t> = BTreeMap<&'t str, BTreeSet<Words>>;

pub(super) struct Launches<'t> {
    tokens: &'t [Token],
    /// Whether a call may have no parentheses.
    is_perlish: bool,
    values: Values<'t>,
    /// Other names that the file gives to launchers.
    aliases: BTreeSet<&'t str>,
}

/// The words before the unknown one, if that is the program or its first argument.
pub(super) fn known_start(words: &Words) -> Option<Words> {
    let mut words = words.iter().flat_map(|word| word.split(' '));
    let is_blank =
        |word: &str| word.starts_with(Hole::is_marker) && word.chars().all(Hole::is_marker);
    match (words.next()?, words.next()) {
        (first, _) if is_blank(first) => Some(Vec::new()),
        (first, Some(second)) if is_blank(second) => Some(vec![first.to_owned()]),
        _ => None,
    }
}

impl<'t> Launches<'t> {
    pub(super) fn new(language: Language, tokens: &'t [Token], budget: &'t Budget) -> Self {
        let aliases = tokens.windows(5).filter_map(|window| match window {
            // `run as r`, `{ exec: x }`, `x = promisify(exec)` and `x = subprocess.run`
            [name, link, alias, ..]
                if (link.is(":") || link.word() == "as") && LAUNCHERS.contains(name.word()) =>
            {
                Some(alias.word())
            }
            [alias, sign, _, link, name]
                if sign.is("=") && link.is("(.") && LAUNCHERS.contains(name.word()) =>
            {
                Some(alias.word())
            }
            _ => None,
        });
        let promised = tokens
            .iter()
            .enumerate()
            .filter(|(_, it)| it.word() == "promisify")
            .filter_map(|(at, _)| {
                let before = tokens.get(at.saturating_sub(8)..at)?;
                before
                    .get(before.iter().rposition(|it| it.is("="))?.checked_sub(1)?)
                    .map(Token::word)
            });
        Self {
            tokens,
            is_perlish: matches!(language, Language::Perl | Language::Ruby),
            values: Values::new(language, tokens, budget),
            aliases: aliases.chain(promised).collect(),
        }
    }

    /// What may be started at a token.
    pub(super) fn at(&self, at: usize, helpers: &Helpers<'_>) -> BTreeSet<Words> {
        let (name, arguments) = match self.tokens.get(at..).unwrap_or_default() {
            [
                Token {
                    kind: Kind::Command(text),
                    ..
                },
                ..,
            ] => {
                return Way::all()
                    .map(|way| vec![self.values.text(text, way)])
                    .collect();
            }
            [name, open, inside @ ..] if open.is("(") => (name.word(), inside),
            [name, rest @ ..]
                if self.is_perlish && rest.first().is_some_and(|it| it.indent.is_none()) =>
            {
                (name.word(), rest)
            }
            _ => return BTreeSet::new(),
        };
        let opens = name == "open" && self.is_perlish;
        let is_launcher =
            opens || LAUNCHERS.contains(name) || (!name.is_empty() && self.aliases.contains(name));
        let is_defined = self
            .tokens
            .get(at.wrapping_sub(1))
            .is_some_and(|it| Names("def sub function").contains(it.word()));
        let starts = helpers
            .get(name)
            .cloned()
            .or_else(|| is_launcher.then(|| [Vec::new()].into()));
        let mut found = BTreeSet::new();
        for start in starts.filter(|_| !is_defined).unwrap_or_default() {
            for way in Way::all() {
                let mut words = self.values.list(arguments, way);
                if opens {
                    words = piped(&words).unwrap_or_default();
                } else if NAMING_TWICE.contains(name) && words.len() > 1 {
                    words.remove(1);
                }
                found.insert(match (start.as_slice(), words.as_slice()) {
                    ([program], [line]) => vec![format!("{program} {line}")],
                    _ => [start.clone(), words].concat(),
                });
            }
        }
        found.retain(|words| !words.is_empty());
        found
    }

    /// The literal at a token, if it is a list, or a string that is kept in a list or a variable.
    pub(super) fn literal_at(&self, at: usize) -> Option<Words> {
        match self.tokens.get(at.checked_sub(1)?..)? {
            [before, text, after, ..]
                if before.is("[,=") && !after.is(")") && text.quoted()?.contains(' ') =>
            {
                Some(vec![self.values.text(text.quoted()?, Way::default())])
            }
            [open, items @ ..] if open.is("[") && items.first()?.quoted().is_some() => {
                Some(self.values.list(statement(items), Way::default()))
            }
            _ => None,
        }
    }
}

/// The command, if these arguments of `open` ask for a pipe.
fn piped(words: &[String]) -> Option<Words> {
    let at = words
        .iter()
        .position(|word| word.starts_with('|') || word.ends_with('|'))?;
    Some(match words.get(at..)? {
        [mode, command @ ..] if mode.len() <= 2 => command.to_vec(),
        command => vec![command.first()?.trim_matches('|').to_owned()],
    })
}
