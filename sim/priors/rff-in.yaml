format: 1
description: Cond-FiP's random Fourier feature models, in distribution
base: lin-in
mechanisms: {kind: gp, features: 100, length: [7, 10], amplitude: [10, 20], shared: 1}
noise_scale: [0.2, 2]
