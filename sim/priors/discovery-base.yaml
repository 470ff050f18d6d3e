format: 1
description: What the first stage of pairnet is trained on

mix:
  # Long and wide tables are dear, so they are few.
  - {base: measurements, weight: 38, variables: {log: [3, 18]}, rows: {log: [150, 1500]}}
  - {base: measurements, weight: 8, variables: {log: [3, 24]}, rows: {log: [20, 200]}}
  - {base: measurements, weight: 2.5, variables: {log: [3, 22]}, rows: {log: [1500, 8000]}}
  - {base: measurements, weight: 0.3, variables: {log: [3, 20]}, rows: [8000, 20000]}
  - {base: measurements, weight: 1, variables: {log: [18, 60]}, rows: {log: [30, 1200]}}
  - {base: measurements, weight: 0.06, variables: [60, 150], rows: {log: [50, 1000]}}
  - {base: synthetic, weight: 4, variables: {log: [8, 30]}, rows: {log: [500, 1500]}}
  - {base: synthetic, weight: 0.05, variables: [50, 130], rows: 1000}
  - {base: linear-gauss, weight: 1, variables: {log: [8, 30]}, rows: {log: [500, 1500]}}
  - {base: avici-broad, weight: 1.5, variables: {log: [4, 30]}, rows: {log: [100, 1000]}}
  - {base: avici-rff-out, weight: 0.3, variables: {log: [8, 40]}, rows: {log: [200, 1000]}}

  # Linear-Gaussian worlds with no regularity in their strengths, so that only colliders show a direction.
  - base: linear-gauss
    weight: 2.5
    variables: {log: [2, 8]}
    rows: {log: [100, 5000]}
    graphs: [{kind: chain, weight: 2}, {kind: erdos-renyi, edges: [0.5, 1.5], max_density: 0.8}]
    standardise: never
    mechanisms: {kind: linear, coefficient: {log: [0.3, 2]}}
    noise_scale: {log: [0.3, 2]}

  # Pairs are cheap, and have no graph to lean on.
  - weight: 42
    variables: 2
    rows: {one_of: [{log: [40, 400]}, {log: [200, 1500]}, {log: [200, 1500]}, {log: [300, 6000]}]}
    mix:
      - {base: measurements, weight: 12}
      - {base: measurements, weight: 14, graphs: complete, isolated: {tables: 0}, experiments: {tables: 0}, missing: {tables: 0}}
      - {base: pair-mixed, weight: 1.5}
      - {base: pair-gp, weight: 0.5}
      - {base: synthetic, weight: 3, graphs: complete}
      - weight: 9 # smooth mechanisms of any shape, with noise outside, inside or in the scale
        graphs: complete
        standardise: as-generated
        causes: [{kind: gaussian, weight: 3}, {kind: mixture, weight: 4}, {kind: mlp, weight: 2}, uniform, histogram]
        noises: [{kind: gaussian, weight: 4}, {kind: mlp, weight: 2}, uniform, mixture]
        mechanisms: [{kind: gp, length: {log: [0.7, 3]}, weight: 2}, nn, {kind: additive, weight: 3}]
        curves: [{kind: sigmoid, weight: 2}, {kind: monotone, weight: 2}, spline, power, line]
        noise_scale: {log: [0.08, 1.2]}
        spreads: [{kind: constant, weight: 4}, {kind: exponential, strength: [0.15, 0.7], weight: 3}, trend, multiplicative]
        outers: [{kind: identity, weight: 4}, spline]
        inner_noise: {tables: 0.3, columns: 1}
        confounders: {tables: 0.15, columns: 1, strength: {log: [0.15, 0.8]}}
        measurement_error: {tables: 0.35, columns: 1}
