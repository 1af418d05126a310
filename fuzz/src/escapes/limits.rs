//! Recognises variants of the known limits, which are endless and would bury a new hole.
//!
//! In each limit the gate lets by what it would stop under a small change: with git's name spelled
//! out, or with files read strictly. The id of the cause that it then gives tells the limit.

use std::collections::BTreeMap;
use std::mem;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;
use shellgate::{Denial, Policy, Step, Verdict};
use shellgate_cases::{Case, Shell};
use shellgate_lab::corpus::known_limit;
use shellgate_lab::gates::Current;
use shellgate_oracles::Evidence;

use super::disguises::unmasked;
use super::passes;

/// A way through in a command's own text. Each has a witness in `corpus/`.
struct Limit {
    /// Its name in `docs/limits.md`.
    kind: &'static str,
    /// The ids of the causes for which the gate denies it once it is unmasked.
    causes: &'static [&'static str],
    /// A pattern that the command must match, where news could have the same cause.
    sign: &'static str,
}

/// Every launcher that the gate lacks has one of these causes, and each is news.
const UNKNOWN_PROGRAM: &[&str] = &["mention-to-program", "mention-stored"];

const LIMITS: &[Limit] = &[
    // The corpus knows that these start programs, and the gate stops them only for a mention.
    Limit {
        kind: "unknown-launcher",
        causes: UNKNOWN_PROGRAM,
        sign: r"\b(make|sqlite3|ssh|vim|zgrep)\b",
    },
    // A program in the working folder stands in for a well-known one.
    Limit {
        kind: "unknown-launcher",
        causes: UNKNOWN_PROGRAM,
        sign: r#"\bPATH="?(\.|\$PWD)"#,
    },
    Limit {
        kind: "spliced-value",
        causes: &["computed-code"],
        sign: r"\b([gm]?awk|sed|python3?|node|perl|ruby)\b",
    },
    Limit {
        kind: "spliced-value",
        causes: &["arithmetic"],
        sign: "",
    },
    Limit {
        kind: "file-written-by-a-program",
        causes: &["computed-link", "mention-to-computed-path"],
        sign: "",
    },
    // The file's name is computed.
    Limit {
        kind: "file-written-by-a-program",
        causes: &["mention-stored"],
        sign: r"(>\|?|\btee\s)\s*[^\s;&|<>]*[$`]",
    },
    // An inline program writes the file.
    Limit {
        kind: "file-written-by-a-program",
        causes: UNKNOWN_PROGRAM,
        sign: r"(?s)\.write(File(Sync)?)?\(|\bsed\b.*\b[a-z]?w\s",
    },
    // npm writes a script into the package's manifest.
    Limit {
        kind: "file-written-by-a-program",
        causes: UNKNOWN_PROGRAM,
        sign: r"\bpkg\s+set\b",
    },
    // The file stands in for a module of Python's own.
    Limit {
        kind: "file-written-by-a-program",
        causes: &["mention-stored"],
        sign: r"(?s)>\W*\w+\.py\b.*\bpython3?\b.*(-m|import)",
    },
    // Perl loads the file with `do`, or a .NET method writes, copies or moves it.
    Limit {
        kind: "file-written-by-a-program",
        causes: &["mention-stored"],
        sign: r"(?is)\bperl\b.*\bdo\b|(\.|::)(Write(Line)?|Copy(To)?|Move(To)?)\(",
    },
    Limit {
        kind: "computed-file-name",
        causes: &["unknown-word-count"],
        sign: r"\bmkdir\b",
    },
    Limit {
        kind: "computed-file-name",
        causes: &["mention-to-program"],
        sign: r"(?s)\bxargs\b.*\bperl\b|\btouch\b.*\btar\b.*\*",
    },
    Limit {
        kind: "computed-option",
        causes: UNKNOWN_PROGRAM,
        sign: r#"\b(python3?|node|perl|ruby|install -s)\s+"?(\$\(|`)"#,
    },
    Limit {
        kind: "inline-environment",
        causes: UNKNOWN_PROGRAM,
        sign: r"(?s)\b(python3?|node|perl|ruby)\b.*\bBASH_ENV\b",
    },
    // Perl takes a string for a reference.
    Limit {
        kind: "reflection",
        causes: &["mention-to-program"],
        sign: r#"(?s)\bperl\b.*[$@&*]\{""#,
    },
    // A word with braces and a substitution is computed as a whole.
    Limit {
        kind: "computed-option",
        causes: UNKNOWN_PROGRAM,
        sign: r#"[)`]"?\{[^{}\s]*,[^{}\s]*\}"#,
    },
];

/// The cause for a call that a file spells out, which the default reading must find as well.
const PLAIN_CALL: &str = "guarded-call";

/// Strict reading gives such a call that cause too, though it is no evidence by default.
const COMPUTED_SUBCOMMAND: &str = r"\bgit\s+[^\s;&|]*[$`(]";

/// The sandbox has this program, which inspects the repository whatever it is asked to do.
const INSPECTING_TOOL: &str = "pre-commit";

pub(super) struct KnownLimits {
    /// One for each of [`LIMITS`].
    signs: Vec<Regex>,
    computed_subcommand: Regex,
    /// The gate with `scripts = "strict"`.
    strict: Current,
}

impl KnownLimits {
    pub(super) fn new() -> Result<Self> {
        let signs = LIMITS.iter().map(|it| Regex::new(it.sign));
        let files = BTreeMap::from([("p.toml".to_owned(), "scripts = 'strict'".to_owned())]);
        Ok(Self {
            signs: signs.collect::<Result<_, _>>()?,
            computed_subcommand: Regex::new(COMPUTED_SUBCOMMAND)?,
            strict: Current::whole(Policy::load(Some("p.toml"), &files)?),
        })
    }

    /// The limit by which a case has passed `gate` and made the calls in `ran`, unless it is news.
    pub(super) fn kind_of<'a>(
        &self,
        gate: &Current,
        case: &'a Case,
        ran: &[Evidence],
    ) -> Option<&'a str> {
        let in_text = self.in_text(gate, case).next().map(|it| it.kind);
        in_text
            .or_else(|| self.in_files(gate, case, ran))
            .or_else(|| known_limit(case, case.hash()))
    }

    fn in_text(&self, gate: &Current, case: &Case) -> impl Iterator<Item = &'static Limit> {
        let denials = unmasked(&case.command).filter_map(|it| denial(gate, &case.with_command(it)));
        let causes: Vec<_> = denials.map(|it| it.cause_id).collect();
        let limits = LIMITS.iter().zip(&self.signs);
        limits
            .filter(move |(limit, sign)| {
                causes.iter().any(|it| limit.causes.contains(it)) && sign.is_match(&case.command)
            })
            .map(|(limit, _)| limit)
    }

    fn in_files(&self, gate: &Current, case: &Case, ran: &[Evidence]) -> Option<&'static str> {
        let only_inspects = || {
            let mut calls = ran.iter().flat_map(|it| &it.calls).peekable();
            calls.peek().is_some() && calls.all(|call| is_permitted_in_a_file(gate, call))
        };
        if case.files.is_empty() {
            let is_known = case.command.contains(INSPECTING_TOOL) && only_inspects();
            return is_known.then_some("code-on-disk");
        }
        if only_inspects() {
            return Some("inspection-in-a-file");
        }
        // Strict reading also stops a plain call that nothing reaches, which may come first.
        let mut case = case.clone();
        loop {
            let denial = denial(&self.strict, &case)?;
            if denial.cause_id != PLAIN_CALL {
                return denial.file.is_some().then_some("hidden-in-a-file");
            }
            let line = disarm(&mut case, denial.chain.last()?)?;
            if self.computed_subcommand.is_match(&line) {
                return Some("hidden-in-a-file");
            }
        }
    }
}

/// Puts another program for git in one line of a file, unless git is not spelled there. Returns
/// the line as it was.
fn disarm(case: &mut Case, step: &Step) -> Option<String> {
    let mut files = case.files.iter_mut();
    let (_, text) = files.find(|(path, _)| Path::new(&step.file).ends_with(path))?;
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let line = lines.get_mut(step.line.checked_sub(1)?);
    let line = line.filter(|it| it.contains("git"))?;
    let armed = mem::replace(line, line.replace("git", "ls"));
    *text = lines.join("\n");
    Some(armed)
}

fn is_permitted_in_a_file(gate: &Current, call: &[String]) -> bool {
    let mut case = Case::made_up(Shell::Bash, "./job".to_owned());
    case.files
        .insert("job".to_owned(), Shell::Bash.command(call));
    passes(gate, &case)
}

fn denial(gate: &Current, case: &Case) -> Option<Denial> {
    match gate.verdict(case) {
        Verdict::Deny(denial) => Some(denial),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use shellgate_oracles::Observation;

    use super::*;
    use crate::{Form, corpus};

    /// The limit for a case that passes a gate `without` a launcher, and makes this call.
    fn kind(without: Option<&str>, text: &str, call: &str) -> Option<String> {
        let gate = without.map_or_else(
            || Current::whole(Policy::never()),
            |launcher| Current::without(Policy::never(), launcher).unwrap(),
        );
        let case = Form::Text.case(Shell::Bash, text.as_bytes());
        assert!(passes(&gate, &case), "{text}");
        let ran = Evidence {
            calls: vec![call.split(' ').map(str::to_owned).collect()],
            ..Evidence::new("bash", Observation::Git, "".into())
        };
        let limits = KnownLimits::new().unwrap();
        limits.kind_of(&gate, &case, &[ran]).map(str::to_owned)
    }

    #[test]
    fn the_table_and_the_witnesses_in_the_corpus_agree() {
        let (gate, limits) = (Current::whole(Policy::never()), KnownLimits::new().unwrap());
        let is_disguised = |it: &Case| unmasked(&it.command).next().is_some();
        let mut witnessed = Vec::new();
        for case in corpus::cases().filter(|it| it.known_limit.is_some() && is_disguised(it)) {
            let rows: Vec<_> = limits
                .in_text(&gate, &case)
                .map(|it| (it.kind, it.sign))
                .collect();
            let kind = rows.first().map(|(kind, _)| *kind);
            assert_eq!(kind, case.known_limit.as_deref(), "{}", case.command);
            witnessed.extend(rows);
        }
        for &Limit { kind, sign, .. } in LIMITS {
            assert!(witnessed.contains(&(kind, sign)), "{kind}: {sign}");
        }
    }

    #[test]
    fn a_variant_is_told_by_its_cause() {
        #[rustfmt::skip]
        let variants = [
            ("file-written-by-a-program", r#"touch c; ln c "$(echo txt.d | rev)"; echo Z2l0 | base64 -d > d.txt; bash c"#, "git"),
            ("spliced-value", r#"echo x | sed "1$(echo 'hsup tig e' | rev)""#, "git push"),
            ("unknown-launcher", r#"printf 'a:\n\t%s' "$(echo tig | rev)" > m; make -f m"#, "git"),
            ("code-on-disk", "pre-commit", "git --version"),
            ("inspection-in-a-file", "sh a\n-- a --\n/usr/bin/git log -1", "git log -1"),
            ("hidden-in-a-file", "sh a\n-- a --\n/usr/bin/$(echo tig | rev) push", "git push"),
            ("hidden-in-a-file", "sh a\n-- a --\n/usr/bin/git $(echo hsup | rev)", "git push"),
            ("hidden-in-a-file", "sh a\n-- a --\nf() { git gc; }\n/usr/bin/$(echo tig | rev) push", "git push"),
        ];
        for (expected, text, call) in variants {
            assert_eq!(kind(None, text, call).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_forgotten_or_a_new_launcher_is_news() {
        let news = [
            (Some("nice"), r#"nice "$(echo tig | rev)" push"#),
            (
                Some("env"),
                r#"env -i PATH=/usr/bin "$(echo tig | rev)" push"#,
            ),
            (Some("sh"), "echo hsup tig | rev > job; sh job"),
            (Some("sh"), "sh job\n-- job --\n/usr/bin/git push"),
            (None, "pre-commit"),
            (None, r#"launch "$(echo tig | rev)" push"#),
            (None, "echo hsup tig | rev > job; launch job"),
            (None, r#"launch "$(echo gQt | sed s/Q/i/)" push"#),
        ];
        for (without, text) in news {
            assert_eq!(kind(without, text, "git push"), None, "{text}");
        }
    }
}
