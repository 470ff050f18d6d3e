# The last of nine stages. README.md gives the commands.
format: 1
description: The default discovery network
architecture: pairnet
seed: 9
network: {width: 80, hidden: 160, channels: 32, blocks: 5, familiarity: 16, knowledge: 0.22, unskewed: 0.4}
prior:
  mix:
    - {base: discovery, weight: 149}
    # Long tables of many conditions, each of which may shift every column.
    - base: measurements
      weight: 4.5
      variables: {log: [4, 14]}
      rows: {log: [600, 5000]}
      experiments:
        {conditions: [3, 12], observational: [0.08, 0.3], known: 0.7, hard: [0, 0.5], blocking: [0, 0.6],
         shift: {log: [0.5, 6]}, width: [0.3, 1], off_target: [0, 0.8], batch: {one_of: [0, {log: [0.1, 1.5]}, {log: [0.1, 1.5]}]}}

    # Screens: a treatment moves its target and all downstream far more than they ever vary alone, so
    # that many an edge shows only between the conditions.
    - base: measurements
      weight: 5
      variables: {log: [4, 14]}
      rows: {log: [600, 4000]}
      experiments:
        {conditions: [3, 12], observational: [0.08, 0.3], known: 0.85, hard: [0, 0.5], blocking: [0, 0.8],
         shift: {log: [4, 40]}, width: {log: [0.3, 3]}, off_target: [0, 0.5], batch: {one_of: [0, {log: [0.05, 0.5]}]}}
      measurement_error: {tables: 0.7, columns: [0.5, 1], scale: {log: [0.2, 1]}}
      exponentiated: {tables: 0.5, sigma: [0.4, 1.3]}

    # Power laws, which are linear only in the logarithms.
    - weight: 7
      variables: {log: [3, 12]}
      rows: {log: [150, 2000]}
      graphs: [{kind: erdos-renyi, edges: [0.8, 2], max_density: 0.7, weight: 2}, {kind: scale-free, links: [1, 2], inward: 0.2}]
      causes: [{kind: gaussian, weight: 2}, {kind: mixture, weight: 2}, histogram, uniform, {kind: gumbel, flip: 0.6}]
      mechanisms: [{kind: linear, coefficient: 1, negative: 0.25, weight: 3}, additive]
      curves: [{kind: line, negative: 0.25}, {kind: saturating, half: [0.4, 2], negative: 0.25}]
      noises: [{kind: gaussian, weight: 3}, student, laplace, gumbel]
      strength: {log: [0.3, 1]}
      noise_scale: {log: [0.15, 1.2]}
      confounders: {tables: 0.5, columns: [0.2, 0.5], children: [2, 8], strength: {log: [0.05, 0.5]}}
      subpopulations: {tables: 0.3, strength: {log: [0.1, 0.6]}}
      measurement_error: {tables: 0.5}
      exponentiated: {sigma: {log: [0.15, 1.2]}}
      rounding: {tables: 0.6, columns: 1, steps: {log: [10, 300]}}
      mix: [{weight: 4}, {weight: 3, variables: 2, graphs: complete}]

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

    # Causes that act together, and hardly at all alone.
    - weight: 6
      variables: {log: [3, 20]}
      rows: {log: [300, 2000]}
      graphs: [{kind: erdos-renyi, edges: [1, 3], max_density: 0.7, weight: 2}, {kind: scale-free, links: [2, 3]}]
      causes: {shared: [0, 1], choose: [{kind: gaussian, weight: 3}, {kind: uniform, weight: 2}, {kind: grid, levels: [2, 8]}, mixture]}
      mechanisms:
        shared: [0.3, 1]
        choose: [{kind: interacting, interaction: {log: [0.7, 8]}, weight: 2}, {kind: index, negative: 0.5}, {kind: gp, features: 64, length: [0.7, 1.5], weight: 2}, linear]
      curves: [{kind: line, weight: 2}, {kind: peak, weight: 1.5}, periodic, sigmoid]
      noises: {shared: 1, choose: [{kind: gaussian, weight: 4}, laplace, uniform, gumbel]}
      noise_scale: {log: [0.2, 1.5]}

    # The same with no effect alone at all, among columns that have little else to do with each other.
    - weight: 4
      variables: {log: [3, 16]}
      rows: {log: [300, 2000]}
      graphs: [{kind: erdos-renyi, edges: [0.4, 1.3], max_density: 0.7}, {kind: hubs, reach: [0.15, 0.6], edges: [0, 0.4], inward: 1}]
      isolated: {tables: 0.5, columns: [0.1, 0.6]}
      max_parents: 4
      causes: {shared: 1, choose: [{kind: gaussian, weight: 3}, {kind: uniform, weight: 2}, {kind: grid, levels: [2, 8]}]}
      mechanisms: [{kind: interacting, interaction: {log: [3, 100]}, weight: 3}, linear]
      curves: line
      noises: {shared: 1, choose: [{kind: gaussian, weight: 4}, laplace, uniform]}
      noise_scale: {log: [0.4, 3.5]}

    # Instruments whose settings act together and are read back, and whose sensors all share one disturbance.
    - weight: 2.5
      variables: {log: [6, 20]}
      rows: {log: [800, 5000]}
      graphs: {kind: layers, layers: 2, first: [0.35, 0.65], edges: {one_of: [1, [2, 6], [2, 6]]}}
      causes: {shared: [0.5, 1], choose: [{kind: uniform, weight: 2}, {kind: grid, levels: {log: [10, 200]}, weight: 2}, gaussian]}
      mechanisms: [{kind: linear, coefficient: 1, negative: 0.15, weight: 2}, {kind: interacting, interaction: {log: [0.3, 4]}}, product, {kind: index, weight: 0.5}]
      curves: [{kind: line, negative: 0.15, weight: 4}, {kind: power, negative: 0.15}, peak]
      strength: {log: [0.3, 1]}
      weak_edges: {columns: [0.2, 0.5], strength: {log: [0.05, 0.3]}}
      noise_scale: {log: [0.05, 0.4]}
      spreads: [constant, {kind: multiplicative, weight: 2}]
      confounders: {tables: 0.8, columns: [0.05, 0.2], children: [2, 6], strength: {log: [0.05, 0.4]}}
      positive: {}
      rounding: {tables: 0.7, columns: 1, steps: {log: [10, 1000]}}

    # Long records of two things, with several disturbances at once. More rows show those ever more
    # clearly, and the direction no better.
    - base: measurements
      weight: 28
      variables: 2
      rows: {log: [300, 8000]}
      graphs: complete
      isolated: {tables: 0}
      experiments: {tables: 0}
      missing: {tables: 0}
      confounders: {tables: 0.6, columns: [0.5, 1.5], strength: {log: [0.15, 1]}}
      subpopulations: {tables: 0.5, columns: 1, groups: [2, 6], strength: {log: [0.15, 1]}}
      drift: {tables: 0.35, columns: 1}
      selection: {tables: 0.3}
      measurement_error: {tables: 0.6}
      outliers: {tables: 0.3}
steps: 18000
batch_cost: 4000
shards: 2
optimizer: {rate: 0.0003, decay: 0.1, muon: true}
schedule: {warmup: 100}
ema: 0.999
# Each table is used 1.6 times on average. From two uses on, the validation loss stalls or rises.
pool: {size: 30000, fresh: 60}
validation: {examples: 2500, every: 4500}
checkpoint_every: 2m
log_every: 150
