name: Install Rust
description: Puts the pinned release in place of the runner's, whose new lints would fail a build

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(scripts/rust-version)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --no-self-update
        rustup default "$version"
