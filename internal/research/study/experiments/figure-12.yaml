# Figure 12 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network tells X → Y, Y → X and no edge apart, with SHD near 0.
format: 1
kind: discovery
title: Independent pairs as a third class
panels:
  - series:
      - {name: CSIvA, train: same}
    tests:
      - {name: linear or independent, prior: {mix: [{base: pair-linear, weight: 2}, pair-independent], noises: mlp}}
      - {name: nonlinear or independent, prior: {mix: [{base: pair-nonlinear, weight: 2}, pair-independent], noises: mlp}}
      - {name: pnl or independent, prior: {mix: [{base: pair-pnl, weight: 2}, pair-independent], noises: mlp}}
