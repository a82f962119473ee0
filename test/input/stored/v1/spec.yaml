name: spr_with_cost
extends: spr
hygiene: ["*_exists"]
divisors: divisors.yaml
components:
  - type: tool_cost
    name: cost
    weight: 0.5
    clip: [-0.1, 0]
    gate: success
    params: { per_call: 0.01 }
