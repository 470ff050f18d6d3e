format: 1
description: A linear-Gaussian chain, whose directions cannot be told
base: linear-gauss
graphs: chain
