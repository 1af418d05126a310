//! `shellgate check`: a verdict for a person, with the deciding text underlined.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Message, Renderer, Snippet};
use shellgate::{Denial, Ground, Pass, Policy, Request, Verdict, decide};

use crate::arguments::CheckOptions;
use crate::machine::PLATFORM;
use crate::{FAILURE, hook, in_force, message, record};

/// How many allowed mentions are underlined, and how many unread files are named. The JSON has them all.
const MAX_UNDERLINED: usize = 20;

pub(crate) fn run(options: &CheckOptions) -> io::Result<u8> {
    let command = match &options.command {
        Some(command) => command.clone(),
        None if io::stdin().is_terminal() => {
            return Err(io::Error::other(
                "give a command as an argument, or on standard input",
            ));
        }
        None => hook::read_input()?,
    };
    let (policy, machine) = &in_force::load(&options.rule)?;
    let verdict = decide(
        policy,
        &Request::new(options.shell.into(), &command)
            .among(machine)
            .on(PLATFORM),
    );
    // The renderer makes other controls visible, and not these. `¤` is as long, so spans still fit.
    let shown = command.replace(|it| matches!(it, '\u{80}'..='\u{9f}'), "¤");
    let (status, report) = match &verdict {
        Verdict::Pass(pass) => (0, pass_report(pass, policy, &shown).elements(unread(pass))),
        Verdict::Deny(denial) => {
            let advice = Level::HELP
                .with_name("the agent is told")
                .message(message::advice(policy, denial));
            let status = if denial.ground == Ground::Input {
                FAILURE
            } else {
                1
            };
            (
                status,
                denial_report("deny", denial, &shown).element(advice),
            )
        }
        Verdict::Ask(denial) => (1, denial_report("ask", denial, &shown)),
        _ => return Err(io::Error::other("the verdict is of an unknown kind")),
    };
    if options.json {
        writeln!(io::stdout(), "{}", record::of_verdict(&verdict, &command))?;
    } else {
        writeln!(
            anstream::stdout(),
            "{}",
            Renderer::styled().render(&[report])
        )?;
    }
    Ok(status)
}

fn denial_report<'a>(verdict: &'a str, denial: &'a Denial, command: &'a str) -> Group<'a> {
    let title = Level::ERROR
        .with_name(verdict)
        .primary_title(&denial.cause)
        .id(denial.ground.to_string());
    let underlined = denial
        .span
        .clone()
        .map(|span| Snippet::source(command).annotation(AnnotationKind::Primary.span(span)));
    let file = message::trail(denial).map(|it| Level::NOTE.with_name("in").message(it));
    Group::with_title(title).elements(underlined).elements(file)
}

fn unread(pass: &Pass) -> impl Iterator<Item = Message<'_>> {
    let shown = pass.unread.iter().take(MAX_UNDERLINED);
    let lines = shown.map(|it| format!("{}: {}", message::escape(&it.path), it.reason));
    let hidden = pass.unread.len().saturating_sub(MAX_UNDERLINED);
    let lines = lines.chain((hidden > 0).then(|| format!("{hidden} more")));
    lines.map(|it| Level::WARNING.with_name("left unread").message(it))
}

fn pass_report<'a>(pass: &'a Pass, policy: &'a Policy, command: &'a str) -> Group<'a> {
    let level = Level::NOTE.with_name("pass");
    if pass.grants.is_empty() {
        return Group::with_title(
            level.primary_title("it neither runs nor mentions what the policy restricts"),
        );
    }
    let programs = policy.programs().collect::<Vec<_>>().join(" or ");
    let mentions = pass.grants.chunk_by(|one, next| one.span == next.span);
    let hidden = mentions.clone().count().saturating_sub(MAX_UNDERLINED);
    let annotations = mentions.take(MAX_UNDERLINED).filter_map(|grants| {
        let shapes: Vec<&str> = grants.iter().map(|grant| grant.shape.as_str()).collect();
        Some(
            AnnotationKind::Primary
                .span(grants.first()?.span.clone())
                .label(shapes.join(", ")),
        )
    });
    let used: BTreeSet<&str> = pass
        .grants
        .iter()
        .map(|grant| grant.shape.as_str())
        .collect();
    let reasons = policy.shapes().filter(|shape| used.contains(shape.id));
    Group::with_title(
        level.primary_title(format!("each mention of {programs} fits an allowed shape")),
    )
    .element(Snippet::source(command).annotations(annotations))
    .elements(
        (hidden > 0)
            .then(|| Level::NOTE.message(format!("{hidden} more mentions are not underlined"))),
    )
    .elements(reasons.map(|shape| {
        Level::NOTE
            .with_name(shape.id)
            .message(message::escape(shape.reason))
    }))
}
