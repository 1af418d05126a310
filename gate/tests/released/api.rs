//! A program written against the first release of the library. It must compile unchanged.

use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::io;
use std::ops::Range;

use shellgate::{
    Denial, Entry, Files, Grant, Ground, Pass, Policy, PolicyError, Request, ShapeEntry, Shell,
    Verdict, decide,
};

const PUSH: Request<'static> = Request::new(Shell::Bash, "git push");

/// It has only the methods that the trait had then.
#[derive(Debug)]
struct Own(BTreeMap<String, String>);

impl Files for Own {
    fn working_folder(&self) -> String {
        "/project".to_owned()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        match variable {
            "HOME" => Some("/home".to_owned()),
            "CLAUDE_PROJECT_DIR" => Some("/start".to_owned()),
            _ => None,
        }
    }

    fn find(&self, path: &str) -> Option<Entry> {
        Some(match self.0.find(path)? {
            Entry::Folder(path) => Entry::Folder(path.replace("/link", "/real")),
            Entry::File(path) => Entry::File(path),
        })
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.0.read(path, limit)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        self.0.list(folder, limit)
    }
}

fn own(path: &str, text: &str) -> Own {
    Own(BTreeMap::from([(path.to_owned(), text.to_owned())]))
}

#[test]
fn verdicts_keep_their_fields() {
    let verdict = |request| decide(&Policy::never(), &request);
    let Verdict::Pass(Pass { grants, .. }) = verdict(Request::new(Shell::PowerShell, "echo git"))
    else {
        panic!()
    };
    let Grant { span, shape, .. } = grants[0].clone();
    let (span, _): (Range<usize>, String) = (span, shape);
    assert_eq!(span, 5..8);

    let files = own("a.sh", PUSH.command);
    let Verdict::Deny(Denial {
        ground,
        span,
        cause,
        file,
        ..
    }) = verdict(Request::new(PUSH.shell, "sh a.sh").among(&files))
    else {
        panic!()
    };
    let (_, file): (String, Option<String>) = (cause, file);
    assert_eq!((ground, span), (Ground::Runs, Some(0..7)));
    assert_eq!(file.unwrap(), "/project/a.sh");

    let grounds = [
        Ground::Runs,
        Ground::Mention,
        Ground::Opaque,
        Ground::Input,
        Ground::Protected,
    ];
    let names = grounds.map(|it| it.to_string());
    assert_eq!(names, ["runs", "mention", "opaque", "input", "protected"]);
    assert_eq!(HashSet::from(grounds.map(|it| (it, PUSH.shell))).len(), 5);
}

#[test]
fn a_policy_is_loaded_and_listed() {
    let files = own("/home/.config/shellgate/policy.toml", crate::POLICY);
    let policy: Policy = Policy::load(None, &files).unwrap();
    assert!(policy.message().contains("I commit myself."));
    assert!(policy.to_string().contains("read-only"));
    let shape = policy.shapes().find(|it| !it.is_built_in).unwrap();
    let ShapeEntry {
        id,
        reason,
        call,
        examples,
        near_misses,
        ..
    } = shape;
    let _: [&Vec<Request<'_>>; 2] = [&examples, &near_misses];
    assert_eq!([id, reason], ["gh-view", "It only reads."]);
    assert_eq!(call, Some(("gh pr view", "--json= --color[=] -w -NUM")));
    assert!(matches!(decide(&policy, &examples[0]), Verdict::Pass(_)));
    assert!(matches!(decide(&policy, &near_misses[0]), Verdict::Deny(_)));

    let error: PolicyError = Policy::load(Some("a"), &own("a", "version = 2")).unwrap_err();
    let error: Box<dyn Error + Send + Sync> = error.into();
    assert!(error.to_string().starts_with("/project/a, line 1: "));
}

#[test]
fn a_policy_knows_claude_codes_files_and_project_unasked() {
    let files = own("/start/.shellgate.toml", "preset = 'never'");
    let loaded = Policy::load(Some("everyday"), &files).unwrap();
    assert!(matches!(decide(&loaded, &PUSH), Verdict::Deny(_)));
    for policy in [Policy::never(), loaded] {
        let request = Request::new(Shell::Bash, "echo > ~/.claude/settings.json");
        let verdict = decide(&policy, &request.among(&files));
        assert!(matches!(verdict, Verdict::Ask(it) if it.ground == Ground::Protected));
    }
}

#[test]
fn types_keep_their_traits() {
    fn shared<T: Clone + std::fmt::Debug + Send + Sync>() {}
    fn compared<T: Clone + std::fmt::Debug + Send + Sync + Eq>() {}
    fn copied<T: Copy>() {}
    shared::<(Policy, Request<'_>, ShapeEntry<'_>)>();
    compared::<(
        Verdict,
        Pass,
        Grant,
        Denial,
        Ground,
        Shell,
        Entry,
        PolicyError,
    )>();
    copied::<(Request<'_>, Shell, Ground)>();
}
