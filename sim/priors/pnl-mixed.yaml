format: 1
description: Post-nonlinear models, with a cube, tanh or exponential around each equation
base: linear-nongauss
mechanisms: [linear, gp, nn]
outers: [cube, tanh, {kind: exp, rate: 0.7}]
