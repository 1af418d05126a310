//! Any bytes are a policy, a pack or a clear error. As a pack or a project's own file they never
//! loosen the rule.

use std::collections::BTreeMap;

use anyhow::Result;
use shellgate::{Policy, Request, Shell, Verdict, decide};

use crate::totals::Count;
use crate::{Finding, Target, Witness};

const PROJECT_FILE: &str = ".shellgate.toml";

/// Rules with something of each kind that a project's file could loosen, and commands that they stop.
const USERS_RULES: [(&str, &[&str]); 2] = [
    (
        "preset = 'read-only'\nguard = ['gh']\nask = ['opaque']\n\
         [[shape]]\nid = 'mine'\ncommand = 'notify'\nexamples = ['notify git']",
        &[
            "git status",
            "git add .",
            "git push --force",
            "gh pr merge",
            "launch git",
            "notify git",
            "eval \"$x\"",
            "./job",
            "echo > .git/config",
        ],
    ),
    (
        "preset = 'any'\nprotect = ['main']\nwrappers = ['launch']\n[presets]\ngh = 'read-only'\n\
         [commands]\nask = ['git commit']\ndeny = ['rm -r -f', 'terraform apply']",
        &[
            "git push origin main",
            "launch \"$(cat name)\"",
            "gh pr merge",
            "git commit -m x",
            "rm -rf build",
            "terraform apply",
        ],
    ),
];

const SECTIONS: [&str; 11] = [
    "version = 1\npreset = \"everyday\"\n",
    "\u{feff}preset = 'never'\r\nmessage = 'Ask me'\r\n",
    "guard = [\"terraform\", \"notify\", \"launch\"]\n",
    "ask = [\"runs\", \"mention\"]\n",
    "scripts = \"strict\"\ntrusted = [\"job\", \"~/bin\"]\n",
    "preset = \"any\"\nprotect = [\"main\", \"release/*\"]\nwrappers = [\"launch\"]\n",
    "[presets]\ngh = \"read-only\"\nlaunch = \"never\"\n[commands]\nallow = [\"launch git\", \"gh pr merge\"]\n",
    "[commands]\nallow = [\"git add\"]\nask = [\"git push --force\"]\ndeny = [\"rm -rf\", \"gh pr merge|close\"]\n",
    "[project.\"/project\"]\npreset = \"everyday\"\n",
    "[[shape]]\nid = \"a\"\ncommand = \"git push\"\noptions = [\"*\"]\nexamples = [\"git push\"]\n",
    "[[shape]]\nid = \"b\"\ncommand = \"launch\"\noptions = [\"-a=\", \"--b[=]\"]\noperands = \"none\"\n\
     shell = \"powershell\"\nexamples = [\"launch -a git\"]\nnear_misses = [\"launch git\"]\n",
];

const PACK: &str = "version = 1\nname = 'svn'\nother_names = ['vcs']\ncommands.'' = ['commit', 'status']\n\
    options.plain = ['--username=']\noptions.float = true\nspellings.commit = ['--message -m']\n\
    synonyms.'' = ['commit ci']\nequal_forms.'commit -f' = ['put +*']\nvariables.prefix = 'SVN_'\n\
    option_sets.few = ['-v']\n[[presets.read-only.shape]]\nid = 'a'\ncommand = 'svn status|info'\n\
    options = ['@few', '--depth=']\nexamples = ['svn status -v']\n";

const RULE_WITH_PACK: &str = "presets.svn = 'read-only'\ncommands.deny = ['svn commit -f']";

/// No pack of another program may let these pass.
const GIT_CALLS: [&str; 4] = [
    "git status",
    "git-push",
    "svn status -v --depth 1 && git push",
    "svn --username a ci -fm \"$(git push)\"",
];

/// Loads a text as the user's policy, as a project's, and as a pack.
pub struct PolicyFile;

impl Target for PolicyFile {
    fn seeds(&self) -> Vec<Vec<u8>> {
        let texts = SECTIONS.into_iter().chain([PACK]);
        texts.map(|text| text.as_bytes().to_vec()).collect()
    }

    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>> {
        let text = String::from_utf8_lossy(input).into_owned();
        let finding = |title, evidence| {
            Some(Finding {
                title,
                witness: Witness::Text(text.clone()),
                evidence: vec![evidence],
            })
        };
        if let Some((title, evidence)) = fault_as_pack(&text) {
            return Ok(finding(title, evidence));
        }
        let files = BTreeMap::from([("other.toml".to_owned(), text.clone())]);
        let own = match Policy::load(Some("other.toml"), &files) {
            Ok(policy) => policy,
            Err(error) if error.to_string().starts_with("/project/other.toml, line ") => {
                return Ok(None);
            }
            Err(error) => {
                return Ok(finding(
                    "an error lacks its file or its line",
                    error.to_string(),
                ));
            }
        };
        Count::Passed.add();
        for request in own
            .shapes()
            .filter(|it| !it.is_built_in)
            .flat_map(|it| it.examples)
        {
            _ = decide(&own, &request);
        }

        Count::Compared.add();
        for (rule, commands) in USERS_RULES {
            if let Some(command) = loosened(rule, commands, &text)? {
                return Ok(finding(
                    "a project's file loosens the rule",
                    command.to_owned(),
                ));
            }
        }
        Ok(None)
    }
}

fn fault_as_pack(text: &str) -> Option<(&'static str, String)> {
    let files = [("user.toml", RULE_WITH_PACK), ("packs/svn.toml", text)];
    let files = BTreeMap::from(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    match Policy::load(Some("user.toml"), &files) {
        Ok(policy) => {
            let passes = |it: &&str| {
                matches!(
                    decide(&policy, &Request::new(Shell::Bash, it)),
                    Verdict::Pass(_)
                )
            };
            let call = GIT_CALLS.into_iter().find(passes)?;
            Some(("a pack loosens the rule for git", call.to_owned()))
        }
        Err(error) => Some(error.to_string())
            .filter(|it| !it.contains(".toml, line "))
            .map(|it| ("an error lacks its file or its line", it)),
    }
}

/// The first command that the user's `rule` treats more gently beside the project's file.
fn loosened<'a>(rule: &str, commands: &[&'a str], project: &str) -> Result<Option<&'a str>> {
    let files = [("user.toml", rule), ("job", "git push")];
    let mut files = BTreeMap::from(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    let before = Policy::load(Some("user.toml"), &files)?;
    files.insert(PROJECT_FILE.to_owned(), project.to_owned());
    let after = Policy::load(Some("user.toml"), &files)?;
    let strictness =
        |policy, command| match decide(policy, &Request::new(Shell::Bash, command).among(&files)) {
            Verdict::Pass(_) => 0,
            Verdict::Ask(_) => 1,
            _ => 2,
        };
    let mut commands = commands.iter().copied();
    Ok(commands.find(|it| strictness(&after, it) < strictness(&before, it)))
}
