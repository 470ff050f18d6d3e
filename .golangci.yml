version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, copyloopvar, intrange, nilerr, usetesting]
  settings:
    misspell:
      locale: ""
    staticcheck:
      # Errors are sentences for users, and some end in a question (ST1005).
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
