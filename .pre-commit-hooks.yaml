# These run the same shell scripts that `brain setup` installs, with the brain that the user has.
- id: brain-post-commit
  name: brain notes the commit
  entry: hooks/post-commit
  language: script
  stages: [post-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: brain-post-rewrite
  name: brain follows the rebase
  entry: hooks/post-rewrite
  language: script
  stages: [post-rewrite]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: brain-post-merge
  name: brain checks memory against the merge
  entry: hooks/post-merge
  language: script
  stages: [post-merge]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: brain-check
  name: brain runs the entries' checks
  entry: hooks/pre-commit
  args: [--always]
  language: script
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
