version: 1
name: pprs
description: Success plus a quarter of the progress potential, paid turn by turn
components:
  - type: success
  - type: potential_gain
    weight: 0.25
