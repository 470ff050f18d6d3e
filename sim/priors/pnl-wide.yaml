format: 1
description: Post-nonlinear models with a whole family of invertible outer functions
base: pnl-mixed
outers:
  - cube
  - power
  - {kind: exp, rate: [0.3, 1]}
  - {kind: tanh, gain: [0.5, 1.5]}
  - {kind: softplus, gain: [1, 3]}
  - {kind: ceiling, gain: [1, 3]}
  - {kind: asinh, gain: [1, 4]}
  - {kind: sinh, gain: [0.5, 1.2]}
  - {kind: spline, weight: 2}
