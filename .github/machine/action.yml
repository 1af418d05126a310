name: Prepare the machine
description: Lets the sandbox work, and installs Rust and the oracles

runs:
  using: composite
  steps:
    - uses: ./.github/rust
    - name: Let bubblewrap create user namespaces
      shell: bash
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    - name: Install micromamba
      uses: mamba-org/setup-micromamba@v3
    - shell: bash
      run: scripts/install-tools
