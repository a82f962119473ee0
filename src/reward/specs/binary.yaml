version: 1
name: binary
description: 1 for a success, else 0
components:
  - type: success
