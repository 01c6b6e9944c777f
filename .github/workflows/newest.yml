# An early warning: the course with no pins, on the newest Python.
# A failure here breaks no learner's project. It says what the next update must fix.
name: Newest dependencies

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
          check-latest: true
      - name: Drop every pin
        run: |
          git ls-files -z '*requirements*.txt' |
            xargs -0 sed -i -E 's/^([][A-Za-z0-9_.,-]+)==[^ ;]+/\1/'
          python -m pip install uv
      - name: Make a project
        run: python scripts/run.py new
      - name: Test every snapshot and lab
        if: ${{ !cancelled() }}
        run: python scripts/verify_snapshots.py
      - name: Build the site
        if: ${{ !cancelled() }}
        run: python scripts/run.py site build
      - name: List the versions that were used
        if: ${{ !cancelled() }}
        run: |
          for venv in ~/.cache/boundary-labs/envs-v1/*/; do
            uv pip list --python "$venv"
          done
