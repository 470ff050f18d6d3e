format: 1
description: Cause and effect joined by the cube of a small neural network plus mixed noise
base: pair-nonlinear
outers: cube
