format: 1
description: The wide mixture behind AVICI's general checkpoint
variables: {log: [2, 100]}
rows: 200
graphs:
  - {kind: erdos-renyi, edges: {one_of: [1, 2, 3]}}
  - {kind: scale-free, links: [1, 3], power: {one_of: [0.5, 1, 1.5]}, weight: 2}
  - {kind: small-world, dimensions: [2, 3], rewire: 0.3}
  - {kind: blocks, edges: 2, blocks: {one_of: [5, 10]}, between: 0.1}
  - {kind: geometric, radius: 0.1}
standardise: never
mechanisms:
  shared: 1
  choose:
    - {kind: linear, coefficient: [0.25, 4]}
    - {kind: gp, features: 100, length: [5, 12], amplitude: [8, 22]}
bias: [-3, 3]
noises:
  shared: 1
  choose:
    - {kind: gaussian, weight: 3}
    - {kind: laplace, scale: 1.41421356, weight: 2}
    - cauchy
experiments: {tables: 0.5, observational: 0.75, conditions: [2, 6], hard: 1, shift: [1, 3]}
mix:
  - {noise_scale: [0.2, 2]}
  - {noise_scale: 1, spreads: softplus}
