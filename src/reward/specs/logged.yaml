version: 1
name: logged
description: The reward that was logged; where only its parts were, their weighted sum
components:
  - type: reward
