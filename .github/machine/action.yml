name: Prepare the machine
description: Lets the sandbox work, and installs the oracles

runs:
  using: composite
  steps:
    - name: Let bubblewrap create user namespaces
      shell: bash
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    - name: Install micromamba
      uses: mamba-org/setup-micromamba@v2
    - shell: bash
      run: scripts/install-tools
