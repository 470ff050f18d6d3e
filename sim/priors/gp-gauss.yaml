format: 1
description: Gaussian-process mechanisms with additive Gaussian noise
base: linear-gauss
mechanisms: {kind: gp, features: 32, length: [1, 2.5]}
