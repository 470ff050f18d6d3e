format: 1
description: The default discovery network
architecture: pairnet
seed: 1
network: {width: 80, hidden: 160, channels: 32, blocks: 3, knowledge: 0.1}
prior: discovery
steps: 42000
batch_cost: 4000
shards: 2
optimizer: {rate: 0.002, decay: 0.1, muon: true}
schedule: {warmup: 300, cooldown: 0.7}
ema: 0.998
# The network soon learns a small pool by heart. This one takes about 7 GB.
pool: {size: 180000, fresh: 4.5}
validation: {examples: 3000, every: 2000}
checkpoint_every: 2m
log_every: 200
