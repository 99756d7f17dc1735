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
    # Data moves one way: github -> mirror, scout -> warehouse -> metric, health -> report, check, ledger, publish -> web, cli.
    # Each rule denies a folder, and lists the only packages in it that its files may import.
    depguard:
      rules:
        leaves:
          files: ["**/internal/document/**", "**/internal/scratch/**", "**/internal/suggest/**", "**/internal/table/**", "**/internal/usage/**", "**/internal/terminal/termtext/**", "**/internal/terminal/progress/**", "**/internal/warehouse/schema/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "every package may import these, so they import none"}]
        support:
          files: ["**/internal/config/**", "**/internal/terminal/panel/**", "**/internal/terminal/render/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "settings and displays sit below the commands"}]
          allow:
            - github.com/hubtally/hubtally/internal/document
            - github.com/hubtally/hubtally/internal/github$
            - github.com/hubtally/hubtally/internal/scratch
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/progress
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/usage
        github:
          files: ["**/internal/github/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the client knows requests, not tables"}]
          allow:
            - github.com/hubtally/hubtally/internal/github
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/terminal/termtext
        shipping:
          files: ["**/internal/shipping/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "it only computes, and the warehouse reads and stores for it"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
        warehouse:
          files: ["**/internal/warehouse/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the warehouse knows neither GitHub nor its readers"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/scratch
            - github.com/hubtally/hubtally/internal/shipping
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
        collectors:
          files: ["**/internal/mirror/**", "**/internal/scout/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "a collector reads GitHub and writes the warehouse, and meets fakehub only in tests"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/github
            - github.com/hubtally/hubtally/internal/mirror
            - github.com/hubtally/hubtally/internal/scout
            - github.com/hubtally/hubtally/internal/shipping
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/progress
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
        stream-contract:
          files: ["**/internal/mirror/**", "!**/internal/mirror/streams.go", "!**/internal/mirror/items/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal/mirror, desc: "only the list in streams.go names the streams, and no stream imports the planner"}]
          allow:
            - github.com/hubtally/hubtally/internal/mirror/stream
        items:
          files: ["**/internal/mirror/items/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal/mirror, desc: "an item names cards, commits and teams, and nothing else of another stream"}]
          allow:
            - github.com/hubtally/hubtally/internal/mirror/boards
            - github.com/hubtally/hubtally/internal/mirror/commits
            - github.com/hubtally/hubtally/internal/mirror/people
            - github.com/hubtally/hubtally/internal/mirror/stream
        webhook:
          files: ["**/internal/webhook/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "it sends a document, and reads nothing"}]
          allow:
            - github.com/hubtally/hubtally/internal/document
            - github.com/hubtally/hubtally/internal/terminal/termtext
        metric:
          files: ["**/internal/metric/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the engine names no report"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
        health:
          files: ["**/internal/health/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "every reader asks health, so it knows none of them"}]
          allow:
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/warehouse
        readers:
          files: ["**/internal/report/**", "**/internal/check/**", "**/internal/ledger/**", "**/internal/publish/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "readers work offline and print nothing"}]
          allow:
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/document
            - github.com/hubtally/hubtally/internal/health
            - github.com/hubtally/hubtally/internal/metric
            - github.com/hubtally/hubtally/internal/scratch
            - github.com/hubtally/hubtally/internal/shipping
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/progress
            - github.com/hubtally/hubtally/internal/terminal/render # a digest words its figures
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
        thread:
          files: ["**/internal/thread/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "search works offline and prints nothing"}]
          allow:
            - github.com/hubtally/hubtally/internal/health
            - github.com/hubtally/hubtally/internal/metric
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/render
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
        web:
          files: ["**/internal/web/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the dashboard shows what the readers compute"}]
          allow:
            - github.com/hubtally/hubtally/internal/check
            - github.com/hubtally/hubtally/internal/config
            - github.com/hubtally/hubtally/internal/document
            - github.com/hubtally/hubtally/internal/health
            - github.com/hubtally/hubtally/internal/ledger
            - github.com/hubtally/hubtally/internal/metric
            - github.com/hubtally/hubtally/internal/report
            - github.com/hubtally/hubtally/internal/scout/catalog
            - github.com/hubtally/hubtally/internal/scratch
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/render
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/thread
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
            - github.com/hubtally/hubtally/internal/web
        mcp:
          files: ["**/internal/mcp/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the tools only read, and never collect"}]
          allow:
            - github.com/hubtally/hubtally/internal/health
            - github.com/hubtally/hubtally/internal/metric
            - github.com/hubtally/hubtally/internal/report
            - github.com/hubtally/hubtally/internal/suggest
            - github.com/hubtally/hubtally/internal/table
            - github.com/hubtally/hubtally/internal/terminal/render
            - github.com/hubtally/hubtally/internal/terminal/termtext
            - github.com/hubtally/hubtally/internal/thread
            - github.com/hubtally/hubtally/internal/usage
            - github.com/hubtally/hubtally/internal/warehouse
            - github.com/hubtally/hubtally/internal/web/params
            - github.com/hubtally/hubtally/internal/web/source
        web-leaves:
          files: ["**/internal/web/chart/**", "**/internal/web/params/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal/web, desc: "these serve the rest of the dashboard"}]
        web-content:
          files: ["**/internal/web/source/**", "**/internal/web/api/**", "**/internal/web/pages/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal/web, desc: "pages and the API know neither each other nor who is signed in"}]
          allow:
            - github.com/hubtally/hubtally/internal/web/chart
            - github.com/hubtally/hubtally/internal/web/params
            - github.com/hubtally/hubtally/internal/web/source
        web-auth:
          files: ["**/internal/web/auth/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal/web/admin, desc: "sign-in sits below the admin page"}]
        fakehub:
          files: ["**/internal/fakehub/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/hubtally/hubtally/internal, desc: "the stand-in shares no code with what it tests, and its server and sample data share only the world"}]
          allow:
            - github.com/hubtally/hubtally/internal/fakehub/internal
            - github.com/hubtally/hubtally/internal/fakehub/world

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
