name: evcat
description: Fails on drift from the event catalogs and on breaking changes to them, with annotations.
branding: {icon: activity, color: blue}

inputs:
  project:
    description: The project file. By default, evcat.yaml at the top of the repository.
    default: ""
  against:
    description: The commit, branch or tag for `evcat diff`. Empty leaves that out.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  deny-warnings:
    description: Whether `evcat check` fails on warnings too.
    default: "false"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        hash=$(cd "$GITHUB_ACTION_PATH" && find Cargo.* src codegen scan site -type f | sort | xargs cat | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/evcat
        key: evcat-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path . --root "$RUNNER_TEMP/evcat"
    - shell: bash
      env:
        EVCAT: ${{ runner.temp }}/evcat/bin/evcat
        PROJECT: ${{ inputs.project }}
        AGAINST: ${{ inputs.against }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
