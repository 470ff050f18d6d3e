format: 1
description: Small neural networks with additive noise of eight families
base: linear-nongauss
mechanisms: {kind: nn, units: 10, slope: 0.25, bias: 0.5}
