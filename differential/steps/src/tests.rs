//! The project's own files are clean, and each way of skipping is found in them.

use crate::{faults, read};

const RUN: &str = ".ci/run";
const TEST: &str = "scripts/test";
const INSTALL: &str = "scripts/check-install";
const CI: &str = ".github/workflows/ci.yml";
const MACHINE: &str = ".github/machine/action.yml";
const NIGHTLY: &str = ".github/workflows/nightly.yml";
const RELEASE: &str = ".github/workflows/release.yml";

/// A file, a text in it, what replaces that, and a part of the fault.
#[rustfmt::skip]
const SKIPS: &[(&str, &str, &str, &str)] = &[
    (RUN, "\nscripts/test\n", "\n", "`scripts/test` is missing"),
    (RUN, "\nscripts/test\n", "\n# scripts/test\n", "`scripts/test` is missing"),
    (RUN, "\nscripts/test\n", "\nscripts/test || true\n", "not a plain command"),
    (RUN, "\nscripts/test\n", "\nscripts/test --lib\n", "`scripts/test` is missing"),
    (RUN, "\nscripts/test\n", "\ntrue \\\nscripts/test\n", "`scripts/test` is missing"),
    (RUN, "\nscripts/test\n", "\nif [[ -z $SKIP ]]; then\nscripts/test\nfi\n", "not a plain command"),
    (RUN, "\nscripts/test\n", "\nexit 0\nscripts/test\n", "not a plain command"),
    (RUN, "\nscripts/test\n", "\nset +e\nscripts/test\n", "not a plain command"),
    (RUN, "\ncargo fmt", "\ncargo() { :; }\ncargo fmt", "not a plain command"),
    (TEST, "--locked", "--locked --exclude shellgate-lab", "is missing"),
    (INSTALL, "--path gate", "--path gate || true", "can hide a failure"),
    (INSTALL, "--path gate", "--path gate ||:", "can hide a failure"),
    (INSTALL, "--path gate", "--path gate &", "can hide a failure"),
    (INSTALL, "\nscratch=", "\nexit\nscratch=", "can hide a failure"),
    (INSTALL, "set -euo", "set -uo", "does not begin with"),
    (INSTALL, "check_install path", "[[ -n ${QUICK-} ]] || check_install path", "the variable QUICK"),
    (INSTALL, "\nscratch=", "\nquick=${quick:-}\nscratch=", "the variable quick"),
    (CI, "- run: .ci/run", "- run: .ci/run || true", "can hide a failure"),
    (CI, "- run: .ci/run", "- run: echo", "does not always run `.ci/run`"),
    (CI, "- run: .ci/run", "- run: .ci/run\n        continue-on-error: true", "`continue-on-error`"),
    (CI, "- run: .ci/run", "- run: .ci/run\n        if: vars.SKIP == ''", "does not always run"),
    (CI, "- run: .ci/run", "- run: .ci/run\n        env: { SKIP_WALK: 1 }", "the variable SKIP_WALK"),
    (CI, "- run: .ci/run", "- run: .ci/run\n        shell: true {0}", "another shell"),
    (CI, "  walk:\n", "  walk:\n    if: false\n", "has a condition"),
    (CI, "on: [push, pull_request]", "on: { push: { paths: [gate] } }", "keeps it from running"),
    (CI, "on: [push, pull_request]", "on: { push: { tags: [v1] } }", "keeps it from running"),
    (MACHINE, "run: scripts/install-tools", "run: scripts/install-tools || true", "can hide a failure"),
    (MACHINE, "run: scripts/install-tools", "run: echo SKIP=1 >>$GITHUB_ENV", "the variable GITHUB_ENV"),
    (NIGHTLY, "  schedule:", "  watch:", "does not run on `schedule`"),
    (NIGHTLY, "walk --coverage", "walk --coverage --carry target/walk", "does not always run"),
    (RELEASE, "[certify, package]", "package", "must need"),
    (RELEASE, "github.ref_type == 'tag'", "always()", "has a condition"),
    (RELEASE, "  certify:", "  other:", "the job `certify` is missing"),
];

#[test]
fn no_required_step_can_be_skipped() {
    assert_eq!(faults(&read), [""; 0]);
}

#[test]
fn each_way_to_skip_is_found() {
    for &(file, old, new, fault) in SKIPS {
        assert!(read(file).unwrap().contains(old), "{file} has no {old:?}");
        let damaged = |path: &str| {
            read(path).map(|text| {
                if path == file {
                    text.replace(old, new)
                } else {
                    text
                }
            })
        };
        let faults = faults(&damaged);
        let is_found = faults
            .iter()
            .any(|it| it.starts_with(file) && it.contains(fault));
        assert!(is_found, "{new:?} in {file} gave {faults:?}");
    }
}
