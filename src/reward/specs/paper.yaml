version: 1
name: paper
description: Incidents, cost against plan, and throughput
components:
  - type: failure
    weight: 0.5
  - type: ledger
    weight: 0.25
  - type: throughput
    weight: 0.25
