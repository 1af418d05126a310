//! Runs the examples and near misses of every row in the shape and launcher tables.

use std::collections::BTreeSet;

use crate::{Ground, Policy, Request, Verdict, decide, launchers, shapes};

/// The ground of a denial, or `None` for a pass.
fn ground(policy: &Policy, request: &Request<'_>) -> Option<Ground> {
    match decide(policy, request) {
        Verdict::Pass(_) => None,
        Verdict::Deny(denial) => Some(denial.ground),
    }
}

/// Each request whose verdict is not the expected one, with that verdict.
fn surprises<'a>(requests: impl Iterator<Item = &'a Request<'a>>, must_pass: bool) -> Vec<String> {
    let policy = Policy::never();
    let wrong = requests.filter(|request| ground(&policy, request).is_none() != must_pass);
    wrong
        .map(|request| format!("{}: {:?}", request.command, decide(&policy, request)))
        .collect()
}

#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn shape_ids_are_unique_and_every_row_has_cases() {
    let ids: BTreeSet<_> = shapes::all().map(|shape| shape.id).collect();
    assert_eq!(ids.len(), shapes::all().count());
    assert!(shapes::all().all(|it| !it.examples.is_empty() && !it.near_misses.is_empty()));
    assert!(launchers::all().all(|it| !it.examples.is_empty() && !it.near_misses.is_empty()));
}

#[test]
fn shape_examples_pass() {
    assert_none(&surprises(
        shapes::all().flat_map(|shape| shape.examples),
        true,
    ));
}

#[test]
fn shape_near_misses_are_denied() {
    assert_none(&surprises(
        shapes::all().flat_map(|shape| shape.near_misses),
        false,
    ));
}

#[test]
fn removing_a_shape_denies_its_examples_and_allows_nothing() {
    let mut failures = Vec::new();
    for removed in shapes::all() {
        let mut policy = Policy::never();
        policy.shapes.retain(|shape| shape.id != removed.id);
        let near_misses = shapes::all().flat_map(|shape| shape.near_misses);
        let passed = removed
            .examples
            .iter()
            .chain(near_misses)
            .filter(|it| ground(&policy, it).is_none());
        failures
            .extend(passed.map(|request| format!("without {}: {}", removed.id, request.command)));
    }
    assert_none(&failures);
}

#[test]
fn the_order_of_shapes_changes_no_verdict() {
    let mut reversed = Policy::never();
    reversed.shapes.reverse();
    for request in shapes::all().flat_map(|it| it.examples.iter().chain(it.near_misses)) {
        assert_eq!(
            ground(&reversed, request),
            ground(&Policy::never(), request),
            "{request:?}"
        );
    }
}

#[test]
fn launcher_examples_are_denied() {
    assert_none(&surprises(
        launchers::all().flat_map(|launcher| launcher.examples),
        false,
    ));
}

#[test]
fn launcher_near_misses_pass() {
    assert_none(&surprises(
        launchers::all().flat_map(|launcher| launcher.near_misses),
        true,
    ));
}
