# Figure 7 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: on real pairs, the network trained on everything equals or beats those trained on one class.
format: 1
kind: discovery
title: Real pairs, by training prior
panels:
  - series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}}
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}}
      - {name: mixed-mixed, train: pair-mixed}
    tests:
      - {name: Tübingen, pairs: pairs/tuebingen}
      - {name: Sachs, pairs: graphs/sachs}
      - {name: Auto MPG, pairs: graphs/auto-mpg}
      - {name: Sprinkler, pairs: graphs/sprinkler}
