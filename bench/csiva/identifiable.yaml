format: 1
description: Sparse random graphs with linear or nonlinear mechanisms and non-Gaussian noise
mix:
  - {base: pair-linear, standardise: as-generated, graphs: {kind: erdos-renyi, edges: [0.4, 1]}}
  - {base: pair-nonlinear, graphs: {kind: erdos-renyi, edges: [0.4, 1]}}
