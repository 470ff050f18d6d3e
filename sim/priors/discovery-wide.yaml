format: 1
description: What the second stage of pairnet is trained on

mix:
  - {base: discovery-base, weight: 80}

  # Noise that enters the equation itself, so that neither direction has an additive model.
  - weight: 10
    graphs: complete
    causes: [{kind: gaussian, weight: 2}, {kind: mixture, weight: 4}, {kind: mlp, weight: 3}, {kind: histogram, weight: 2}, uniform]
    noises: [{kind: gaussian, weight: 4}, mlp]
    mechanisms: [{kind: gp, length: {log: [0.8, 4]}, weight: 4}, {kind: nn, weight: 2}, interacting, index]
    curves: [{kind: sigmoid, weight: 2}, monotone, spline, power]
    noise_scale: {log: [0.01, 0.4]}
    confounders: {columns: [1, 2], children: {one_of: [1, 1, 1, 1, 1, 2]}, strength: {log: [0.03, 0.7]}}
    measurement_error: {tables: 0.6, columns: 1, scale: {log: [0.01, 0.4]}}
    rows: {log: [200, 2000]}
    mix:
      - {variables: 2, weight: 9}
      - {variables: {log: [3, 12]}, graphs: {kind: erdos-renyi, edges: [0.8, 2], max_density: 0.8}}

  # Instruments: many readings follow the same few settings closely, and share small disturbances.
  - weight: 2.5
    variables: {log: [5, 24]}
    rows: {log: [400, 5000]}
    graphs: [{kind: layers, layers: 2, first: [0.3, 0.7], edges: [2, 6], weight: 2}, {kind: hubs, hubs: [2, 4], edges: [0, 0.4], inward: 0}]
    causes: {shared: [0.5, 1], choose: [{kind: uniform, weight: 3}, {kind: grid, levels: {log: [2, 200]}}, gaussian]}
    noises: [{kind: gaussian, weight: 4}, student, uniform]
    mechanisms: {shared: [0.5, 1], choose: [{kind: linear, coefficient: 1, negative: 0.15, weight: 2}, {kind: additive, weight: 2}, product, interacting]}
    curves: [{kind: line, negative: 0.15, weight: 4}, {kind: power, negative: 0.15}, {kind: saturating, negative: 0.15}, peak]
    strength: {log: [0.15, 1]}
    weak_edges: {tables: 0.6, columns: [0.1, 0.4], strength: {log: [0.02, 0.3]}}
    noise_scale: {log: [0.5, 2]}
    noise_level: {log: [0.01, 0.3]}
    spreads: [{kind: constant, weight: 2}, multiplicative, trend]
    confounders: {tables: 0.8, columns: [0.1, 0.4], children: [2, 5], strength: {log: [0.01, 0.2]}}
    positive: {}
    rounding: {tables: 0.6, columns: 1, steps: {log: [10, 1000]}}

  # Rough functions of many parents, which leave each only a faint trace.
  - weight: 2.5
    variables: {log: [6, 24]}
    rows: {log: [500, 1500]}
    graphs: [{kind: erdos-renyi, edges: [1, 4], max_density: 0.9, weight: 3}, {kind: scale-free, links: [1, 4]}]
    standardise: never
    mechanisms: {shared: 1, choose: [{kind: gp, features: 64, length: {uniform: [0.7, 1.5], per: table}, weight: 3}, {kind: nn, units: 20}]}
    noises: {shared: 1, choose: [{kind: gaussian, weight: 4}, laplace, uniform]}
    causes: {shared: 1, choose: [{kind: gaussian, scale: [1, 2], weight: 4}, uniform]}
    noise_scale: {one_of: [[0.4, 1], {log: [0.1, 1.5]}]}
    outers: {shared: 1, choose: [{kind: identity, weight: 4}, {kind: tanh, gain: [0.4, 1], shift: 0}]}

  # Small linear-Gaussian graphs, in which a direction can follow only from a collider or from knowledge.
  - base: linear-gauss
    weight: 7
    variables: {log: [3, 7]}
    rows: {log: [150, 2000]}
    graphs: [{kind: chain, weight: 2}, {kind: erdos-renyi, edges: [0.6, 1.3], max_density: 0.7}, {kind: scale-free, links: 1}]
    standardise: never
    mechanisms: {kind: linear, coefficient: {log: [0.3, 2]}}
    noise_scale: {log: [0.3, 2]}

  # Field data, in which unrecorded factors tie nearly all columns together a little.
  - base: measurements
    weight: 9
    variables: {log: [4, 14]}
    rows: {log: [200, 2000]}
    graphs: [{kind: erdos-renyi, edges: [0.8, 2], max_density: 0.7, weight: 3}, {kind: scale-free, links: [1, 2]}]
    confounders: {columns: [0.1, 0.35], children: [3, 12], strength: {log: [0.08, 0.6]}}
    subpopulations: {tables: 0.4, columns: [0.5, 1], strength: {log: [0.1, 0.7]}}
    measurement_error: {tables: 0.5, columns: 1}
    experiments: {tables: 0}
