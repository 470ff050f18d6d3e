# Small networks that train on short tables, and are tested on tables as long as the paper's.
format: 1
size: laptop
tables: 250
method_tables: 100
rows: 1500
recipe:
  architecture: csiva
  network: {width: 32, heads: 2, feed_forward: 32, encoder_layers: 2, decoder_layers: 1, inducing: 8, auxiliary: 1, both_orders: true}
  prior: pair-mixed # each experiment puts its own here
  rows: 160
  steps: 1800
  batch: 4
  shards: 4
  optimizer: {rate: 0.004, muon: true}
  schedule: {warmup: 30, cooldown: 0.6}
  pool: {size: 15000}
