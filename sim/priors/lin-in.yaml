format: 1
description: Cond-FiP's linear models, in distribution
variables: 20
rows: 400
graphs:
  - {kind: erdos-renyi, edges: {one_of: [1, 2, 3]}}
  - {kind: scale-free, links: [1, 3], inward: 1}
  - {kind: scale-free, links: [1, 3], inward: 0}
standardise: never
mechanisms: {kind: linear, coefficient: [1, 3]}
bias: [-3, 3]
noises: gaussian
noise_scale: {uniform: [0.2, 2], per: table}
