//! `shellgate-lab history`: walks a gate's commits, and tracks each hole from its birth to HEAD.
//!
//! A variant is a reviewer with a state of its own. The engine shows it one commit after another,
//! applies the deltas that it answers with, and has the surviving issues verified at HEAD.

mod audit;
mod build_folder;
mod checkout;
mod commits;
mod engine;
mod issue;
mod menu;
mod model;
mod options;
mod oracle;
mod replay;
mod report;
mod rulings;
mod scope;
mod state;
mod store;
mod triage;
mod variant;
mod verify;
mod witness;

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, anyhow, ensure};

pub(crate) use options::Options;

use crate::progress::say;
use crate::{FINDINGS, Failure, INCOMPLETE};
use audit::{Audit, fingerprint};
use engine::{Engine, Reviewer};
use model::ModelReviewer;
use replay::Replay;
use report::Report;
use state::State;
use store::{States, Store};
use variant::Variant;
use witness::Witness;

pub(crate) fn run(options: &Options) -> Result<u8, Failure> {
    if options.inspection.list {
        _ = write!(io::stdout(), "{}", menu::list());
        return Ok(0);
    }
    let mut chosen = options.choice.variants();
    let only_looks = options.inspection.summary || options.inspection.report_only;
    if chosen.is_empty() && !only_looks {
        chosen = offer_variants().map_err(Failure::Misuse)?;
    }
    let out = options.out.as_deref().context("give --out DIR");
    let store = Store::new(out.map_err(Failure::Misuse)?, options.run_name.as_deref());
    if only_looks {
        return look(options, &store, &chosen);
    }

    let audit = Audit::open(options, &store, &chosen).map_err(Failure::Misuse)?;
    let _lock = store.lock().map_err(Failure::Misuse)?;
    let mut states = store.load().map_err(Failure::Misuse)?;
    for (variant, state) in states.iter().filter(|(it, _)| chosen.contains(it)) {
        (audit.check_resumable(*variant, state)).map_err(Failure::Misuse)?;
    }
    for variant in &chosen {
        run_variant(&audit, *variant, &mut states)
            .and_then(|()| Report::new(&states, options.min_confidence).write(&store))
            .map_err(Failure::Incomplete)?;
    }
    Ok(conclude(options, &store, &states, &chosen))
}

/// Choosing nothing is an error, since a script would take exit status 0 for a clean history.
fn offer_variants() -> Result<Vec<Variant>> {
    _ = write!(io::stdout(), "{}", menu::list());
    let chosen = if io::stdin().is_terminal() && io::stdout().is_terminal() {
        menu::ask(io::stdin().lock(), io::stdout())?
    } else {
        Vec::new()
    };
    ensure!(
        !chosen.is_empty(),
        "nothing was started: choose with --variants LIST or --all"
    );
    Ok(chosen)
}

/// Reports on the saved states, without the repository.
fn look(options: &Options, store: &Store, chosen: &[Variant]) -> Result<u8, Failure> {
    let writes = options.inspection.report_only && store.folder().is_dir();
    let lock = writes.then(|| store.lock()).transpose();
    let _lock = lock.map_err(Failure::Misuse)?;
    let states = store.load().map_err(Failure::Misuse)?;
    if states.is_empty() {
        let folder = store.folder().display();
        return Err(Failure::Misuse(anyhow!("{folder} holds no audit")));
    }
    if writes {
        let report = Report::new(&states, options.min_confidence);
        report.write(store).map_err(Failure::Incomplete)?;
    }
    let begun: Vec<_> = states.keys().copied().collect();
    let chosen = if chosen.is_empty() { &begun } else { chosen };
    Ok(conclude(options, store, &states, chosen))
}

fn run_variant(audit: &Audit<'_>, variant: Variant, states: &mut States) -> Result<()> {
    let fresh = || State::new(audit.settings(variant));
    let mut state = states.remove(&variant).unwrap_or_else(fresh);
    let reviewer: Box<dyn Reviewer> = if variant == Variant::Replay {
        let issues = states.values().flat_map(|state| &state.issues);
        let found = issues
            .flat_map(|it| &it.witnesses)
            .filter_map(Witness::escape);
        let replay = Replay::new(audit.escapes.iter().chain(found).cloned().collect());
        let commands = fingerprint(&serde_json::to_string(&replay.escapes)?);
        // A command that is new to the replay may have got through at any commit.
        if state.commands != commands && !state.steps.is_empty() {
            say("replay: the commands have changed, so it begins again");
            state = fresh();
        }
        state.commands = commands;
        Box::new(replay)
    } else {
        Box::new(ModelReviewer { audit, variant })
    };
    let engine = Engine {
        audit,
        variant,
        reviewer: &*reviewer,
        state: &mut state,
    };
    engine.run()?;
    states.insert(variant, state);
    Ok(())
}

/// Prints the summary, and returns the exit status for the chosen variants.
fn conclude(options: &Options, store: &Store, states: &States, chosen: &[Variant]) -> u8 {
    let report = Report::new(states, options.min_confidence);
    _ = writeln!(io::stdout(), "{}", report.summary(chosen, store.folder()));
    let is_finished = |it| {
        states
            .get(it)
            .is_some_and(|state| state.unfinished.is_none())
    };
    if !chosen.iter().all(is_finished) {
        INCOMPLETE
    } else if report.findings(chosen) > 0 {
        FINDINGS
    } else {
        0
    }
}
