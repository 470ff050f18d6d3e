format: 1
description: Gumbel X causes Y = -X + Gumbel noise; the same joint law as example-backward
base: pair-linear
mechanisms: {kind: linear, coefficient: 1, negative: 1}
noises: {kind: gumbel, scale: 1.28254983} # π/√6
noise_scale: 1
