format: 1
description: Cond-FiP's random Fourier feature models, out of distribution
base: lin-out
mechanisms: {kind: gp, features: 100, length: [5, 12], amplitude: [8, 22], shared: 1}
