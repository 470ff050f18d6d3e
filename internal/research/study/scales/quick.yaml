# For trying an experiment out. Its networks learn only the easiest classes.
format: 1
size: quick
tables: 60
method_tables: 5
rows: 200
recipe:
  architecture: csiva
  network: {width: 16, heads: 1, feed_forward: 32, encoder_layers: 1, decoder_layers: 1, inducing: 4, auxiliary: 1, both_orders: true}
  prior: pair-mixed # each experiment puts its own here
  rows: 100
  steps: 300
  batch: 4
  shards: 4
  optimizer: {rate: 0.005, muon: true}
  schedule: {warmup: 10, cooldown: 0.6}
  pool: {size: 15000}
