# After Mahajan et al., Amortized Inference of Causal Models via Conditional Fixed-Point Iterations.
format: 1
kind: realism
title: Generated against held-out rows of the Sachs data
case: graphs/sachs
rows: 400
# The paper does not state its kernel, so only the ratio of these two compares with ours.
published: {Gaussian noise: 0.013, context rows: 0.005}
