# The published sizes. Each of the networks takes about 57 core-hours: see docs/scaling.md.
format: 1
size: paper
tables: 1500
method_tables: 1500
rows: 1500
recipe:
  architecture: csiva
  network: {width: 64, heads: 8, encoder_layers: 8, decoder_layers: 8}
  prior: pair-mixed # each experiment puts its own here
  rows: 1500
  steps: 75000 # 25 passes over the pool
  batch: 5
  shards: 5
  optimizer: {rate: 0.0001, beta2: 0.999, clip: 0}
  schedule: {shape: constant}
  pool: {size: 15000}
  validation: {examples: 1500, every: 3000, patience: 5}
  checkpoint_every: 10m
