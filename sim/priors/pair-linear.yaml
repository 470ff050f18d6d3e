format: 1
description: Cause and effect as in the CSIvA study, linear with mixed non-Gaussian noise
variables: 2
rows: 1500
graphs: complete
standardise: afterwards
mechanisms: {kind: linear, coefficient: [0.5, 3]}
noises:
  shared: 1 # cause and effect take their noise from one family
  choose: [beta, gamma, gumbel, exponential, uniform, mlp]
noise_scale: [0.5, 1]
