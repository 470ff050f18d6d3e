format: 1
description: Linear equations with Gaussian noise, in which only colliders show a direction
variables: {log: [4, 20]}
rows: 1000
graphs:
  - {kind: erdos-renyi, edges: 2}
  - {kind: scale-free, links: 2, poisson: 1, inward: 0.5}
standardise: as-generated
mechanisms: {kind: linear, coefficient: [0.5, 2]}
noises: gaussian
noise_scale: {log: [0.25, 1.2]}
