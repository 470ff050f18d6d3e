# Figure 6 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: no training makes a network better than a coin on linear-Gaussian pairs.
format: 1
kind: discovery
title: Linear-Gaussian data
panels:
  - title: Trained at each ratio of linear to nonlinear tables, all with Gaussian noise
    series:
      - {name: "100:0", train: pair-linear-gauss}
      - {name: "75:25", train: {mix: [{base: pair-linear-gauss, weight: 75}, {base: pair-nonlinear, noises: gaussian, weight: 25}]}}
      - {name: "50:50", train: {mix: [{base: pair-linear-gauss, weight: 50}, {base: pair-nonlinear, noises: gaussian, weight: 50}]}}
      - {name: "25:75", train: {mix: [{base: pair-linear-gauss, weight: 25}, {base: pair-nonlinear, noises: gaussian, weight: 75}]}}
      - {name: "0:100", train: {base: pair-nonlinear, noises: gaussian}}
    tests:
      - {name: linear-gaussian, prior: pair-linear-gauss}
      - {name: nonlinear-gaussian, prior: {base: pair-nonlinear, noises: gaussian}}
