# One process sees all the files, since a finding can depend on a caller in another.
- id: numbafix-check
  name: numbafix check
  description: Report code that Numba refuses, deprecates or miscomputes.
  entry: numbafix check
  language: python
  types_or: [python, jupyter]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: numbafix-fix
  name: numbafix fix
  description: Rewrite such code where that is safe, and report the rest.
  entry: numbafix fix
  language: python
  types_or: [python, jupyter]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
