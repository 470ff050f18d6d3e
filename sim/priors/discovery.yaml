format: 1
description: Most of what the shipped pairnet is trained on

mix:
  - {base: discovery-wide, weight: 100}

  # More lifelike pairs, which cost next to nothing.
  - base: measurements
    weight: 25
    variables: 2
    rows: {log: [100, 3000]}
    graphs: complete
    isolated: {tables: 0}
    experiments: {tables: 0}
    missing: {tables: 0}

  # One kind of nonlinear equation throughout, on raw scales.
  - weight: 3
    variables: {log: [8, 22]}
    rows: {log: [700, 1200]}
    graphs: [{kind: erdos-renyi, edges: {log: [0.8, 4]}, max_density: 0.9, weight: 3}, {kind: scale-free, links: [1, 4]}]
    standardise: never
    mix:
      - weight: 3
        mechanisms: {kind: gp, features: 64, length: {uniform: [0.8, 1.3], per: table}}
        causes: {kind: gaussian, scale: [1.2, 2.2]}
        noise_scale: [0.3, 0.9]
      - mechanisms: {kind: gp, features: 64, length: {log: [0.3, 1], per: table}}
        causes: uniform
        noises: {shared: 1, choose: [laplace, gaussian]}
        noise_scale: [0.1, 1.4]
        outers: {kind: tanh, gain: 0.5, shift: 0}
      - weight: 2
        mechanisms: {shared: 1, choose: [index, nn, additive]}
        curves: [{kind: sigmoid, steepness: [3, 12], weight: 3}, periodic]
        strength: {log: [0.7, 6]}
        noise_scale: 1
      - mechanisms: {kind: linear, coefficient: [0.5, 1.5], negative: 0}
        causes: [uniform, gamma]
        noises: {kind: gamma, shape: [1, 5]}
        spreads: {kind: multiplicative, floor: {log: [0.02, 0.5]}}
        noise_scale: {log: [0.2, 2]}

  # Amounts that add up: concentrations, costs, delays. All are skewed, and an extreme cause makes an extreme effect.
  - weight: 11
    variables: {log: [3, 16]}
    rows: {log: [200, 2000]}
    graphs:
      - {kind: erdos-renyi, edges: [0.7, 2], max_density: 0.8, weight: 2}
      - {kind: scale-free, links: [1, 2], poisson: 0.5, inward: 0.3, weight: 2}
      - {kind: blocks, edges: [0.8, 1.8], blocks: [2, 4], between: [0, 0.15]}
    standardise: never
    mechanisms:
      shared: [0.3, 1]
      choose: [{kind: linear, coefficient: 1, negative: 0.12, weight: 4}, {kind: additive, weight: 1.5}, {kind: product, weight: 0.5}]
    curves: [{kind: line, negative: 0.15, weight: 2}, {kind: power, exponent: [0.4, 1.8], negative: 0.15, weight: 2}, {kind: saturating, half: [0.1, 0.8], negative: 0.25}]
    strength: {log: [0.15, 1.3]}
    causes: &amounts
      - {kind: lognormal, sigma: [0.3, 1.3], weight: 5}
      - {kind: gamma, shape: {log: [0.8, 6]}, weight: 2}
      - {kind: inflated, weight: 0.3}
      - {kind: gaussian, weight: 0.5}
    noises: *amounts
    noise_scale: {log: [0.4, 1.6]}
    spreads: [{kind: constant, weight: 3}, {kind: trend, strength: [0.1, 0.5], negative: 0, weight: 2}, multiplicative]
    hidden: {tables: 0.2}
    confounders: {tables: 0.3, children: [2, 5], strength: {log: [0.1, 1]}}
    subpopulations: {tables: 0.3, strength: {log: [0.2, 1.5]}}
    positive: {gap: {log: [0.02, 0.6]}}
    detector_error: {tables: 0.6}
    censoring: {tables: 0.25, columns: [0.3, 1], share: {log: [0.005, 0.08]}, above: 0.1}
    odd_rows: {tables: 0.15, rows: {log: [1, 6], per: table}}
    rounding: {tables: 0.5, columns: 1, steps: {log: [10, 500]}}
    mix:
      - {weight: 8}
      - {weight: 4, variables: 2, graphs: complete}
      - weight: 2.5
        rows: {log: [600, 4000]}
        experiments:
          {conditions: [2, 9], observational: [0.1, 0.4], known: 0.75, hard: [0, 0.3], blocking: [0, 0.7],
           shift: {log: [0.5, 6]}, width: [0.3, 1], off_target: [0, 0.6], batch: {one_of: [0, [0, 0.5]]}}

  # Any of the lifelike worlds, read by a detector or holding a few wild rows.
  - base: measurements
    weight: 4
    variables: {log: [2, 14]}
    rows: {log: [200, 2000]}
    detector_error: {tables: 0.7}
    odd_rows: {tables: 0.4, rows: {log: [1, 6], per: table}}

  # Networks for diagnosis, in which most variables are normal most of the time.
  - weight: 4
    variables: {log: [4, 24]}
    rows: {log: [500, 5000]}
    graphs:
      - {kind: erdos-renyi, edges: [0.9, 1.8], max_density: 0.6, weight: 2}
      - {kind: scale-free, links: [1, 2], poisson: 0.5, inward: 0.2, weight: 2}
      - {kind: layers, layers: [2, 5], first: [0.2, 0.4], edges: [1.2, 2.5]}
    max_parents: [3, 4]
    types:
      shared: [0, 1]
      choose:
        - {kind: fault, levels: {one_of: [2, [2, 4]]}, ordered: 0.3, weight: 3}
        - {kind: table, levels: [2, 5], concentration: {log: [0.06, 0.6]}, structured: 0.6, ordered: 0.2}

  # Instruments that also read their own settings back, and share the flicker of one source.
  - weight: 2
    variables: {log: [6, 22]}
    rows: {log: [800, 5000]}
    graphs: {kind: layers, layers: 2, first: [0.4, 0.7], edges: [1.5, 5]}
    causes: {shared: [0.5, 1], choose: [{kind: uniform, weight: 2}, {kind: grid, levels: {log: [10, 200]}, weight: 2}, gaussian]}
    mechanisms: {shared: [0.5, 1], choose: [{kind: linear, coefficient: 1, negative: 0.15, weight: 2}, additive, product]}
    curves: [{kind: line, negative: 0.15, weight: 4}, {kind: power, negative: 0.15}, peak]
    strength: {log: [0.3, 1]}
    weak_edges: {columns: [0.2, 0.5], strength: {log: [0.03, 0.3]}}
    noise_scale: {log: [0.1, 0.7]}
    deterministic: {tables: 0.7, columns: [0.1, 0.4], noise: {log: [0.02, 0.1]}}
    spreads: [constant, {kind: multiplicative, weight: 2}]
    confounders: {tables: 0.8, columns: [0.1, 0.3], children: [2, 3], strength: {log: [0.05, 0.5]}}
    positive: {}
    rounding: {tables: 0.7, columns: 1, steps: {log: [10, 1000]}}
