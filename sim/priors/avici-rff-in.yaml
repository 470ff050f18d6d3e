format: 1
description: AVICI's random Fourier feature models, in distribution
base: avici-lin-in
mechanisms: {kind: gp, features: 100, length: [7, 10], amplitude: [10, 20]}
