format: 1
description: Gaussian noise whose scale depends on the parents
base: linear-gauss
mechanisms: [linear, gp, nn]
spreads: {kind: exponential, strength: 0.5}
