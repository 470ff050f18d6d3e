format: 1
description: The sixth stage of the default discovery network
architecture: pairnet
seed: 6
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

    # Diminishing returns: a skewed dose, age or amount, and a response that levels off.
    - weight: 10
      rows: {log: [100, 4000]}
      causes:
        - {kind: gamma, shape: {log: [0.8, 5]}, weight: 3}
        - {kind: lognormal, sigma: [0.3, 1], weight: 1.5}
        - {kind: beta, a: [0.7, 1.6], b: [1.2, 5], weight: 3}
        - {kind: histogram, slope: [1, 3], weight: 1.5}
        - {kind: grid, levels: {log: [5, 40]}, uneven: 1, geometric: 0.6}
        - {kind: inflated}
      mechanisms: additive
      curves: [{kind: saturating, half: {log: [0.05, 0.8]}, weight: 3}, {kind: power, exponent: [-0.5, 0.9], weight: 2}, line, {kind: peak, width: [0.5, 1.2], weight: 0.5}]
      noises: [{kind: gaussian, weight: 5}, student, {kind: gamma, shape: [3, 12], flip: 0.3, weight: 2}, {kind: beta, a: [2, 5], b: [2, 5]}, {kind: mixture, modes: 2, width: [0.7, 2]}]
      noise_scale: {log: [0.25, 3]}
      spreads: [{kind: constant, weight: 2}, {kind: trend, strength: [0.05, 0.5], negative: 0.25, weight: 3}, multiplicative]
      confounders: {tables: 0.3, columns: [0.3, 1], strength: {log: [0.1, 0.7]}}
      subpopulations: {tables: 0.2, strength: {log: [0.15, 0.8]}}
      measurement_error: {tables: 0.4}
      outliers: {tables: 0.2}
      positive: {}
      rounding: {tables: 0.6, columns: [0.5, 1], steps: {log: [2.5, 100]}}
      mix:
        - {variables: 2, graphs: complete, weight: 8}
        - {variables: {log: [3, 10]}, rows: {log: [200, 1500]}, graphs: {kind: erdos-renyi, edges: [0.8, 1.8], max_density: 0.6}}

    # A few strong mechanisms among columns that all move together, with faint ties of every kind besides.
    - weight: 9
      variables: {log: [4, 12]}
      rows: {log: [200, 2000]}
      graphs: [{kind: erdos-renyi, edges: [1, 2], max_density: 0.6, weight: 2}, {kind: scale-free, links: [1, 2], inward: 0.2, weight: 2}, {kind: chain, shortcuts: [0.2, 0.8]}]
      causes: [{kind: mixture, weight: 2}, {kind: gamma, shape: [1, 8], weight: 2}, {kind: grid, levels: [3, 12], uneven: 1}, histogram, gaussian]
      mechanisms: [{kind: linear, coefficient: 1, negative: 0.25}, {kind: additive, weight: 2}, {kind: product, weight: 2}]
      curves: [{kind: line, negative: 0.25, weight: 2}, {kind: power, exponent: [-1.5, 2.5], origin: {log: [0.1, 1]}, negative: 0.25, weight: 3}, {kind: saturating, negative: 0.25}]
      noises: [{kind: gaussian, weight: 3}, student, {kind: gumbel, flip: 0.2}]
      strength: {log: [0.35, 1]}
      noise_scale: {log: [0.15, 0.8]}
      spreads: [constant, {kind: multiplicative, weight: 2}, trend]
      confounders: {columns: [0.2, 0.5], children: [3, 12], strength: {log: [0.05, 0.4]}}
      subpopulations: {tables: 0.6, columns: [0.6, 1], strength: {log: [0.1, 0.6]}}
      selection: {tables: 0.2}
      measurement_error: {tables: 0.8, columns: 1, scale: {log: [0.05, 0.4]}}
      positive: {}
      rounding: {tables: 0.7, columns: 1, steps: {log: [5, 200]}}
steps: 10800
batch_cost: 4000
shards: 2
optimizer: {rate: 0.00027, decay: 0.1, muon: true}
schedule: {warmup: 100}
ema: 0.999
pool: {size: 30000, fresh: 60}
validation: {examples: 2500, every: 1350}
checkpoint_every: 2m
log_every: 135
