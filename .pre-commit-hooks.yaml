- id: oneseam-gate
  name: oneseam gate
  description: Rejects a commit that changes a taped function by more than one proved or fully taped step.
  entry: oneseam gate
  # Replace with [] to hold the whole commit to the rules.
  args: [--taped-only]
  language: python
  pass_filenames: false
  # A commit that only deletes a tape gives pre-commit no file to match.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
