format: 1
description: The fourth stage of the default discovery network, which adds two blocks
architecture: pairnet
seed: 4
network: {width: 80, hidden: 160, channels: 32, blocks: 5, familiarity: 16, knowledge: 0.22}
prior: discovery
steps: 4000
batch_cost: 4000
shards: 2
optimizer: {rate: 0.0007, decay: 0.1, muon: true}
schedule: {warmup: 100, floor: 1}
ema: 0.998
pool: {size: 30000, fresh: 34}
validation: {examples: 2500, every: 1000}
checkpoint_every: 2m
log_every: 100
