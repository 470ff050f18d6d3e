# After Mahajan et al., Amortized Inference of Causal Models via Conditional Fixed-Point Iterations.
format: 1
kind: mechanisms
title: Mechanisms from 400 rows and a discovered graph
priors: [lin-in, rff-in, lin-out, rff-out]
variables: [10, 20, 50, 100]
settings: [{rows: 400, discover: true}]
