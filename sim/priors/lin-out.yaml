format: 1
description: Cond-FiP's linear models, out of distribution
base: lin-in
graphs:
  - {kind: small-world, dimensions: [2, 3], rewire: 0.3}
  - {kind: blocks, edges: 2, blocks: {one_of: [5, 10]}, between: 0.1}
mechanisms: {kind: linear, coefficient: [0.5, 4]}
noises: {kind: laplace, scale: 1.41421356} # the deviation of a Laplace of scale 1
noise_scale: [0.2, 2]
