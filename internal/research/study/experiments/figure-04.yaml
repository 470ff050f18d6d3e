# Figure 4 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network trained on all noises does well on each, and better than one trained on mlp noise.
format: 1
kind: discovery
title: Training on a mixture of noises
panels:
  - title: Linear mechanisms
    series:
      - {name: only mlp noise, train: {base: pair-linear, noises: mlp}}
      - {name: all noises, train: pair-linear}
    tests:
      - {name: beta, prior: {base: pair-linear, noises: beta}}
      - {name: exponential, prior: {base: pair-linear, noises: exponential}}
      - {name: gamma, prior: {base: pair-linear, noises: gamma}}
      - {name: gumbel, prior: {base: pair-linear, noises: gumbel}}
      - {name: mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: uniform, prior: {base: pair-linear, noises: uniform}}
  - title: Nonlinear mechanisms
    series:
      - {name: only mlp noise, train: {base: pair-nonlinear, noises: mlp}}
      - {name: all noises, train: pair-nonlinear}
    tests:
      - {name: beta, prior: {base: pair-nonlinear, noises: beta}}
      - {name: exponential, prior: {base: pair-nonlinear, noises: exponential}}
      - {name: gamma, prior: {base: pair-nonlinear, noises: gamma}}
      - {name: gumbel, prior: {base: pair-nonlinear, noises: gumbel}}
      - {name: mlp, prior: {base: pair-nonlinear, noises: mlp}}
      - {name: uniform, prior: {base: pair-nonlinear, noises: uniform}}
  - title: Post-nonlinear mechanisms
    series:
      - {name: only mlp noise, train: {base: pair-pnl, noises: mlp}}
      - {name: all noises, train: pair-pnl}
    tests:
      - {name: beta, prior: {base: pair-pnl, noises: beta}}
      - {name: exponential, prior: {base: pair-pnl, noises: exponential}}
      - {name: gamma, prior: {base: pair-pnl, noises: gamma}}
      - {name: gumbel, prior: {base: pair-pnl, noises: gumbel}}
      - {name: mlp, prior: {base: pair-pnl, noises: mlp}}
      - {name: uniform, prior: {base: pair-pnl, noises: uniform}}
