format: 1
description: CSIvA at its published size, on a fixed pool of mixed pairs
architecture: csiva
seed: 1
network: {width: 64, heads: 8, feed_forward: 256, encoder_layers: 8, decoder_layers: 8}
prior: pair-mixed
rows: 1500
pool: {size: 15000, fresh: 0}
steps: 75000 # 25 epochs
batch: 5
shards: 5
optimizer: {rate: 1e-4, beta1: 0.9, beta2: 0.999, clip: 0}
schedule: {shape: constant}
validation: {examples: 1500, every: 3000, patience: 5}
log_every: 10
