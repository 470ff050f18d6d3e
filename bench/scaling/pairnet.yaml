# Steady steps of a three-block pairnet: the small fixed pool is ready before the log's first row.
format: 1
architecture: pairnet
network: {width: 80, hidden: 160, channels: 32, blocks: 3, knowledge: 0.1}
prior: synthetic
variables: [2, 30]
rows: 100
steps: 30
batch_cost: 4000
optimizer: {muon: true}
ema: 0.998
pool: {size: 48}
log_every: 10
