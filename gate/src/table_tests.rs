//! Runs the cases of every row in the shape and program tables.

use std::collections::BTreeSet;

use crate::rules::shapes::Shape;
use crate::{Policy, Request, Verdict, decide, programs, rules::shapes};

fn passes(policy: &Policy, request: &Request<'_>) -> bool {
    matches!(decide(policy, request), Verdict::Pass(_))
}

/// Each request whose verdict is not the expected one, with that verdict.
fn surprises(policy: &Policy, requests: &[Request<'_>], must_pass: bool) -> Vec<String> {
    let wrong = requests.iter().filter(|it| passes(policy, it) != must_pass);
    wrong
        .map(|it| format!("{}: {:?}", it.command, decide(policy, it)))
        .collect()
}

#[track_caller]
fn assert_none(failures: impl Iterator<Item = Vec<String>>) {
    let failures: Vec<String> = failures.flatten().collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// Each shape with the strictest preset that has it.
fn shapes_in_presets() -> impl Iterator<Item = (Policy, &'static Shape)> {
    let with_policy =
        |(policy, shapes): (Policy, Vec<_>)| shapes.into_iter().map(move |it| (policy.clone(), it));
    shapes::in_policies().into_iter().flat_map(with_policy)
}

fn all_shapes() -> impl Iterator<Item = &'static Shape> {
    shapes::in_policies().into_iter().flat_map(|it| it.1)
}

#[test]
fn shape_ids_are_unique_and_every_row_has_cases() {
    let ids: BTreeSet<_> = all_shapes().map(|shape| shape.id).collect();
    assert_eq!(ids.len(), all_shapes().count());
    assert!(all_shapes().all(|it| !it.examples.is_empty() && !it.near_misses.is_empty()));
}

#[test]
fn every_listed_option_is_well_formed() {
    for usage in all_shapes().filter_map(Shape::usage) {
        assert!(
            usage
                .options
                .split_whitespace()
                .all(shapes::is_option_entry),
            "{usage:?}"
        );
    }
}

#[test]
fn shape_examples_pass() {
    assert_none(shapes_in_presets().map(|(policy, it)| surprises(&policy, it.examples, true)));
}

#[test]
fn shape_near_misses_are_denied() {
    assert_none(shapes_in_presets().map(|(policy, it)| surprises(&policy, it.near_misses, false)));
}

#[test]
fn removing_a_shape_denies_its_examples_and_allows_nothing() {
    let with_peers = shapes::in_policies()
        .into_iter()
        .flat_map(|(policy, peers)| {
            peers
                .clone()
                .into_iter()
                .map(move |it| (policy.clone(), it, peers.clone()))
        });
    assert_none(with_peers.map(|(mut policy, removed, peers)| {
        policy.shapes.retain(|shape| shape.id != removed.id);
        let mut requests: Vec<_> = peers
            .iter()
            .flat_map(|it| it.near_misses)
            .copied()
            .collect();
        requests.extend(removed.examples);
        let failures = surprises(&policy, &requests, false).into_iter();
        failures
            .map(|failure| format!("without {}: {failure}", removed.id))
            .collect()
    }));
}

#[test]
fn the_order_of_shapes_changes_no_verdict() {
    assert_none(shapes_in_presets().flat_map(|(mut policy, shape)| {
        policy.shapes.reverse();
        [
            surprises(&policy, shape.examples, true),
            surprises(&policy, shape.near_misses, false),
        ]
    }));
}

#[test]
fn the_denied_cases_of_programs_are_denied() {
    assert_none(
        programs::ROWS
            .iter()
            .map(|it| surprises(&Policy::never(), &(it.denied)(), false)),
    );
}

#[test]
fn the_passed_cases_of_programs_pass() {
    assert_none(
        programs::ROWS
            .iter()
            .map(|it| surprises(&Policy::never(), &(it.passed)(), true)),
    );
}

#[cfg(feature = "lab")]
#[test]
fn each_mutant_of_a_program_is_caught_by_its_own_row() {
    let mut mutants = crate::lab::mutants::all();
    mutants.retain(|it| {
        let is_unmoved = |case| passes(&it.whole, case) == passes(&it.damaged, case);
        it.name.starts_with("program ") && it.own_cases.iter().all(is_unmoved)
    });
    assert_none(mutants.into_iter().map(|it| vec![it.name]));
}
