format: 1
description: A wide range of equations with additive noise, all of it known
variables: {log: [3, 20]}
rows: {log: [50, 1000]}
graphs:
  - {kind: erdos-renyi, edges: [0.7, 3], weight: 2}
  - {kind: scale-free, links: [1, 3], weight: 2}
  - layers
max_parents: 10
mechanisms:
  shared: [0, 1]
  choose:
    - {kind: linear, weight: 2}
    - {kind: gp, length: {log: [0.8, 4]}, weight: 2}
    - {kind: additive, weight: 3}
    - nn
    - index
    - product
    - interacting
    - {kind: limiting, weight: 0.5}
curves: [{kind: line, weight: 3}, power, saturating, exponential, sigmoid, hinge, steps, peak, periodic, monotone, spline]
strength: {log: [0.2, 1]}
causes: [{kind: gaussian, weight: 2}, {kind: uniform, weight: 2}, beta, gamma, lognormal, mixture, histogram, grid]
noises: [{kind: gaussian, weight: 5}, laplace, uniform, student, {kind: gamma, flip: 0.3}, {kind: gumbel, flip: 0.3}]
noise_scale: {log: [0.05, 1.5]}
spreads: [{kind: constant, weight: 4}, trend, exponential]
