format: 1
description: The second stage of the default discovery network
architecture: pairnet
seed: 2
network: {width: 80, hidden: 160, channels: 32, blocks: 3, familiarity: 16, knowledge: 0.22}
prior: discovery-wide
steps: 5536
batch_cost: 4000
shards: 2
optimizer: {rate: 0.0011, decay: 0.1, muon: true}
schedule: {warmup: 200, floor: 0.68238}
ema: 0.998
pool: {size: 110000, fresh: 2.6}
validation: {examples: 2500, every: 1000}
checkpoint_every: 2m
log_every: 200
