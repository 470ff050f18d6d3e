# Figure 16 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: with the same number of training tables, a mixture of mechanisms beats a single one.
format: 1
kind: discovery
title: Training on a mixture of mechanisms (Gaussian-process mechanisms)
panels:
  - series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, train: {base: pair-gp, noises: mlp}}
      - {name: pnl-mlp, train: {base: pair-gp, outers: cube, noises: mlp}}
      - {name: linear + nonlinear, train: {mix: [pair-linear, pair-gp], noises: mlp}}
      - {name: linear + pnl, train: {mix: [pair-linear, {base: pair-gp, outers: cube}], noises: mlp}}
      - {name: nonlinear + pnl, train: {mix: [pair-gp, {base: pair-gp, outers: cube}], noises: mlp}}
      - {name: all three, train: {mix: [pair-linear, pair-gp, {base: pair-gp, outers: cube}], noises: mlp}}
    tests:
      - {name: linear-mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, prior: {base: pair-gp, noises: mlp}}
      - {name: pnl-mlp, prior: {base: pair-gp, outers: cube, noises: mlp}}
