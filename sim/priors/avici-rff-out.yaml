format: 1
description: AVICI's random Fourier feature models, out of distribution
base: avici-lin-out
mechanisms:
  shared: 1
  choose:
    - {kind: gp, features: 100, length: [5, 8], amplitude: [8, 12]}
    - {kind: gp, features: 100, length: [5, 8], amplitude: [18, 22]}
    - {kind: gp, features: 100, length: [8, 12], amplitude: [8, 12]}
    - {kind: gp, features: 100, length: [8, 12], amplitude: [18, 22]}
