version: 1
name: rubric
description: The weighted sum of the logged rewards, each as its own term
components:
  - type: rewards
    params:
      weights: {} # name: weight, to reweight a term or promote one of the metrics
