format: 1
description: Random graphs of one edge a column, with linear or nonlinear mechanisms and non-Gaussian noise
mix:
  - {base: pair-linear, standardise: as-generated, graphs: {kind: erdos-renyi, edges: 1}}
  - {base: pair-nonlinear, graphs: {kind: erdos-renyi, edges: 1}}
