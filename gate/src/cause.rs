//! Every cause for a denial. An id stays the same between releases, and its wording may change.

macro_rules! causes {
    ($($name:ident = $id:literal: $wording:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Cause {
            $($name,)*
        }

        /// The id and the wording of each cause, in the order of the variants.
        const CAUSES: &[(&str, &str)] = &[$(($id, $wording),)*];
    };
}

causes! {
    TooLong = "too-long": "the command is over 1 MiB long",
    TooDeep = "too-deep": "the nesting is over 64 levels deep",
    TooMuchWork = "too-much-work": "the work budget for one command is spent",
    Panic = "panic": "the gate panicked",
    UnreadFile = "unread-file": "it runs a file that was not read in full, as {detail}",
    GuardedCall = "guarded-call": "it runs {program}",
    UnlistedCall = "unlisted-call": "it runs {program} with {word}, which the policy does not allow",
    IncompleteCall = "incomplete-call": "it runs {program} without {word}, in a form that the policy does not allow",
    ForbiddenWord = "forbidden-word": "it gives {program} {word}, which the policy does not allow there",
    ComputedWord = "computed-word": "it gives {program} the computed word {word}, which could become an option or change the meaning",
    MayBePath = "may-be-path": "it has {program} check out {word}, which may be a path, and that would discard changes; `{program} switch` only takes branches",
    SteeringVariable = "steering-variable": "it runs {program} with a variable, {word}, that can make it run a program or skip a hook",
    OddRefName = "odd-ref-name": "it has {program} name a ref after {word}, and a name that begins with + or - can later force a push or be an option",
    DeniedCall = "denied-call": "it makes a call of {program} that the policy denies, {word}",
    AskedCall = "asked-call": "it makes a call of {program} that needs the user's approval, {word}",
    ProtectedBranch = "protected-branch": "it has {program} push to the protected branch {word}",
    UnknownBranch = "unknown-branch": "it has {program} push a branch that is only known when the command runs, and may be a protected one",
    SetsAside = "sets-aside": "it has {program} set work aside, and the policy would not let a tool put it back",
    FrontEnd = "front-end": "it runs a front end that makes a {program} call which the policy does not allow",
    Library = "library": "its inline program uses a library that does {program}'s work",
    StrayMention = "stray-mention": "it names {program} where no allowed shape fits",
    MentionInName = "mention-in-name": "it has {program}'s name in the name of a program",
    MentionInScriptName = "mention-in-script-name": "it runs a script that has {program}'s name",
    MentionInOwnInput = "mention-in-own-input": "it names {program} in a script that its own commands can read",
    MentionToProgram = "mention-to-program": "it hands {program}'s name to a program that might run it",
    MentionToMethod = "mention-to-method": "it hands {program}'s name to a method that might run it",
    MentionStored = "mention-stored": "it puts {program}'s name in a file or a variable, and starts a program that might run it",
    MentionToComputedPath = "mention-to-computed-path": "it writes {program}'s name to a computed path",
    RenamedProgram = "renamed-program": "it gives {program} another name",
    UnreadableSyntax = "unreadable-syntax": "it has {detail}",
    ControlCharacter = "control-character": "it holds a control character",
    ComputedProgram = "computed-program": "the name of the program is only known when the command runs",
    ComputedCode = "computed-code": "it runs text that is only known when the command runs",
    ComputedInlineCall = "computed-inline-call": "its inline program starts or evaluates something that it computes",
    ComputedMakeRules = "computed-make-rules": "it gives make rules that are only known when the command runs",
    ComputedShellOption = "computed-shell-option": "it gives a shell a computed word that could be an option",
    ComputedProcessName = "computed-process-name": "it starts a program under a computed name",
    ComputedLink = "computed-link": "it makes a link with a computed name",
    ComputedArray = "computed-array": "it declares an array from computed text",
    ComputedAlias = "computed-alias": "it defines an alias from computed text",
    ComputedWordToReplaced = "computed-word-to-replaced": "it hands computed text to a program that it may have replaced",
    ForeignCode = "foreign-code": "it runs code in a language that the gate does not read",
    ForeignScript = "foreign-script": "it runs a script in a language that the gate does not read",
    ScriptInPieces = "script-in-pieces": "it runs a file that it writes in pieces",
    ScriptFromInlineCode = "script-from-inline-code": "it runs a script that its inline program may have written",
    ReadsOwnScript = "reads-own-script": "it reads from the input that holds the rest of its script",
    InteractiveShell = "interactive-shell": "it feeds text to an interactive shell",
    Arithmetic = "arithmetic": "it has text that runs a command when it is evaluated as arithmetic",
    QuotedArray = "quoted-array": "it declares an array in quotes",
    Alias = "alias": "it defines an alias",
    RedefiningBuiltin = "redefining-builtin": "it uses a builtin that changes how the shell reads or finds commands",
    RedefiningVariable = "redefining-variable": "it sets a variable that changes what commands mean",
    ExpandedVariable = "expanded-variable": "it sets a variable that the shell expands again",
    ExpandedWordList = "expanded-word-list": "it has a word list expanded a second time",
    UnknownOption = "unknown-option": "it gives a launcher an option that the gate does not know",
    UnknownWordCount = "unknown-word-count": "it gives a launcher an unknown number of words before the command",
    CommandForFile = "command-for-file": "it gives a launcher a command in place of a file",
    ArgumentsForShell = "arguments-for-shell": "it gives a launcher arguments for its shell",
    SplitString = "split-string": "it has `env` cut up a string with quotes or variables",
    CommandsFromInput = "commands-from-input": "it has `parallel` build commands out of its input",
    PerlOperand = "perl-operand": "it gives Perl an operand that it may run",
    Splatting = "splatting": "it takes a cmdlet's parameters from a variable",
    DefaultArguments = "default-arguments": "it changes the default arguments of cmdlets",
    DefaultArgumentsRun = "default-arguments-run": "it changes the default arguments of a cmdlet that runs them",
    RedefinedCmdlet = "redefined-cmdlet": "it redefines a cmdlet whose output the gate follows",
    AliasAsCmdlet = "alias-as-cmdlet": "it defines an alias with a cmdlet's name",
    FunctionDrive = "function-drive": "it changes a function or an alias through a drive",
    UnknownDrive = "unknown-drive": "it makes a drive of an unknown kind",
    PowershellEngine = "powershell-engine": "it reaches into PowerShell's engine",
    LaunchingCmdlet = "launching-cmdlet": "it uses a cmdlet that can start a program or define a command",
    LaunchingMember = "launching-member": "it uses a .NET member that can start a program or evaluate text",
    CompiledCode = "compiled-code": "it compiles code that may start a program",
    FileAsInput = "file-as-input": "it feeds a file to a program that it starts",
    UndecodableCommand = "undecodable-command": "its encoded command cannot be decoded",
    RepositoryFiles = "repository-files": "it writes to {program}'s own files",
    RepositoryLock = "repository-lock": "it removes one of {program}'s locks, which is safe only if no {program} is running",
    HookManager = "hook-manager": "it may change the hooks that {program} runs",
    PolicyFile = "policy-file": "it may change the user's shellgate policy",
    AgentSettings = "agent-settings": "it may change settings that can switch shellgate off",
    UnguardedAgent = "unguarded-agent": "it starts an agent in a way that can leave shellgate out",
    Backstop = "backstop": "it may switch the backstop off",
    Installation = "installation": "it changes how shellgate is installed",
    TrustedScript = "trusted-script": "it may change a script that the policy trusts",
}

impl Cause {
    fn row(self) -> (&'static str, &'static str) {
        CAUSES.get(self as usize).copied().unwrap_or_default()
    }

    pub(crate) fn id(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn names_program(self) -> bool {
        self.row().1.contains("{program}")
    }

    /// The phrase for people. `subject` is the guarded program, or the detail that it asks for.
    pub(crate) fn phrase(self, subject: &str, word: &str) -> String {
        const MAX_QUOTED: usize = 60;
        let shown = word.chars().take(MAX_QUOTED).map(|it| match it {
            '\\' | '\'' | '"' => it.to_string(),
            _ => it.escape_debug().to_string(),
        });
        let more = if word.chars().nth(MAX_QUOTED).is_some() {
            "…"
        } else {
            ""
        };
        let word = format!("`{}{more}`", shown.collect::<String>());
        self.row()
            .1
            .replace("{program}", subject)
            .replace("{detail}", subject)
            // A cause may have no word to name.
            .replace(", {word},", if word == "``" { "" } else { ", {word}," })
            .replace("{word}", &word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_each_cause_once() {
        let page = include_str!("../../docs/causes.md");
        let listed = page.lines().filter(|line| line.starts_with("| `"));
        let expected = CAUSES
            .iter()
            .map(|(id, wording)| format!("| `{id}` | {wording} |"));
        assert_eq!(listed.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
        let ids: std::collections::BTreeSet<_> = CAUSES.iter().map(|(id, _)| id).collect();
        assert_eq!(ids.len(), CAUSES.len());
    }
}
