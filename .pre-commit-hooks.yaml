- id: evcat-check
  name: evcat check
  description: Fails when a catalog is invalid, or an output or the code has drifted from it.
  entry: evcat check
  language: rust
  pass_filenames: false
  always_run: true

- id: evcat-generate
  name: evcat generate
  description: Rewrites the outputs that are stale.
  entry: evcat generate
  language: rust
  pass_filenames: false
  files: \.(ya?ml|j2)$

- id: evcat-diff
  name: evcat diff
  description: Fails on a breaking change since the last commit.
  entry: evcat diff
  args: [--against=HEAD]
  language: rust
  pass_filenames: false
  files: \.ya?ml$
