name: hubtally ledger
description: Update a rolling 52-week record of who contributed to an organization's public repositories
branding: {icon: users, color: blue}

inputs:
  org:
    description: The organization or user whose public repositories count
    default: ${{ github.repository_owner }}
  dir:
    description: The ledger's folder
    default: data
  token:
    description: A token for GitHub. The workflow's own cannot read teams, so bots.teams in the config needs one with read:org
    default: ${{ github.token }}
  since:
    description: How far back to sync. Use 371d once to fill a new ledger
    default: 21d
  weeks:
    description: Weeks to keep, the running one included
    default: "52"
  config:
    description: The config file, if it is not hubtally.yaml
    default: ""
  force:
    description: Set to true to rewrite a week even if that halves its total
    default: "false"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build hubtally
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/hubtally" ./cmd/hubtally

    # The warehouse lives and dies with the job, outside the checkout, so it is never committed or cached.
    - name: Sync, and write the ledger
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        HUBTALLY_CONFIG: ${{ inputs.config }}
        HUBTALLY_DB: ${{ runner.temp }}/ledger.duckdb
        LEDGER_ORG: ${{ inputs.org }}
        LEDGER_DIR: ${{ inputs.dir }}
        LEDGER_SINCE: ${{ inputs.since }}
        LEDGER_WEEKS: ${{ inputs.weeks }}
        LEDGER_FORCE: ${{ inputs.force }}
      run: |
        "$RUNNER_TEMP/hubtally" sync --public --since="$LEDGER_SINCE" --no-open --only pulls,issues,people -- "$LEDGER_ORG"
        "$RUNNER_TEMP/hubtally" ledger --org="$LEDGER_ORG" --dir="$LEDGER_DIR" --weeks="$LEDGER_WEEKS" --force="$LEDGER_FORCE"
