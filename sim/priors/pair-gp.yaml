format: 1
description: Cause and effect joined by a Gaussian process, with mixed additive noise
base: pair-linear
mechanisms: {kind: gp, features: 100, length: 0.70710678}
