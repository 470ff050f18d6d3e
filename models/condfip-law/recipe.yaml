# README.md gives the command, with the real tables.
format: 1
description: The distribution of a column given its parents, for tables of few rows
architecture: condfip-law
seed: 1
network: {width: 64, queries: 8}
# This block takes effect once --labelled names a folder.
labelled: {share: 0.85}
prior:
  mix:
    - {base: measurements, weight: 3, experiments: {tables: 0}}
    - {base: synthetic}
variables: [2, 6]
rows: 200
steps: 20000
batch: 32
shards: 2
optimizer: {rate: 0.004, decay: 0.03, muon: true}
schedule: {warmup: 50}
pool: {size: 20000, fresh: 6}
validation: {examples: 2000, every: 2000}
log_every: 200
