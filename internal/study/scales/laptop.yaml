format: 1
size: laptop
tables: 200
method_tables: 50
rows: 1500
recipe:
  architecture: csiva
  network: {width: 32, heads: 2, feed_forward: 64, encoder_layers: 2, decoder_layers: 1, inducing: 8, auxiliary: 1}
  prior: pair-mixed # each experiment puts its own here
  rows: 128
  steps: 1500
  batch: 8
  shards: 8
  optimizer: {rate: 0.003}
  schedule: {warmup: 50}
  pool: {size: 15000}
