# Fails a pull request that loses behaviour on its way, and puts the findings in the job's summary.
name: audit
on: pull_request
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/pawl/commits
            ~/.cache/pawl/setups
          key: pawl-${{ github.run_id }}
          restore-keys: pawl-
      # Set the repository variable PAWL to a git URL of Pawl, or to a tarball from `npm pack`.
      - run: npm install --prefix "$RUNNER_TEMP" "$PAWL"
        env:
          PAWL: ${{ vars.PAWL }}
      # The runner is thrown away after the job, so it is the sandbox.
      - run: |
          "$RUNNER_TEMP/node_modules/.bin/pawl" audit . --range "$BASE..HEAD" --sandbox local \
            --markdown "$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
