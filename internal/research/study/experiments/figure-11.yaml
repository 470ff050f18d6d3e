# Figure 11 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network trained on a class that cannot be identified is a coin on every other class too.
format: 1
kind: discovery
title: Training on linear-Gaussian data alone
panels:
  - series:
      - {name: linear-gaussian, train: pair-linear-gauss}
    tests:
      - {name: linear-mixed, prior: pair-linear}
      - {name: nonlinear-mixed, prior: pair-nonlinear}
      - {name: pnl-mixed, prior: pair-pnl}
      - {name: mixed-mlp, prior: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
      - {name: nonlinear-gaussian, prior: {base: pair-nonlinear, noises: gaussian}}
      - {name: pnl-gaussian, prior: {base: pair-pnl, noises: gaussian}}
