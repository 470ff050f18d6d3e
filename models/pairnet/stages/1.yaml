format: 1
description: The first stage of the default discovery network
architecture: pairnet
seed: 1
network: {width: 80, hidden: 160, channels: 32, blocks: 3, knowledge: 0.1}
prior: discovery-base
steps: 24268
batch_cost: 4000
shards: 2
optimizer: {rate: 0.002, decay: 0.1, muon: true}
schedule: {warmup: 300, cooldown: 0.47805, floor: 0.60747}
ema: 0.998
# With this pool the run takes 12 GB at GOGC=50.
pool: {size: 180000, fresh: 4.5}
validation: {examples: 3000, every: 2000}
checkpoint_every: 2m
log_every: 200
