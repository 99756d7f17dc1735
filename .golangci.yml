version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [comments, std-error-handling]
  settings:
    errcheck:
      # A bufio.Writer keeps its first error for Flush.
      exclude-functions: ["(*bufio.Writer).Write", "(*bufio.Writer).WriteByte", "(*bufio.Writer).WriteString"]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data moves one way: github -> mirror, scout -> warehouse -> report, check, ledger, publish -> web, cli.
    # Each rule lists the only project packages that its files may import.
    depguard:
      rules:
        leaves:
          files: ["**/internal/suggest/**", "**/internal/terminal/termtext/**", "**/internal/terminal/progress/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "every package may import these, so they import none"}]
        github:
          files: ["**/internal/github/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the client knows requests, not tables"}]
          allow:
            - github.com/hubtally/hubtally/internal/github
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
        collectors:
          files: ["**/internal/mirror/**", "**/internal/scout/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "a collector reads GitHub and writes the warehouse, and meets fakehub only in tests"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/github
            - github.com/hubtally/hubtally/internal/mirror
            - github.com/hubtally/hubtally/internal/terminal/progress
            - github.com/hubtally/hubtally/internal/scout
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/warehouse
        warehouse:
          files: ["**/internal/warehouse/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the warehouse knows neither GitHub nor its readers"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/warehouse
        readers:
          files: ["**/internal/report/**", "**/internal/check/**", "**/internal/ledger/**", "**/internal/publish/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "readers work offline and print nothing"}]
          allow:
            - github.com/hubtally/hubtally/internal/check
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/ledger
            - github.com/hubtally/hubtally/internal/terminal/progress
            - github.com/hubtally/hubtally/internal/publish
            - github.com/hubtally/hubtally/internal/report
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/warehouse
        web:
          files: ["**/internal/web/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the dashboard shows what the readers compute"}]
          allow:
            - github.com/hubtally/hubtally/internal/check
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/ledger
            - github.com/hubtally/hubtally/internal/terminal/render
            - github.com/hubtally/hubtally/internal/scout/catalog
            - github.com/hubtally/hubtally/internal/report
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/warehouse
            - github.com/hubtally/hubtally/internal/web
        fakehub:
          files: ["**/internal/fakehub/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the stand-in shares no code with what it tests, and its server and sample data share only the world"}]
          allow:
            - github.com/hubtally/hubtally/internal/fakehub/internal
            - github.com/hubtally/hubtally/internal/fakehub/world
        support:
          files: ["**/internal/config/**", "**/internal/terminal/panel/**", "**/internal/terminal/render/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "settings and displays sit below the commands"}]
          allow:
            - github.com/hubtally/hubtally/internal/github
            - github.com/hubtally/hubtally/internal/terminal/progress
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/warehouse

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
