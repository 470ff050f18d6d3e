# Figure 1 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network fails on mechanisms that it was not trained on, and often does worse on new noises.
format: 1
kind: discovery
title: Out of distribution
panels:
  - title: Other mechanisms, with mlp noise
    series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}}
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}}
    tests:
      - {name: linear-mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, prior: {base: pair-nonlinear, noises: mlp}}
      - {name: pnl-mlp, prior: {base: pair-pnl, noises: mlp}}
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
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}}
    tests:
      - {name: beta, prior: {base: pair-nonlinear, noises: beta}}
      - {name: exponential, prior: {base: pair-nonlinear, noises: exponential}}
      - {name: gamma, prior: {base: pair-nonlinear, noises: gamma}}
      - {name: gumbel, prior: {base: pair-nonlinear, noises: gumbel}}
      - {name: mlp, prior: {base: pair-nonlinear, noises: mlp}}
      - {name: uniform, prior: {base: pair-nonlinear, noises: uniform}}
  - title: Post-nonlinear mechanisms, other noises
    series:
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}}
    tests:
      - {name: beta, prior: {base: pair-pnl, noises: beta}}
      - {name: exponential, prior: {base: pair-pnl, noises: exponential}}
      - {name: gamma, prior: {base: pair-pnl, noises: gamma}}
      - {name: gumbel, prior: {base: pair-pnl, noises: gumbel}}
      - {name: mlp, prior: {base: pair-pnl, noises: mlp}}
      - {name: uniform, prior: {base: pair-pnl, noises: uniform}}
