format: 1
description: Logistic Y causes X = ln(1 + exp(-Y)) + noise; the same joint law as example-forward
base: pair-linear
causes: {kind: logistic, scale: 1.81379936} # π/√3
mechanisms: {kind: softplus, coefficient: 1, negative: 1}
noises: {kind: gumbel, shape: 2, scale: 0.80307787} # −ln Gamma(2), of variance π²/6 − 1
noise_scale: 1
