format: 1
description: The default discovery network
architecture: pairnet
seed: 1
network: {width: 64, hidden: 128, channels: 32, blocks: 3, knowledge: 0.1}
prior: discovery
steps: 4000
batch_cost: 2000
shards: 2
optimizer: {rate: 0.003, decay: 0.05, muon: true}
schedule: {warmup: 100}
pool: {size: 8000, fresh: 3}
validation: {examples: 1500, every: 1000}
