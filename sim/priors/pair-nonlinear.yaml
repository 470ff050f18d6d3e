format: 1
description: Cause and effect joined by a small neural network, with mixed additive noise
base: pair-linear
mechanisms: nn-normed
