version: 1
name: fdr
description: Passed checks over the family's divisor, P / D, with no cap
components:
  - type: check_progress
    params:
      formula: linear # P / D
      without_report: success
