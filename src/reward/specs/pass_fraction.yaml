version: 1
name: pass_fraction
description: The share of scenario checks that passed
components:
  - type: check_progress
    params:
      formula: fraction # P over all scenario checks, skipped ones too
      without_report: success
