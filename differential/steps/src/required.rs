//! What has to run. A change here is a change of what a green build means.

/// A script with no way round a line: each is required, or else a plain command.
pub(crate) struct StraightScript {
    pub(crate) path: &'static str,
    /// How the required lines begin. What follows must be plain.
    pub(crate) beginnings: &'static [&'static str],
    /// The required lines to which nothing may be added.
    pub(crate) lines: &'static [&'static str],
}

pub(crate) const STRAIGHT_SCRIPTS: &[StraightScript] = &[
    StraightScript {
        path: ".ci/run",
        beginnings: &["shellcheck .ci/run scripts/* "],
        lines: &[
            "set -euxo pipefail",
            r#"cd "$(dirname "$0")/..""#,
            "scripts/test",
            "cargo run --quiet --locked --package shellgate-steps",
            "cargo fmt --all --check",
            "cargo clippy --workspace --all-targets --locked -- -D warnings",
            "scripts/lint-platforms",
            ".tools/javascript/node_modules/.bin/eslint --config .ci/eslint.config.mjs --max-warnings 0 gate/src packaging",
            ".tools/javascript/node_modules/.bin/tsc --project .ci/tsconfig.json",
            "scripts/check-install",
            // The scoring data may not be published, so a clone is without it.
            "if [[ -e ../shared/score ]]; then scripts/score; fi",
        ],
    },
    StraightScript {
        path: "scripts/test",
        beginnings: &[],
        lines: &[
            "set -euo pipefail",
            r#"cd "$(dirname "$0")/..""#,
            "scripts/install-tools",
            r#"scripts/with-tools cargo test --workspace --locked "$@""#,
        ],
    },
    StraightScript {
        path: "scripts/lab",
        beginnings: &[],
        lines: &[
            "set -euo pipefail",
            r#"cd "$(dirname "$0")/..""#,
            r#"scripts/with-tools cargo run --quiet --release --locked --bin shellgate-lab -- "$@""#,
        ],
    },
    StraightScript {
        path: "scripts/with-tools",
        beginnings: &[],
        lines: &[
            "set -euo pipefail",
            r#"tools=$(cd "$(dirname "$0")/.." && pwd)/.tools"#,
            r#"PATH=$tools/llvm/bin:$tools/packs/bin:$PATH:$tools/powershell/bin exec "$@""#,
        ],
    },
];

/// The variables that a script may read without setting them. None of them turns a step off.
pub(crate) const INHERITED: &[&str] = &[
    "CARGO_TARGET_DIR",
    "EUID",
    "GITHUB_REF_NAME",
    "GITHUB_STEP_SUMMARY",
    "PATH",
    "PWD",
    "RUNNER_TEMP",
    "RUSTFLAGS",
];

/// The variables that a workflow may set.
pub(crate) const SETTABLE: &[&str] = &["GH_REPO", "GH_TOKEN", "SHELLGATE_TEST_BINARY"];

pub(crate) struct Workflow {
    pub(crate) path: &'static str,
    pub(crate) event: &'static str,
    /// The only filter that the event may have.
    pub(crate) filter: Option<&'static str>,
    pub(crate) jobs: &'static [Job],
}

pub(crate) struct Job {
    pub(crate) name: &'static str,
    /// The only condition that it may have.
    pub(crate) condition: Option<&'static str>,
    pub(crate) needs: &'static [&'static str],
    /// Each is the whole text of a step that has no condition.
    pub(crate) runs: &'static [&'static str],
}

const fn running(name: &'static str, runs: &'static [&'static str]) -> Job {
    Job {
        name,
        condition: None,
        needs: &[],
        runs,
    }
}

pub(crate) const WORKFLOWS: &[Workflow] = &[
    Workflow {
        path: ".github/workflows/ci.yml",
        event: "push",
        filter: None,
        jobs: &[
            running("ci", &[".ci/run"]),
            running(
                "native",
                &["scripts/with-tools cargo test --locked --package shellgate --no-fail-fast"],
            ),
            running(
                "walk",
                &["scripts/lab walk --carry target/walk --spot --out target/push"],
            ),
        ],
    },
    Workflow {
        path: ".github/workflows/nightly.yml",
        event: "schedule",
        filter: None,
        jobs: &[running(
            "walk",
            &["scripts/lab walk --coverage --out target/walk"],
        )],
    },
    Workflow {
        path: ".github/workflows/release.yml",
        event: "push",
        filter: Some("tags"),
        jobs: &[
            running("certify", &["scripts/lab certify --carry target/walk"]),
            Job {
                name: "publish",
                condition: Some("github.ref_type == 'tag'"),
                needs: &["certify", "package"],
                runs: &[
                    "jq --exit-status '.commit == env.GITHUB_SHA' certificate/certificate.json",
                ],
            },
        ],
    },
];
