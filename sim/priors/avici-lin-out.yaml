format: 1
description: AVICI's linear models, out of distribution
base: avici-lin-in
graphs:
  - {kind: small-world, dimensions: [2, 3], rewire: 0.3}
  - {kind: blocks, edges: 2, blocks: {one_of: [5, 10]}, between: 0.1}
  - {kind: geometric, radius: 0.1}
  - {kind: scale-free, links: 2, power: {one_of: [0.5, 1.5]}, inward: 0}
mechanisms:
  shared: 1
  choose:
    - {kind: linear, coefficient: [0.5, 2]}
    - {kind: linear, coefficient: [2, 4]}
noises:
  shared: 1
  choose: [{kind: laplace, scale: 1.41421356}, cauchy]
noise_scale: 1
spreads: {kind: softplus, length: 10, amplitude: 2}
