# Figure 14 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: on the class that it was trained on, a network's SHD is near 0 and level with the classical method.
format: 1
kind: discovery
title: In distribution (Gaussian-process mechanisms)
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
      - {name: beta, prior: {base: pair-gp, noises: beta}}
      - {name: exponential, prior: {base: pair-gp, noises: exponential}}
      - {name: gamma, prior: {base: pair-gp, noises: gamma}}
      - {name: gaussian, prior: {base: pair-gp, noises: gaussian}}
      - {name: gumbel, prior: {base: pair-gp, noises: gumbel}}
      - {name: mlp, prior: {base: pair-gp, noises: mlp}}
      - {name: uniform, prior: {base: pair-gp, noises: uniform}}
  - title: Post-nonlinear mechanisms
    series:
      - {name: CSIvA, train: same}
    tests:
      - {name: beta, prior: {base: pair-gp, outers: cube, noises: beta}}
      - {name: exponential, prior: {base: pair-gp, outers: cube, noises: exponential}}
      - {name: gamma, prior: {base: pair-gp, outers: cube, noises: gamma}}
      - {name: gaussian, prior: {base: pair-gp, outers: cube, noises: gaussian}}
      - {name: gumbel, prior: {base: pair-gp, outers: cube, noises: gumbel}}
      - {name: mlp, prior: {base: pair-gp, outers: cube, noises: mlp}}
      - {name: uniform, prior: {base: pair-gp, outers: cube, noises: uniform}}
