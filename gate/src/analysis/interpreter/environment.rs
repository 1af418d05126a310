//! Variables that a shell or a program takes for code.

use super::scripts::STARTUP_FILES;
use super::{Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::values::words_of;
use crate::analysis::variables::in_environment;
use crate::analysis::written;
use crate::cause::Cause;
use crate::languages::Language;
use crate::names::Names;
use crate::programs::Evaluator;
use crate::rules::BACKSTOP_PREFIX;
use crate::syntax::Dialect;
use crate::text::{Span, Text};
use crate::verdict::Ground;

/// Endings of the names of variables whose values programs run.
const COMMAND_ENDINGS: Names = Names("PAGER EDITOR VISUAL BROWSER ASKPASS NULLCMD PROMPT_COMMAND");

/// The same for variables that name a shell, to which other programs give their own commands.
const SHELL_ENDINGS: Names = Names("SHELL COMSPEC");

/// Variables that a shell expands again, with their substitutions, when it starts or prompts.
const EXPANDED_AGAIN: Names =
    Names("BASH_ENV ENV PS0 PS1 PS2 PS3 PS4 PROMPT PROMPT2 PROMPT3 PROMPT4");

/// Variables whose values bash or zsh evaluates as arithmetic when they are assigned.
const INTEGERS: Names = Names(
    "RANDOM SRANDOM SECONDS OPTIND HISTCMD LINENO COLUMNS LINES HISTSIZE SAVEHIST SHLVL TMOUT
    MAILCHECK FUNCNEST KEYTIMEOUT LISTMAX UID EUID GID EGID ERRNO",
);

/// Variables that define commands, add options to them or change how text is read.
const REDEFINING: Names = Names(
    "BASH_ALIASES BASH_CMDS BASHOPTS SHELLOPTS aliases galiases saliases functions commands options
    dis_aliases dis_functions histchars HISTCHARS RIPGREP_CONFIG_PATH TAR_OPTIONS LESSOPEN PERL5DB
    PERL5OPT",
);

impl Interpreter<'_> {
    /// Follows what assigning `words` to a variable of the environment may set off.
    pub(super) fn follow_environment(
        &mut self,
        name: &str,
        words: &[Text],
        span: Span,
    ) -> Limited<()> {
        // Only variables that are already exported reach programs unasked, and by custom those
        // have names in upper case. `export` and its kin store the others.
        if !name.contains(|it: char| it.is_ascii_lowercase()) {
            self.ledger.store(words)?;
        }
        // These shells have no variable in the environment that they keep to themselves.
        if matches!(self.dialect, Dialect::PowerShell | Dialect::Cmd) {
            self.variables.exported.add(name.to_owned(), ());
        }
        if name.starts_with(BACKSTOP_PREFIX) {
            let finding = self
                .ledger
                .finding(Ground::Protected, span, Cause::Backstop);
            self.ledger.record(finding);
        } else if name == "IFS" {
            self.ledger.raise(Flag::Separators);
        } else if name == "PSMODULEPATH" {
            self.ledger.refuse_channel(Channel::Stored)?;
        } else if REDEFINING.contains(name) || name.starts_with("BASH_FUNC_") {
            self.ledger.opaque_at(span, Cause::RedefiningVariable);
        }
        let ends_in = |endings: Names| endings.iter().any(|ending| name.ends_with(ending));
        for word in words.iter().filter(|word| !word.is_inherited()) {
            self.ledger.refuse_latent_subscript(word);
            if INTEGERS.contains(name) || self.ledger.is_raised(Flag::Integers) {
                self.arithmetic(word, span)?;
            }
            if ends_in(COMMAND_ENDINGS) {
                self.run_text_later(Dialect::Sh, word)?;
            } else if ends_in(SHELL_ENDINGS) {
                self.run_text(Evaluator::Shell(Dialect::Sh), word, &[], &[Text::default()])?;
            } else if EXPANDED_AGAIN.contains(name) {
                self.follow_expanded(name, word, span)?;
            } else {
                self.run_startup_on_disk(name, word)?;
            }
        }
        Ok(())
    }

    fn follow_expanded(&mut self, name: &str, word: &Text, span: Span) -> Limited<()> {
        let names_script = name.ends_with("ENV");
        // A dollar sign before a space expands nothing.
        if word.is_computed()
            || word.as_str().replace("$ ", "").contains(['$', '`', '\\'])
            || (names_script && written::may_be_special(word))
        {
            self.ledger.opaque_at(span, Cause::ExpandedVariable);
        }
        if names_script {
            self.run_written(word, Some(Evaluator::Shell(Dialect::Bash)), &[], &[])?;
            self.run_on_disk(word, Evaluator::Shell(Dialect::Bash), &[], true)?;
        }
        Ok(())
    }

    /// Follows the files on disk that a program loads when it starts, because of this variable.
    fn run_startup_on_disk(&mut self, name: &str, value: &Text) -> Limited<()> {
        let inside = |folder: &Text, file| Text::join([folder, &Text::new(file, 0)], "/");
        let (evaluator, files): (_, Vec<Text>) = match name {
            "ZDOTDIR" | "HOME" if !value.is_empty() => {
                let files = STARTUP_FILES.iter().map(|file| inside(value, file));
                (Evaluator::Shell(Dialect::Bash), files.collect())
            }
            "NODE_OPTIONS" => (
                Evaluator::Program(Language::JavaScript),
                value.split(|it| " =\"".contains(it)),
            ),
            "RUBYOPT" => {
                let words = value.replace("-r", &Text::default()).split(|it| it == ' ');
                (Evaluator::Program(Language::Ruby), words)
            }
            "PYTHONSTARTUP" => (Evaluator::Program(Language::Python), vec![value.clone()]),
            "PYTHONPATH" => {
                let folders = value.split(|it| it == ':');
                let files = folders
                    .iter()
                    .map(|folder| inside(folder, "sitecustomize.py"));
                (Evaluator::Program(Language::Python), files.collect())
            }
            _ => return Ok(()),
        };
        files
            .iter()
            .try_for_each(|file| self.run_on_disk(file, evaluator, &[], false))
    }

    /// Hands a variable's value on to the programs that the command starts.
    pub(super) fn export(&mut self, name: &Text) -> Limited<()> {
        self.variables.exported.add(name.as_str().to_owned(), ());
        let value = self.read_variable(&in_environment(name.clone()))?;
        self.ledger
            .store(&words_of(&value).cloned().collect::<Vec<_>>())
    }
}
