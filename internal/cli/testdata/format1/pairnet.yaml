format: 1
architecture: pairnet
network: {width: 8, hidden: 8, channels: 4, blocks: 1, familiarity: 4}
prior: {base: linear-nongauss, variables: 4, rows: 100}
steps: 40
batch: 4
optimizer: {rate: 0.005, muon: true}
schedule: {warmup: 2, floor: 1}
ema: 0.5
pool: {size: 40, fresh: 2}
validation: {examples: 8, every: 20}
