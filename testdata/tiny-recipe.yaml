format: 1
architecture: pairnet
network: {width: 8, hidden: 8, channels: 4, blocks: 1, familiarity: 4}
prior: {base: gp-gauss, variables: 3, rows: 100}
steps: 20
batch: 4
optimizer: {rate: 0.01}
