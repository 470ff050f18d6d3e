# Steady steps of the shipped CSIvA's network, on fresh tables.
format: 1
architecture: csiva
network: {width: 32, heads: 2, feed_forward: 64, encoder_layers: 3, decoder_layers: 1, inducing: 16, auxiliary: 1}
prior: pair-mixed
rows: [100, 600]
steps: 60
batch: 16
optimizer: {muon: true}
log_every: 20
