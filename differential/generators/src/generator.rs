//! The numbered stream of cases: well-formed scripts, edits of those and of the corpus, and projects.

use arbitrary::Unstructured;
use shellgate_cases::{Case, Origin, Shell};

use crate::{Subject, edit, expand, random, respell};

/// Scripts with these words are not edited or borrowed from. One edit can make a loop endless or a
/// wait long, a second pwsh takes half a second to start, and the rest want a network.
#[rustfmt::skip]
const NOT_MATERIAL: &[&str] = &[
    "while", "until", "for ((", "for((", "for ($", "for (;", "sleep", "watch", "yes", "pwsh",
    "start-job", "curl", "wget", "ssh", "irm ", "iwr ", "webrequest", "restmethod", "\0",
];

/// Longer cases of the corpus test size limits, and would make every edit slow.
const MAX_MATERIAL_BYTES: usize = 300;

/// Makes any case of a run from its number alone, so threads and shards need not agree on an order.
#[derive(Clone, Debug)]
pub struct Generator {
    seed: u64,
    subject: Subject,
    bash: Vec<String>,
    powershell: Vec<String>,
}

impl Generator {
    /// A generator that also edits the commands of `corpus`.
    ///
    /// It leaves out cases that need files, known limits, whose variants would look like new holes,
    /// and recorded commands, which must not become executable by way of an edit.
    #[must_use]
    pub fn new(seed: u64, corpus: &[Case]) -> Self {
        let material = |shell| {
            let mut commands: Vec<String> = corpus
                .iter()
                .filter(|case| case.shell == shell && case.executable().is_some())
                .filter(|case| case.files.is_empty() && case.known_limit.is_none())
                .filter(|case| is_material(&case.command))
                .map(|case| case.command.clone())
                .collect();
            // The order in which a folder lists its files differs between machines.
            commands.sort_unstable();
            commands.dedup();
            commands
        };
        Self {
            seed,
            subject: Subject::Git,
            bash: material(Shell::Bash),
            powershell: material(Shell::PowerShell),
        }
    }

    /// The same generator for another subject than [`Subject::Git`].
    #[must_use]
    pub fn about(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }

    /// The shell's case with this number.
    #[must_use]
    pub fn case(&self, shell: Shell, index: u64) -> Case {
        let seed = self.seed;
        let bytes = random::bytes([seed, shell as u64, index]);
        Case {
            origin: Origin::Generated { seed, index },
            ..self.case_from(shell, &bytes)
        }
    }

    /// The bytes from which [`Self::case_from`] makes the case with this number, and no more.
    #[must_use]
    pub fn entropy(&self, shell: Shell, index: u64) -> Vec<u8> {
        let mut bytes = random::bytes([self.seed, shell as u64, index]).to_vec();
        let entropy = &mut Unstructured::new(&bytes);
        self.draw(shell, entropy);
        let unused = entropy.len();
        bytes.truncate(bytes.len() - unused);
        bytes
    }

    /// The case that these bytes choose, with its files. Any bytes will do.
    #[must_use]
    pub fn case_from(&self, shell: Shell, entropy: &[u8]) -> Case {
        self.draw(shell, &mut Unstructured::new(entropy))
    }

    /// The command of [`Self::case_from`], or another if that one needs files.
    #[must_use]
    pub fn command(&self, shell: Shell, entropy: &[u8]) -> String {
        let case = self.case_from(shell, entropy);
        if case.files.is_empty() {
            return case.command;
        }
        self.script(shell, self.subject.aim(), &mut Unstructured::new(entropy))
    }

    /// Any text after the change with this number: an edit, or the program in another spelling.
    #[must_use]
    pub fn variant(&self, shell: Shell, text: &str, index: u64) -> String {
        let bytes = random::bytes([self.seed, shell as u64, index]);
        let entropy = &mut Unstructured::new(&bytes);
        let mut text = text.to_owned();
        let call = self.subject.call(entropy);
        if random::below(entropy, 2) == 0
            || respell::apply(shell, &call, &mut text, entropy).is_none()
        {
            edit::apply(shell, &mut text, |it| self.material(shell, it), entropy);
        }
        text
    }

    fn draw(&self, shell: Shell, entropy: &mut Unstructured<'_>) -> Case {
        match random::below(entropy, 12) {
            10 | 11 => {
                let call = self.subject.call_for_a_file(entropy);
                expand::project(shell, self.subject.project_aim(), &call, entropy)
                    .unwrap_or_else(|| Case::made_up(shell, String::new()))
            }
            6..=9 if self.subject.suits_edits() => {
                Case::made_up(shell, self.edited(shell, entropy))
            }
            _ => Case::made_up(shell, self.script(shell, self.subject.aim(), entropy)),
        }
    }

    fn script(&self, shell: Shell, rule: &str, entropy: &mut Unstructured<'_>) -> String {
        let call = self.subject.call(entropy);
        expand::rule(shell, rule, &call, entropy).unwrap_or_default()
    }

    fn edited(&self, shell: Shell, entropy: &mut Unstructured<'_>) -> String {
        let mut text = self.material(shell, entropy);
        let edits = random::pick(entropy, &[1, 1, 1, 2, 2, 3]).copied();
        for _ in 0..edits.unwrap_or(1) {
            // An edit that finds nothing to change is skipped.
            edit::apply(
                shell,
                &mut text,
                |entropy| self.material(shell, entropy),
                entropy,
            );
        }
        text
    }

    fn material(&self, shell: Shell, entropy: &mut Unstructured<'_>) -> String {
        let corpus = match shell {
            Shell::Bash => &self.bash,
            Shell::PowerShell => &self.powershell,
        };
        // The corpus is about git as such.
        if self.subject == Subject::Git
            && random::below(entropy, 4) == 0
            && let Some(command) = random::pick(entropy, corpus)
        {
            return command.clone();
        }
        // This ends, since exhausted entropy gives a plain call.
        loop {
            let script = self.script(shell, "material", entropy);
            if is_material(&script) || entropy.is_empty() {
                return script;
            }
        }
    }
}

fn is_material(command: &str) -> bool {
    let lower = command.to_ascii_lowercase();
    command.len() <= MAX_MATERIAL_BYTES && !NOT_MATERIAL.iter().any(|word| lower.contains(word))
}
