# Figure 13 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: with 15,000 tables of each mechanism, a mixed network matches the one trained on the test's own.
format: 1
kind: discovery
title: Mixtures with an unlimited budget
panels:
  - series:
      - {name: the test's own, train: same}
      - {name: linear + nonlinear, train: {mix: [pair-linear, pair-nonlinear], noises: mlp}}
      - {name: linear + pnl, train: {mix: [pair-linear, pair-pnl], noises: mlp}}
      - {name: nonlinear + pnl, train: {mix: [pair-nonlinear, pair-pnl], noises: mlp}}
      - {name: all three, train: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
      - {name: "linear + nonlinear, 30,000", train: {mix: [pair-linear, pair-nonlinear], noises: mlp}, datasets: 30000}
      - {name: "linear + pnl, 30,000", train: {mix: [pair-linear, pair-pnl], noises: mlp}, datasets: 30000}
      - {name: "nonlinear + pnl, 30,000", train: {mix: [pair-nonlinear, pair-pnl], noises: mlp}, datasets: 30000}
      - {name: "all three, 45,000", train: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}, datasets: 45000}
    tests:
      - {name: linear-mlp, prior: {base: pair-linear, noises: mlp}}
      - {name: nonlinear-mlp, prior: {base: pair-nonlinear, noises: mlp}}
      - {name: pnl-mlp, prior: {base: pair-pnl, noises: mlp}}
