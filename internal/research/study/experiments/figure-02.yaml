# Figure 2 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network learns either model alone, and is a coin when trained on both in equal shares.
format: 1
kind: discovery
title: Example 1, one law with two causal models
panels:
  - title: Trained and tested at one ratio of forward to backward tables
    series:
      - {name: CSIvA, train: same}
    tests:
      - {name: "100:0", prior: example-forward}
      - {name: "75:25", prior: {mix: [{base: example-forward, weight: 75}, {base: example-backward, weight: 25}]}}
      - {name: "50:50", prior: {mix: [{base: example-forward, weight: 50}, {base: example-backward, weight: 50}]}}
      - {name: "25:75", prior: {mix: [{base: example-forward, weight: 25}, {base: example-backward, weight: 75}]}}
      - {name: "0:100", prior: example-backward}
  - title: Trained at each ratio, tested on one model
    series:
      - {name: "100:0", train: example-forward}
      - {name: "75:25", train: {mix: [{base: example-forward, weight: 75}, {base: example-backward, weight: 25}]}}
      - {name: "50:50", train: {mix: [{base: example-forward, weight: 50}, {base: example-backward, weight: 50}]}}
      - {name: "25:75", train: {mix: [{base: example-forward, weight: 25}, {base: example-backward, weight: 75}]}}
      - {name: "0:100", train: example-backward}
    tests:
      - {name: forward (linear), prior: example-forward}
      - {name: backward (nonlinear), prior: example-backward}
