version: 1
fallback: 82
quantile: 0.9
recalibrated: false
divisors:
  files: 4.8
samples:
  files: 3
