# Figure 3 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: with the same number of training tables, a mixture of mechanisms beats a single one.
format: 1
kind: discovery
title: Training on a mixture of mechanisms
panels:
  - series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}}
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}}
      - {name: linear + nonlinear, train: {mix: [pair-linear, pair-nonlinear], noises: mlp}}
      - {name: linear + pnl, train: {mix: [pair-linear, pair-pnl], noises: mlp}}
      - {name: nonlinear + pnl, train: {mix: [pair-nonlinear, pair-pnl], noises: mlp}}
      - {name: all three, train: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
    tests:
      - {name: linear-mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, prior: {base: pair-nonlinear, noises: mlp}}
      - {name: pnl-mlp, prior: {base: pair-pnl, noises: mlp}}
