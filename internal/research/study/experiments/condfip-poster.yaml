# The three panels of the Cond-FiP poster: larger graphs, an unknown graph, and scarce data.
format: 1
kind: mechanisms
title: Mechanisms of 100 variables, out of distribution
priors: [lin-out, rff-out]
variables: [100]
settings: [{rows: 400}, {rows: 400, discover: true}, {rows: 50}]
