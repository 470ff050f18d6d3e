format: 1
description: CSIvA with the moment encoder, for 2 to 10 columns
architecture: csiva
seed: 1
network:
  width: 64
  heads: 4
  feed_forward: 128
  encoder_layers: 3
  decoder_layers: 1
  columns: 10
  auxiliary: 1
  count_rows: 1500
  flip_signs: true
  moments: {features: 16, basis: 10, blocks: 2}
prior:
  format: 1
  rows: {one_of: [{log: [20, 200]}, {log: [150, 500]}, [300, 700], [400, 1000], [700, 1500]]}
  mix:
    # The classical models. Each node draws its own family of noise, and its sign.
    - weight: 50
      variables: {one_of: [2, 2, 2, 3, 3, 4, 5, [4, 7], [6, 10]]}
      graphs:
        - {kind: erdos-renyi, edges: [0.4, 1.5], max_density: 0.88, weight: 8}
        - {kind: erdos-renyi, edges: [0.1, 2.5], max_density: 0.95}
        - {kind: scale-free, links: [1, 2], poisson: 0.5}
        # Random graphs hold twice as many forks as chains, which alone would decide a chain's ends.
        - chain
      noises: &noises
        shared: {one_of: [0, 1]}
        choose:
          - {kind: gaussian, weight: 0.6}
          - {kind: uniform, weight: 1.2}
          - laplace
          - {kind: student, weight: 0.4}
          - {kind: gumbel, flip: 0.5}
          - {kind: exponential, flip: 0.5}
          - {kind: gamma, shape: [1, 6], flip: 0.5}
          - {kind: lognormal, flip: 0.5, weight: 0.3}
          - beta
          - mlp
          - {kind: mixture, weight: 0.4}
      noise_scale: {one_of: [[0.5, 1], {log: [0.2, 1.3]}]}
      mix:
        - {weight: 5, mechanisms: {kind: linear, coefficient: [0.5, 2.5]}}
        - {weight: 3, mechanisms: {kind: linear, coefficient: {one_of: [[0.5, 2], [0.5, 3], [0.1, 1]]}}, standardise: afterwards}
        - {weight: 3, mechanisms: nn-normed, standardise: afterwards}
        - {weight: 1, mechanisms: nn-normed, standardise: afterwards, outers: cube, variables: 2}
        - {weight: 3, mechanisms: {shared: 0.5, choose: [nn, additive, {kind: gp, length: [0.7, 2.5]}]}}
        - {weight: 2.5, mechanisms: {shared: 0.8, choose: [nn, additive, {kind: gp, length: [0.7, 2.5], weight: 2}]}, noises: gaussian}
        - weight: 1
          mechanisms: {shared: 1, choose: [{kind: gp, length: [0.7, 1.5]}, nn]}
          standardise: afterwards
          noises: {shared: 1, choose: [{kind: gaussian, weight: 3}, laplace, uniform]}
        - {weight: 2, mechanisms: [linear, gp, nn], outers: {shared: 0.5, choose: [cube, tanh, exp, spline, softplus]}}
        - weight: 2
          mechanisms: [linear, gp, nn, product]
          noises: {shared: 1, choose: [{kind: gaussian, weight: 3}, uniform, laplace, {kind: gamma, flip: 0.5}]}
          spreads: {shared: 0.7, choose: [{kind: exponential, weight: 2}, trend, multiplicative]}
        # Only colliders show a direction here.
        - {weight: 1.5, mechanisms: {kind: linear, coefficient: {log: [0.2, 2]}}, noises: gaussian, noise_scale: {log: [0.3, 2]}, standardise: afterwards}
        - {weight: 1, mechanisms: linear, noises: gaussian}

    # Pairs of any smooth shape, with noise outside the equation, inside it or in its scale.
    - weight: 45
      variables: 2
      graphs: [{kind: complete, weight: 30}, empty]
      causes: [{kind: gaussian, weight: 3}, {kind: mixture, weight: 4}, {kind: mlp, weight: 2}, uniform, {kind: histogram, weight: 2}]
      mix:
        - weight: 2
          noises: [{kind: gaussian, weight: 4}, {kind: mlp, weight: 2}, {kind: uniform, weight: 2}, mixture]
          mechanisms: [{kind: gp, length: {log: [0.6, 3]}, weight: 2}, nn, {kind: additive, weight: 3}]
          curves: [{kind: sigmoid, weight: 2}, {kind: monotone, weight: 2}, spline, power, line]
          noise_scale: {log: [0.05, 1.2]}
          spreads: [{kind: constant, weight: 4}, {kind: exponential, strength: [0.15, 0.7], weight: 3}, trend, {kind: multiplicative, weight: 2}]
          outers: [{kind: identity, weight: 5}, spline]
          inner_noise: {tables: 0.3, columns: 1}
          confounders: {tables: 0.1, columns: 1, strength: {log: [0.15, 0.8]}}
          measurement_error: {tables: 0.3, columns: 1}
        - weight: 3
          noises: [{kind: gaussian, weight: 4}, mlp]
          mechanisms: [{kind: gp, length: {log: [0.8, 4]}, weight: 4}, {kind: nn, weight: 2}, interacting, index]
          curves: [{kind: sigmoid, weight: 2}, monotone, spline, power]
          noise_scale: {log: [0.01, 0.4]}
          confounders: {columns: [1, 2], children: {one_of: [1, 1, 1, 1, 1, 2]}, strength: {log: [0.03, 0.7]}}
          measurement_error: {tables: 0.6, columns: 1, scale: {log: [0.01, 0.4]}}

    # Tables as they are recorded: rounded, censored, with outliers and hidden causes.
    - base: measurements
      weight: 8
      variables: {one_of: [2, 2, 3, [3, 6], [4, 10]]}
      rows: {log: [50, 1200]}
      experiments: {tables: 0}
      missing: {tables: 0}
steps: 24000
batch: 24
shards: 2
optimizer: {rate: 4e-3, decay: 0.03, muon: true}
schedule: {warmup: 100}
pool: {size: 4000, fresh: 12}
validation: {examples: 512, every: 2000}
