name: Set up Lockstep
description: Installs Node, the engines and the programs that scenarios drive, and builds.

inputs:
  servers:
    description: Whether to install llama.cpp and Ollama, which only a job that runs scenarios needs.
    default: 'false'

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 20
        cache: npm
    - run: npm ci
      shell: bash
    - name: Install tmux, which drives the terminal client
      run: command -v tmux || (sudo apt-get update && sudo apt-get install --yes tmux)
      shell: bash
    - uses: mamba-org/setup-micromamba@v2
      if: ${{ inputs.servers == 'true' }}
      with:
        init-shell: none
    - name: Install llama.cpp and Ollama from conda-forge
      if: ${{ inputs.servers == 'true' }}
      run: .ci/install-servers
      shell: bash
    # Ubuntu 24.04 denies the user namespaces that Codex's sandbox needs. The runner is thrown away after the job.
    - name: Let the engine's sandbox start
      run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
