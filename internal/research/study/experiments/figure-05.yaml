# Figure 5 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: on the class that it was trained on, a network's SHD is near 0 and level with the classical method.
format: 1
kind: discovery
title: In distribution
panels:
  - title: Linear mechanisms
    series:
      - {name: CSIvA, train: same}
      - {name: DirectLiNGAM, method: lingam}
    tests:
      - {name: beta, prior: {base: pair-linear, noises: beta}}
      - {name: exponential, prior: {base: pair-linear, noises: exponential}}
      - {name: gamma, prior: {base: pair-linear, noises: gamma}}
      - {name: gumbel, prior: {base: pair-linear, noises: gumbel}}
      - {name: mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: uniform, prior: {base: pair-linear, noises: uniform}}
  - title: Nonlinear mechanisms
    series:
      - {name: CSIvA, train: same}
      - {name: NoGAM, method: nogam}
    tests:
      - {name: beta, prior: {base: pair-nonlinear, noises: beta}}
      - {name: exponential, prior: {base: pair-nonlinear, noises: exponential}}
      - {name: gamma, prior: {base: pair-nonlinear, noises: gamma}}
      - {name: gaussian, prior: {base: pair-nonlinear, noises: gaussian}}
      - {name: gumbel, prior: {base: pair-nonlinear, noises: gumbel}}
      - {name: mlp, prior: {base: pair-nonlinear, noises: mlp}}
      - {name: uniform, prior: {base: pair-nonlinear, noises: uniform}}
  - title: Post-nonlinear mechanisms
    series:
      - {name: CSIvA, train: same}
    tests:
      - {name: beta, prior: {base: pair-pnl, noises: beta}}
      - {name: exponential, prior: {base: pair-pnl, noises: exponential}}
      - {name: gamma, prior: {base: pair-pnl, noises: gamma}}
      - {name: gaussian, prior: {base: pair-pnl, noises: gaussian}}
      - {name: gumbel, prior: {base: pair-pnl, noises: gumbel}}
      - {name: mlp, prior: {base: pair-pnl, noises: mlp}}
      - {name: uniform, prior: {base: pair-pnl, noises: uniform}}
