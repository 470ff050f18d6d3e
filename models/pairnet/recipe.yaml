# README.md gives the command, with the initial weights and the labelled tables.
format: 1
description: The default discovery network
architecture: pairnet
seed: 11
network:
  evidence: 2
  width: 80
  hidden: 160
  channels: 32
  blocks: 5
  familiarity: 16
  knowledge: 0.15
  unskewed: 0.4
  grafted: 0.055
  reviser: {members: 4, width: 32, blocks: 2, dropout: 0.4, doubt: 0.07, yes_no: 1.25, pace: 10, decay: 1.5}
# This block takes effect once --labelled names a folder.
labelled: {share: 0.67, freeze: true}
# These are as long as the real tables, so that length does not tell the two kinds apart.
prior:
  mix:
    - {base: measurements, weight: 36, variables: {log: [2, 18]}, rows: {log: [100, 2000]}}
    - {base: synthetic, weight: 22, variables: {log: [2, 24]}, rows: {log: [200, 2000]}}
    - {base: discrete, weight: 12, rows: {log: [500, 2000]}}
    - {base: mixed, weight: 8, variables: {log: [3, 14]}, rows: {log: [200, 2000]}}
    # Where nothing shows a direction, however the columns were rounded.
    - base: linear-gauss
      weight: 12
      variables: {one_of: [2, [2, 5]]}
      rows: {log: [100, 2000]}
      graphs: [complete, chain, {kind: erdos-renyi, edges: [0.5, 1.2]}]
      noise_scale: {log: [0.2, 3]}
      rounding: {tables: 0.6, columns: 1, steps: {log: [5, 500]}}
    - base: measurements
      weight: 10
      variables: {log: [2, 12]}
      rows: {log: [600, 2000]}
      experiments:
        {conditions: [2, 10], observational: [0.08, 0.5], known: 0.85, hard: [0, 1], blocking: [0, 0.6],
         shift: {log: [0.5, 12]}, width: [0.3, 1], off_target: [0, 0.8], batch: {one_of: [0, {log: [0.1, 1.5]}]}}
steps: 3000
batch: 160
shards: 2
optimizer: {rate: 0.0003, decay: 0.1, muon: true}
schedule: {warmup: 30}
ema: 0.99
pool: {size: 30000, fresh: 0}
validation: {examples: 800, every: 500}
checkpoint_every: 2m
log_every: 100
