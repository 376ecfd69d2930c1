version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: app → views → model, and app → engine → model.
    depguard:
      rules:
        model:
          list-mode: strict
          files: ["${base-path}/model/**", "!$test"]
          allow: [$gostd, proflens/model/field]
        engine:
          list-mode: lax
          files: ["${base-path}/engine/**"]
          deny:
            - { pkg: proflens/app, desc: the engine knows nothing of the programs }
            - { pkg: proflens/views, desc: the engine knows nothing of the panels }
        views:
          list-mode: lax
          files: ["${base-path}/views/**", "!$test"]
          deny:
            - { pkg: proflens/app, desc: "app imports views, not the reverse" }
            - { pkg: proflens/engine, desc: "a panel asks a model.Reporter, which app hands it" }
            - { pkg: proflens/fixtures, desc: only tests of panels build profiles }
        headless:
          list-mode: lax
          files:
            - "${base-path}/engine/**"
            - "${base-path}/fixtures/**"
            - "${base-path}/internal/**"
            - "${base-path}/cmd/proflens-cli/**"
            - "${base-path}/app/cli/**"
            - "${base-path}/app/internal/native/**"
          deny:
            - { pkg: fyne.io, desc: this builds without cgo and runs without a display }
            - { pkg: proflens/views, desc: it would bring Fyne with it }
            - { pkg: proflens/app$, desc: it would bring Fyne with it }
        shared:
          list-mode: lax
          files: ["${base-path}/internal/**", "!${base-path}/internal/cmd/**", "!$test"]
          deny:
            - { pkg: proflens/app, desc: every layer may import internal }
            - { pkg: proflens/engine, desc: every layer may import internal }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
