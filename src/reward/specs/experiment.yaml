version: 1
name: experiment
description: Verification, plus profit and speed on the turns that verify
components:
  - type: verification_progress
    weight: 0.3333333333333333
  - type: financial_profit
    weight: 0.3333333333333333
    gate: verification_progress
  - type: step_efficiency
    weight: 0.3333333333333333
    gate: verification_progress
