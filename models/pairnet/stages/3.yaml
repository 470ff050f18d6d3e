format: 1
description: The third stage of the default discovery network
architecture: pairnet
seed: 3
network: {width: 80, hidden: 160, channels: 32, blocks: 3, familiarity: 16, knowledge: 0.22}
prior:
  mix:
    - {base: discovery-wide, weight: 100}
    # More lifelike pairs, which cost next to nothing.
    - base: measurements
      weight: 25
      variables: 2
      rows: {log: [100, 3000]}
      graphs: complete
      isolated: {tables: 0}
      experiments: {tables: 0}
      missing: {tables: 0}
steps: 4400
batch_cost: 4000
shards: 2
optimizer: {rate: 0.0008, decay: 0.1, muon: true}
schedule: {warmup: 100}
ema: 0.997
pool: {size: 15000, fresh: 42}
validation: {examples: 2500, every: 550}
checkpoint_every: 2m
log_every: 110
