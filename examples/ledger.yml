# Copy this to .github/workflows/ledger.yml in the repository that keeps the ledger.
name: Ledger

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      since:
        description: How far back to sync; 371d fills a new ledger
        default: 21d

permissions: {}

concurrency: ledger

jobs:
  update:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5

      # Runs `hubtally sync --public --since 21d --no-open`, then `hubtally ledger`. Pin it to a commit.
      - uses: hubtally/hubtally@main
        with:
          since: ${{ inputs.since || '21d' }}
          # Needed only if the config has bots.teams: a token with read:org.
          token: ${{ secrets.LEDGER_TOKEN || github.token }}

      - name: Commit, if anything changed
        run: |
          git add --all data
          if git diff --cached --quiet; then exit 0; fi
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Update the contributor ledger [skip ci]'
          git push
