format: 1
description: Tables as science records them, from field studies and devices to surveys and assays

# Keys beside a mix hold for all its members, unless a member gives its own.
variables: {log: [2, 20]}
rows:
  one_of: [{log: [30, 200]}, {log: [200, 1000]}, {log: [200, 1000]}, {log: [200, 1000]}, {log: [500, 2000]}, {log: [500, 2000]}, {log: [500, 20000]}]
missing: {tables: 0.12, columns: {one_of: [1, [0.1, 0.6]]}, share: {log: [0.01, 0.3], per: table}, dependent: 0.3}

mix:
  # Textbook models, where the theory of what can be identified holds exactly.
  - weight: 35
    experiments: {tables: 0.08, known: 0.75, hard: [0, 1]}
    mix:
      - {base: synthetic, weight: 18}
      - {base: linear-gauss, weight: 2, graphs: [{kind: erdos-renyi, edges: [0.5, 2]}, chain], noise_scale: {log: [0.2, 3]}}
      - {base: pnl-wide, weight: 2}
      - {base: mechanisms, weight: 3}
      - weight: 6 # variances grow along the order
        graphs: [{kind: erdos-renyi, edges: [1, 3], weight: 3}, {kind: scale-free, links: [1, 3], weight: 2}, small-world, blocks]
        standardise: never
        mechanisms:
          shared: 1
          choose:
            - {kind: linear, coefficient: {one_of: [[0.25, 1], [0.5, 2]], per: use}}
            - {kind: gp, length: {uniform: [1, 3], per: table}, amplitude: [1, 3]}
            - {kind: gp, length: [5, 12], amplitude: [8, 22]}
            - {kind: additive}
            - {kind: nn, units: 6}
        curves: [{kind: spline, cycles: [1, 3], weight: 3}, sigmoid, periodic]
        noises: {shared: 1, choose: [{kind: gaussian, weight: 4}, laplace, uniform, gumbel, exponential, student]}
        noise_scale: {one_of: [1, [0.2, 2], [0.2, 0.7]]}
      - weight: 4 # sums of one smooth function per parent
        base: linear-nongauss
        graphs: [{kind: erdos-renyi, edges: [1, 4]}, {kind: scale-free, links: [1, 4]}]
        mechanisms: additive
        curves: {shared: 1, choose: [{kind: spline, cycles: [1, 3], weight: 3}, sigmoid, {kind: periodic, cycles: [0.7, 1.5]}, peak]}
        strength: [0.5, 1]
        noises: {shared: 1, choose: [{kind: gaussian, weight: 3}, uniform, laplace, gumbel]}

  - {base: discrete, weight: 7, experiments: {tables: 0.08}, hidden: {tables: 0.1}}
  - {base: mixed, weight: 5, experiments: {tables: 0.08}, hidden: {tables: 0.15}}

  # Measurements. A cause is often chosen, bounded or lumpy. An effect is smoothed by its noise,
  # rises or falls steadily more often than not, and scatters more where it is larger.
  - weight: 53
    graphs:
      - {kind: erdos-renyi, edges: {log: [0.5, 3]}, max_density: 0.9, weight: 5}
      - {kind: scale-free, links: [1, 3], poisson: 0.5, inward: 0.4, weight: 3}
      - {kind: hubs, hubs: [1, 2], weight: 1.5}
      - {kind: layers, layers: [2, 4], first: [0.15, 0.6], edges: [1, 3], weight: 1.5}
      - {kind: chain, shortcuts: [0, 0.6]}
      - {kind: blocks, edges: [0.8, 2], blocks: [2, 4], between: [0, 0.1]}
    max_parents: 12
    isolated: {tables: 0.15}
    mechanisms:
      shared: [0, 1]
      choose:
        - {kind: linear, coefficient: 1, negative: 0.35, weight: 3}
        - {kind: additive, weight: 5}
        - {kind: product, weight: 2}
        - {kind: index, weight: 1.5}
        - {kind: interacting, weight: 1}
        - {kind: limiting, weight: 0.3}
        - {kind: nn, units: 6, weight: 0.4}
        - {kind: gp, features: 12, length: [1.5, 4], weight: 0.4}
    curves:
      - {kind: line, weight: 4}
      - {kind: power, exponent: [-1.5, 2.5], weight: 3}
      - {kind: saturating, weight: 2.5}
      - {kind: monotone, roughness: [0.3, 1.2], weight: 2}
      - {kind: sigmoid, weight: 1.2}
      - {kind: exponential, weight: 0.8}
      - {kind: hinge, weight: 0.6}
      - {kind: peak, weight: 0.8}
      - {kind: spline, weight: 0.5}
      - {kind: steps, weight: 0.3}
      - {kind: periodic, weight: 0.3}
    strength: {log: [0.25, 1]}
    causes:
      - {kind: gaussian, weight: 2.5}
      - {kind: uniform, weight: 1.5}
      - {kind: beta, a: [0.8, 3], b: [1, 6], flip: 0.2, weight: 2}
      - {kind: histogram, flip: 0.15, weight: 2.5}
      - {kind: mixture, weight: 2}
      - {kind: gamma, shape: {log: [1, 10]}, flip: 0.1, weight: 1.5}
      - {kind: lognormal, sigma: [0.15, 1.1], flip: 0.05, weight: 1.2}
      - {kind: grid, levels: {log: [3, 60]}, uneven: 0.6, geometric: 0.2, weight: 1.5}
      - {kind: poisson, weight: 0.4}
      - {kind: inflated, weight: 0.4}
      - {kind: student, weight: 0.4}
      - {kind: series, weight: 0.4}
    noises:
      - {kind: gaussian, weight: 6}
      - {kind: student, weight: 2}
      - {kind: laplace, weight: 0.7}
      - {kind: gumbel, flip: 0.25, weight: 1.2}
      - {kind: lognormal, sigma: [0.1, 0.8], flip: 0.2, weight: 1.2}
      - {kind: gamma, shape: {log: [1.5, 12]}, flip: 0.25, weight: 0.8}
      - {kind: mixture, modes: [2, 3], width: {log: [0.5, 2]}, weight: 0.8}
      - {kind: beta, a: [1.5, 5], b: [1.5, 5], weight: 0.5}
      - {kind: uniform, weight: 0.2}
    noise_scale: {log: [0.5, 2]}
    noise_level: {log: [0.2, 1.6]}
    spreads:
      - {kind: constant, weight: 4}
      - {kind: multiplicative, weight: 2.5}
      - {kind: trend, weight: 2}
      - {kind: exponential, strength: [0.1, 0.5], linear: 0.85, weight: 1}
    outers:
      - {kind: identity, weight: 12}
      - {kind: exp, rate: [0.15, 0.9], weight: 2.5}
      - {kind: softplus, gain: [1, 3], shift: [-1, 2], weight: 1}
      - {kind: ceiling, gain: [1, 2.5], shift: [-2, 0.5], weight: 0.5}
      - {kind: tanh, gain: [0.3, 1], weight: 0.6}
      - {kind: spline, roughness: [0.2, 0.7], weight: 0.5}
    weak_edges: {tables: 0.3}
    deterministic: {tables: 0.1, columns: [0.1, 0.5]}
    inner_noise: {tables: 0.35}
    hidden: {tables: 0.15}
    confounders: {tables: 0.2}
    subpopulations: {tables: 0.12}
    drift: {tables: 0.08}
    selection: {tables: 0.06}
    experiments: {tables: 0.1, known: 0.7, hard: [0, 0.8], blocking: [0, 0.2], off_target: [0, 0.3], batch: {one_of: [0, [0, 0.3]]}}
    measurement_error: {tables: 0.3}
    exponentiated: {tables: 0.1, columns: [0.2, 1]}
    warped: {tables: 0.08, roughness: [0.2, 0.7]}
    positive: {tables: 0.85, columns: [0.7, 1]}
    censoring: {tables: 0.1}
    zeros: {tables: 0.06}
    outliers: {tables: 0.2}
    coarsening: {tables: 0.08, columns: [0.1, 0.3]}
    rounding: {tables: 0.6, columns: [0.5, 1], steps: {log: [3, 200]}}
    mix:
      - weight: 14 # field studies, as above

      - weight: 6 # a lone pair: the rest of its system is out of sight
        variables: 2
        graphs: complete
        isolated: {tables: 0}
        hidden: {tables: 0.25, columns: [0.5, 1]}
        confounders: {tables: 0.35, columns: [0.5, 1], strength: {log: [0.15, 1]}}
        subpopulations: {tables: 0.2, strength: {log: [0.15, 1]}}
        weak_edges: {tables: 0}

      - weight: 7 # sizes, prices and performances, which all grow together
        graphs:
          - {kind: erdos-renyi, edges: [1, 3], max_density: 0.8, weight: 2}
          - {kind: scale-free, links: [1, 3], inward: 0.2}
          - {kind: hubs, inward: 0.3, edges: [0.5, 1.5]}
          - {kind: chain, shortcuts: [0.3, 1]}
        mechanisms: [{kind: linear, coefficient: 1, negative: 0.2}, {kind: additive, weight: 2}, {kind: product, weight: 2}]
        curves:
          - {kind: line, negative: 0.2, weight: 2}
          - {kind: power, exponent: [-1, 3], origin: {log: [0.1, 1]}, negative: 0.2, weight: 3}
          - {kind: saturating, half: [0.2, 1], negative: 0.2}
        noise_level: {log: [0.15, 0.6]}
        spreads: [constant, {kind: multiplicative, floor: {log: [0.2, 3]}, weight: 3}, {kind: trend, negative: 0.05}]

      - weight: 8 # devices and designed experiments: settings drive readings
        graphs:
          - {kind: layers, layers: 2, first: [0.3, 0.8], edges: [1, 6], weight: 3}
          - {kind: layers, layers: [3, 4], first: [0.3, 0.6], edges: [1, 4]}
          - {kind: hubs, hubs: [1, 3], edges: [0, 0.4], inward: 1}
        causes:
          shared: [0.3, 1]
          choose:
            - {kind: uniform, weight: 3}
            - {kind: grid, levels: {log: [2, 12]}, uneven: 0.3, geometric: 0.3, weight: 2}
            - {kind: grid, levels: {log: [12, 300]}}
            - {kind: histogram, weight: 0.5}
            - {kind: inflated, weight: 0.3}
        strength: {log: [0.1, 1]}
        weak_edges: {tables: 0.6, columns: [0.1, 0.5], strength: {log: [0.03, 0.3]}}
        noise_level: {log: [0.03, 0.7]}
        hidden: {tables: 0.15, columns: [0.05, 0.2]}
        confounders: {tables: 0}
        subpopulations: {tables: 0}
        drift: {tables: 0.12, strength: {log: [0.02, 0.3]}}
        exponentiated: {tables: 0}
        measurement_error: {tables: 0}
        experiments: {tables: 0.05}

      - weight: 8 # assays: amounts that act on each other by factors, often under treatments
        graphs:
          - {kind: erdos-renyi, edges: [0.8, 2], max_density: 0.7}
          - {kind: scale-free, links: [1, 2], poisson: 0.5, inward: 0.15}
          - {kind: blocks, edges: [0.8, 1.8], blocks: [2, 5], between: [0, 0.15]}
        mechanisms: [{kind: linear, coefficient: 1, negative: 0.25, weight: 2}, {kind: additive, weight: 2}, index, {kind: product, weight: 0.5}]
        curves: [line, {kind: sigmoid, steepness: [4, 12], weight: 2}, hinge, exponential, saturating]
        strength: {log: [0.15, 1]}
        causes: [{kind: gaussian, weight: 4}, {kind: mixture, modes: [2, 3], width: {log: [0.4, 1.5]}, weight: 2}, {kind: gumbel, flip: 0.6}, student]
        noises: [{kind: gaussian, weight: 4}, {kind: gumbel, flip: 0.6}, student, {kind: mixture, modes: 2, width: {log: [0.5, 2]}}]
        noise_scale: {log: [0.4, 3]}
        noise_level: {log: [0.5, 1.8]}
        spreads: [{kind: constant, weight: 2}, {kind: trend, strength: [0.1, 0.4], negative: 0.7}]
        outers: [{kind: identity, weight: 5}, {kind: softplus, shift: [0, 2]}]
        experiments:
          {tables: 0.45, conditions: [2, 9], observational: [0.1, 0.4], known: 0.65, hard: [0, 0.4], blocking: [0, 0.6],
           width: [0.3, 1], off_target: [0, 0.5], batch: {one_of: [0, [0, 0.5]]}}
        measurement_error: {tables: 0.5}
        exponentiated: {tables: 0.8, sigma: [0.4, 1.3]}
        censoring: {tables: 0.3, columns: [0.3, 1], share: {log: [0.005, 0.1]}, above: 0.1}
        zeros: {tables: 0.1, columns: [0.3, 1]}
        rounding: {tables: 0.5, columns: 1, steps: {log: [30, 500]}}

      - weight: 6 # surveys and clinical records: weak links, many discrete columns
        noise_level: {log: [0.6, 2.5]}
        types: [{kind: continuous, weight: 5}, {kind: binary, weight: 2.5}, {kind: ordinal, weight: 1.2}, count, {kind: categorical, weight: 0.8}]
        confounders: {tables: 0.4}
        coarsening: {tables: 0.25}
        zeros: {tables: 0.2}
        rounding: {tables: 0.9, columns: [0.6, 1], steps: {log: [2, 40]}, whole: 0.7}
        missing: {tables: 0.4, columns: [0.1, 0.7], dependent: 0.5}

      - weight: 4 # little or nothing to find
        graphs: [{kind: empty, weight: 2}, {kind: erdos-renyi, edges: [0.05, 0.4], max_density: 0.3}]
        causes: {shared: {one_of: [0, 1]}, choose: [{kind: gaussian, weight: 4}, uniform, lognormal, exponential, student, mixture, grid, poisson]}
        hidden: {tables: 0}
        confounders: {tables: 0.15}
        drift: {tables: 0.03}
        subpopulations: {tables: 0.05}
