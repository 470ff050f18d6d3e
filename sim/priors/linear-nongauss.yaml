format: 1
description: Linear equations with eight families of noise
base: linear-gauss
noises:
  - gaussian
  - uniform
  - laplace
  - {kind: gumbel, flip: 0.5}
  - {kind: exponential, flip: 0.5}
  - {kind: beta, a: [0.5, 4], b: [0.5, 4]}
  - {kind: gamma, shape: [1, 6], flip: 0.5}
  - {kind: mlp, units: 20, range: 2, bias: 1, input: 1}
