format: 1
description: Linear-Gaussian pairs, whose direction cannot be told
base: pair-linear
noises: gaussian
