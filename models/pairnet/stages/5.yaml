format: 1
description: The fifth stage of the default discovery network
architecture: pairnet
seed: 5
network: {width: 80, hidden: 160, channels: 32, blocks: 5, familiarity: 16, knowledge: 0.22}
prior:
  mix:
    - {base: discovery, weight: 149}
    # Long tables of many conditions, each of which may shift every column.
    - base: measurements
      weight: 3
      variables: {log: [4, 14]}
      rows: {log: [600, 5000]}
      experiments:
        {conditions: [3, 12], observational: [0.08, 0.3], known: 0.7, hard: [0, 0.5], blocking: [0, 0.6],
         shift: {log: [0.5, 6]}, width: [0.3, 1], off_target: [0, 0.8], batch: {one_of: [0, {log: [0.1, 1.5]}, {log: [0.1, 1.5]}]}}
steps: 7812
batch_cost: 4000
shards: 2
optimizer: {rate: 0.00055, decay: 0.1, muon: true}
schedule: {warmup: 100, floor: 0.424478}
ema: 0.999
pool: {size: 30000, fresh: 60}
validation: {examples: 2500, every: 1500}
checkpoint_every: 2m
log_every: 150
