version: 1
name: verification_progress
description: The share of checks passing, summed over turns
components:
  - type: verification_progress
