# Figure 15 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network fails on mechanisms that it was not trained on, and often does worse on new noises.
format: 1
kind: discovery
title: Out of distribution (Gaussian-process mechanisms)
panels:
  - title: Other mechanisms, with mlp noise
    series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, train: {base: pair-gp, noises: mlp}}
      - {name: pnl-mlp, train: {base: pair-gp, outers: cube, noises: mlp}}
    tests:
      - {name: linear-mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, prior: {base: pair-gp, noises: mlp}}
      - {name: pnl-mlp, prior: {base: pair-gp, outers: cube, noises: mlp}}
  - title: Linear mechanisms, other noises
    series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}}
    tests:
      - {name: beta, prior: {base: pair-linear, noises: beta}}
      - {name: exponential, prior: {base: pair-linear, noises: exponential}}
      - {name: gamma, prior: {base: pair-linear, noises: gamma}}
      - {name: gumbel, prior: {base: pair-linear, noises: gumbel}}
      - {name: mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: uniform, prior: {base: pair-linear, noises: uniform}}
  - title: Nonlinear mechanisms, other noises
    series:
      - {name: nonlinear-mlp, train: {base: pair-gp, noises: mlp}}
    tests:
      - {name: beta, prior: {base: pair-gp, noises: beta}}
      - {name: exponential, prior: {base: pair-gp, noises: exponential}}
      - {name: gamma, prior: {base: pair-gp, noises: gamma}}
      - {name: gumbel, prior: {base: pair-gp, noises: gumbel}}
      - {name: mlp, prior: {base: pair-gp, noises: mlp}}
      - {name: uniform, prior: {base: pair-gp, noises: uniform}}
  - title: Post-nonlinear mechanisms, other noises
    series:
      - {name: pnl-mlp, train: {base: pair-gp, outers: cube, noises: mlp}}
    tests:
      - {name: beta, prior: {base: pair-gp, outers: cube, noises: beta}}
      - {name: exponential, prior: {base: pair-gp, outers: cube, noises: exponential}}
      - {name: gamma, prior: {base: pair-gp, outers: cube, noises: gamma}}
      - {name: gumbel, prior: {base: pair-gp, outers: cube, noises: gumbel}}
      - {name: mlp, prior: {base: pair-gp, outers: cube, noises: mlp}}
      - {name: uniform, prior: {base: pair-gp, outers: cube, noises: uniform}}
