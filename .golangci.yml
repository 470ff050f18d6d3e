version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, copyloopvar, intrange, nilerr, usetesting, depguard]
  settings:
    misspell:
      locale: ""
    staticcheck:
      # Errors are sentences for users, and some end in a question (ST1005).
      checks: [all, -ST1005]
    # The direction of imports, as docs/architecture.md gives it. Each rule holds for its layer and for those
    # below, and denies the next layer up. A $ ends the name of one package.
    depguard:
      rules:
        up-to-fault:
          list-mode: lax
          files: ["${base-path}/fault/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/base
        up-to-base:
          list-mode: lax
          files: ["${base-path}/{fault,internal/base}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/num
        up-to-num:
          list-mode: lax
          files: ["${base-path}/{fault,internal/base,internal/num}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/table
            - pkg: github.com/etio/etio/graph
        up-to-table-and-graph:
          list-mode: lax
          files: ["${base-path}/{fault,internal/base,internal/num,table,graph}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/sim
        up-to-sim:
          list-mode: lax
          files: ["${base-path}/{fault,internal/base,internal/num,table,graph,sim}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/learn
            - pkg: github.com/etio/etio/internal/series
            - pkg: github.com/etio/etio/internal/worth
        up-to-learn-series-and-worth:
          list-mode: lax
          files: ["$all", "!${base-path}/{internal/discover,internal/causal,internal/research,internal/app,internal/cli,bench,cmd}/**", "!${base-path}/*.go", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/discover
            - pkg: github.com/etio/etio/internal/causal
        up-to-discover-and-causal:
          list-mode: lax
          files: ["$all", "!${base-path}/{internal/research,internal/app,internal/cli,bench,cmd}/**", "!${base-path}/*.go", "!$test"]
          deny:
            - pkg: github.com/etio/etio$
        up-to-root:
          list-mode: lax
          files: ["$all", "!${base-path}/{internal/research,internal/app,internal/cli,bench,cmd}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/research
        up-to-research:
          list-mode: lax
          files: ["$all", "!${base-path}/{internal/app,internal/cli,bench,cmd}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/app
        up-to-app:
          list-mode: lax
          files: ["$all", "!${base-path}/{internal/cli,bench,cmd}/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/cli
        discover-without-causal:
          list-mode: lax
          files: ["${base-path}/internal/discover/**"]
          deny:
            - pkg: github.com/etio/etio/internal/causal
        causal-without-discover:
          list-mode: lax
          files: ["${base-path}/internal/causal/**", "!$test"]
          deny:
            - pkg: github.com/etio/etio/internal/discover/evidence
            - pkg: github.com/etio/etio/internal/discover/pairnet
            - pkg: github.com/etio/etio/internal/discover$
        estimators-without-the-model:
          list-mode: lax
          files: ["${base-path}/{internal/causal/estimate,internal/causal/design}/**"]
          deny:
            - pkg: github.com/etio/etio/internal/causal/scm
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
