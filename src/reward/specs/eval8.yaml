version: 1
name: eval8
description: The sum of each turn's chaos ticket terms
components:
  - type: chaos_tickets
