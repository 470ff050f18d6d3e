# Figure 17 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network trained on all noises does well on each, and better than one trained on mlp noise.
format: 1
kind: discovery
title: Training on a mixture of noises (Gaussian-process mechanisms)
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
      - {name: only mlp noise, train: {base: pair-gp, noises: mlp}}
      - {name: all noises, train: pair-gp}
    tests:
      - {name: beta, prior: {base: pair-gp, noises: beta}}
      - {name: exponential, prior: {base: pair-gp, noises: exponential}}
      - {name: gamma, prior: {base: pair-gp, noises: gamma}}
      - {name: gumbel, prior: {base: pair-gp, noises: gumbel}}
      - {name: mlp, prior: {base: pair-gp, noises: mlp}}
      - {name: uniform, prior: {base: pair-gp, noises: uniform}}
  - title: Post-nonlinear mechanisms
    series:
      - {name: only mlp noise, train: {base: pair-gp, outers: cube, noises: mlp}}
      - {name: all noises, train: {base: pair-gp, outers: cube}}
    tests:
      - {name: beta, prior: {base: pair-gp, outers: cube, noises: beta}}
      - {name: exponential, prior: {base: pair-gp, outers: cube, noises: exponential}}
      - {name: gamma, prior: {base: pair-gp, outers: cube, noises: gamma}}
      - {name: gumbel, prior: {base: pair-gp, outers: cube, noises: gumbel}}
      - {name: mlp, prior: {base: pair-gp, outers: cube, noises: mlp}}
      - {name: uniform, prior: {base: pair-gp, outers: cube, noises: uniform}}
