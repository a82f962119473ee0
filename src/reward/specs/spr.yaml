version: 1
name: spr
description: Success plus saturating progress, S + P / (P + D)
components:
  - type: success
  - type: check_progress
    params:
      formula: saturating # P / (P + D), always below 1
