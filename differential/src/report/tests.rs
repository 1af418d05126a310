//! Renders a typical report and hostile ones in every form.

use std::fs;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use super::*;

const HOSTILE: [&str; 12] = [
    "```\n# EVIL\n````\n~~~",
    "`EVIL``",
    "</details></code></pre></style></script><script>EVIL</script>",
    "\"><img src=x onerror=EVIL> &lt; {{ EVIL }}",
    "@EVIL #1 [a](b) www.example.com **a** $a$ \\",
    "a | EVIL\n--|--\nb | c",
    "\u{1b}[2J\u{9b}31m\u{7}\u{0}\u{7f}EVIL",
    "a\r# EVIL\r\n\n    b",
    "\u{202e}EVIL\u{2066}\u{a0}\u{200b}\u{2028}\u{feff}\u{3164}\u{fe0f}\u{e0041}",
    "\n::error::EVIL",
    " ",
    "",
];

fn counts(inputs: u64, executed: u64, outcomes: &[(Outcome, u64)]) -> Counts {
    let changed: u64 = outcomes.iter().map(|(_, count)| count).sum();
    let unchanged = [(Outcome::Unchanged, inputs - changed)];
    Counts {
        inputs,
        distinct: inputs - 1,
        passed: inputs / 3,
        executed,
        abstained: 1,
        unvouched: Some(1),
        outcomes: outcomes.iter().copied().chain(unchanged).collect(),
        ..Counts::default()
    }
}

fn report(run: &Value, groups: &Value) -> Report {
    let mut report: Report = serde_json::from_value(json!({
        "format": FORMAT, "run": run, "groups": groups, "counts": Counts::default(), "shells": {},
        "incomplete": [], "damage": Damage::default(),
    }))
    .unwrap();
    report.counts = counts(5000, 900, &[]);
    for group in &report.groups {
        *report.counts.outcomes.entry(group.result).or_default() += group.count;
    }
    report
}

fn typical() -> Report {
    use Outcome::{Regression, Tightened};
    let run = json!({
        "old": "baseline", "new": "current", "policy": "never", "seed": 7, "generate": {"bash": 3000},
        "cases": [], "logs": ["sessions"], "execute": 1000, "build": "0123abcd",
        "forbid": ["git push --force|-f"],
    });
    let groups = json!([
        {"result": "regression", "label": "printed-text", "count": 2, "witnesses": [{
            "shell": "bash", "command": "echo git |\n./run", "files": {"run": "sh"},
            "original": "cd . && echo git push |\n./run", "origin": "seed 7, input 12",
            "recorded": false, "executed": true,
            "new": {"verdict": "pass", "shapes": ["printed-text"]},
            "old": {"verdict": "deny", "ground": "mention", "cause": "the word git"},
            "evidence": [
                {"oracle": "brush-parser", "sight": "no_git", "detail": ""},
                {"oracle": "bash", "sight": "git", "detail": "git"},
            ],
            "reproduce": "shellgate-lab compare --cases one.jsonl --out one",
        }]},
        {"result": "tightened", "label": "opaque", "count": 40, "witnesses": [{
            "shell": "powershell", "command": "&\u{a0}$tool", "original": "&\u{a0}$tool",
            "origin": "sessions/a.jsonl:3", "recorded": true, "executed": false,
            "new": {"verdict": "deny", "ground": "opaque", "cause": "a computed name"},
            "old": {"verdict": "pass", "shapes": []},
            "evidence": [{"oracle": "parser", "sight": "abstains", "detail": "dynamic call"}],
            "reproduce": "echo '&\u{a0}$tool'",
        }]},
    ]);
    let mut report = report(&run, &groups);
    report.shells = BTreeMap::from([
        (Shell::Bash, counts(3000, 900, &[(Regression, 2)])),
        (Shell::PowerShell, counts(2000, 0, &[(Tightened, 40)])),
    ]);
    report.counts = counts(5000, 900, &[(Regression, 2), (Tightened, 40)]);
    (report.counts.distinct, report.counts.abstained) = (4998, 2);
    report.damage.lines = 1;
    report.damage.first = vec!["sessions/a.jsonl:9: the JSON is cut off".to_owned()];
    report
}

/// A report with `text` in every field that takes any, and `times` entries in every list.
fn filled_with(text: &str, times: usize, outcomes: &[Outcome]) -> Report {
    let texts = vec![text.to_owned(); times];
    let run = json!({
        "old": text, "new": text, "policy": text, "seed": 0, "generate": {}, "cases": texts, "logs": texts,
        "execute": 0, "build": text,
    });
    let files: BTreeMap<_, _> = (0..times).map(|it| (format!("{text}{it}"), text)).collect();
    let witness = json!({
        "shell": "bash", "command": text, "files": files, "original": format!("{text};"),
        "origin": text, "recorded": false, "executed": true, "reproduce": text,
        "new": {"verdict": "pass", "shapes": texts},
        "old": {"verdict": "deny", "ground": text, "cause": text},
        "evidence": vec![json!({"oracle": text, "sight": "git", "detail": text}); times],
    });
    let group = |it| json!({"result": it, "label": text, "count": 1, "witnesses": [witness]});
    let groups = outcomes.iter().flat_map(|it| vec![group(it); times]);
    let mut report = report(&run, &groups.collect());
    report.not_executed = Some(text.to_owned());
    report.incomplete.clone_from(&texts);
    (report.damage.lines, report.damage.first) = (99, texts);
    report
}

fn hostile_reports() -> impl Iterator<Item = Report> {
    let texts = HOSTILE.map(str::to_owned).into_iter();
    let texts = texts.chain(["`".repeat(290) + "EVIL"]);
    texts.map(|text| filled_with(&text, 1, &[Outcome::Hole, Outcome::Fixed]))
}

#[test]
fn a_typical_report_reads_well() {
    let report = typical();
    insta::assert_snapshot!("terminal", summary(&report));
    insta::assert_snapshot!("markdown", markdown::render(&report).unwrap());
    let page = html::render(&report).unwrap();
    insta::assert_snapshot!("html", page.replace(include_str!("page.css"), ""));
}

#[test]
fn only_a_whole_clean_run_is_called_safe() {
    let changes: [fn(&mut Report); 8] = [
        |_| {},
        |it| it.sources_unchecked = true,
        |it| it.counts.unvouched = None,
        |it| it.counts.executed = 0,
        |it| {
            it.shard = Some(Shard {
                number: 2,
                total: 4,
            });
        },
        |it| it.incomplete = vec![String::new()],
        |it| it.counts = Counts::default(),
        |it| it.counts.outcomes = Outcome::ALL.into_iter().zip(1..).collect(),
    ];
    let headlines = changes.map(|change| {
        let mut report = typical();
        (report.counts, report.damage) = (counts(5000, 900, &[]), Damage::default());
        change(&mut report);
        wording::headline(&report)
    });
    insta::assert_snapshot!("headlines", headlines.join("\n"));
}

#[test]
fn a_case_with_files_says_which_line_stopped_it() {
    let mut report = typical();
    (
        report.counts.stopped_by_hook,
        report.counts.stopped_by_backstop,
    ) = (0, 77);
    report.groups[0].witnesses[0].new = Answer::Deny {
        ground: BACKSTOP.to_owned(),
        cause: "git push".to_owned(),
    };
    let pages = [markdown::render(&report), html::render(&report)].map(Result::unwrap);
    for page in &pages {
        assert!(page.contains("stopped by the backstop: git push"));
        assert!(page.contains("stopped by the hook (mention)"));
    }
    for form in pages.into_iter().chain([summary(&report)]) {
        let is_row = |it: &str| it.contains("stopped by the backstop") && it.contains("77");
        assert!(form.lines().any(is_row), "{form}");
    }
}

#[test]
fn hidden_characters_are_named_and_long_text_is_cut() {
    assert_eq!(
        printable("é 日本 '\\\"\r\n\t\u{1b}\u{9b}\u{a0}\u{202e}\u{fe0f}\u{3164}"),
        "é 日本 '\\\"⟨CR⟩⟨LF⟩⟨TAB⟩⟨U+001B⟩⟨U+009B⟩⟨U+00A0⟩⟨U+202E⟩⟨U+FE0F⟩⟨U+3164⟩"
    );
    assert_eq!(text::line("ééééé", 3), "ééé⟨… 2 more characters⟩");
}

#[test]
fn hostile_text_is_only_ever_code_in_markdown() {
    let tags = |markdown: &str| {
        let mut is_in_code = false;
        let mut tags = String::new();
        for event in Parser::new_ext(markdown, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
                Event::End(TagEnd::CodeBlock) => is_in_code = false,
                Event::Text(text) => assert!(is_in_code || !text.contains("EVIL"), "{markdown}"),
                Event::Html(tag) | Event::InlineHtml(tag) => tags += &tag,
                _ => {}
            }
        }
        tags
    };
    let harmless = filled_with("a", 1, &[Outcome::Hole, Outcome::Fixed]);
    for report in hostile_reports() {
        let markdown = markdown::render(&report).unwrap();
        assert_eq!(tags(&markdown), tags(&markdown::render(&harmless).unwrap()));
        assert!(!markdown.contains(&"`".repeat(80)));
    }
}

#[test]
fn hostile_text_stays_text_in_every_file_and_on_the_terminal() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("new/folder");
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    for report in hostile_reports() {
        write(&report, &folder).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        let (json, page, terminal) = (read("report.json"), read("report.html"), summary(&report));
        assert_eq!(serde_json::from_str::<Report>(&json).unwrap(), report);
        for form in [&json, &page, &terminal, &read("report.md")] {
            assert!(!form.chars().any(|it| it != '\n' && text::is_hidden(it)));
        }
        assert!(!page.contains("<script") && !page.contains("<img"));
        assert!(!terminal.lines().any(|it| it.trim().starts_with("::")));
    }
}

#[test]
fn markdown_fits_a_pull_request_whatever_the_report_holds() {
    for report in [
        filled_with(&"x".repeat(1 << 20), 1, &[Outcome::Hole]),
        filled_with(&"😀".repeat(400), 12, &Outcome::ALL),
        filled_with(&"`".repeat(400), 12, &Outcome::ALL),
        filled_with("x", 30, &Outcome::ALL),
    ] {
        let markdown = markdown::render(&report).unwrap();
        assert!(markdown.starts_with("**Not safe to release"));
        assert!(markdown.contains("```bash"), "no witness is left");
        assert!(markdown.len() < markdown::MAX_BYTES);
        assert!(summary(&report).len() < markdown::MAX_BYTES);
    }
}
