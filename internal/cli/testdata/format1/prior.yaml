format: 1
description: A small shop, with every kind of column, gaps and an experiment
shuffle: false
rows: 240
noise_scale: 0.4
nodes:
  - {name: region, types: {kind: categorical, levels: 3}}
  - {name: price, parents: [region], mean: 20, sd: 4, decimals: 2, min: 1}
  - {name: rating, parents: {price: 1}, types: {kind: ordinal, levels: 4}}
  - {name: visits, parents: {price: -1}, types: {kind: count, mean: 12}}
  - {name: member, parents: {visits: 1}, types: binary}
  - {name: spent, parents: [price, visits], mechanisms: {kind: gp, length: 1}, spreads: trend, noise_scale: 0.2, mean: 100, sd: 20, decimals: 1}
experiments: {conditions: 1, observational: 0.75, hard: 1}
missing: {columns: 0.4, share: 0.04}
