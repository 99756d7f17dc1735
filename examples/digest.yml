# Copy this to .github/workflows/digest.yml, and store the webhook's address as the secret HUBTALLY_WEBHOOK_URL.
#
# Anyone can read a public repository's logs, and a pull request from a fork can read its caches. So this job keeps no
# cache or artifact, and syncs public repositories alone. For private ones, put it in a private repository, give it a
# secret DIGEST_TOKEN that reads them, and take out --public.
name: Digest

on:
  schedule:
    - cron: "23 7 * * 1" # Mondays, in UTC
  workflow_dispatch:

permissions: {}

concurrency: digest

jobs:
  post:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      discussions: read
      issues: read
      pull-requests: read
    steps:
      # For hubtally.yaml, if you have one.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      # Pin it to a version.
      - run: go install github.com/hubtally/hubtally/cmd/hubtally@latest

      # Only the whole history tells a newcomer from a regular. If it takes too long, add --since 30d and do without newcomers.
      - name: Sync
        env:
          GH_TOKEN: ${{ secrets.DIGEST_TOKEN || github.token }}
          HUBTALLY_DB: ${{ runner.temp }}/digest.duckdb
        run: hubtally sync --public -- "$GITHUB_REPOSITORY"

      - name: Post
        env:
          HUBTALLY_DB: ${{ runner.temp }}/digest.duckdb
          HUBTALLY_WEBHOOK_URL: ${{ secrets.HUBTALLY_WEBHOOK_URL }}
        run: hubtally report digest --post
