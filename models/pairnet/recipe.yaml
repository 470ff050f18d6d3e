format: 1
description: The default discovery network
architecture: pairnet
seed: 1
network: {width: 64, hidden: 128, channels: 32, blocks: 3, knowledge: 0.1}
prior: measurements
steps: 6000
batch_cost: 1500
shards: 4
optimizer: {rate: 0.002, decay: 0.02}
schedule: {warmup: 200}
pool: {size: 6000, fresh: 2}
validation: {examples: 600, every: 1000}
