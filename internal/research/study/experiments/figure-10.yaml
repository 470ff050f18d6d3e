# Figure 10 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: 5,000 training tables do as well as 15,000, and mixed training helps at each size.
format: 1
kind: discovery
title: The size of the training set
panels:
  - title: 5,000 training tables
    series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}, datasets: 5000}
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}, datasets: 5000}
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}, datasets: 5000}
      - {name: mixed-mixed, train: pair-mixed, datasets: 5000}
    tests:
      - {name: linear-mixed, prior: pair-linear}
      - {name: nonlinear-mixed, prior: pair-nonlinear}
      - {name: pnl-mixed, prior: pair-pnl}
      - {name: mixed-mlp, prior: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
  - title: 10,000 training tables
    series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}, datasets: 10000}
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}, datasets: 10000}
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}, datasets: 10000}
      - {name: mixed-mixed, train: pair-mixed, datasets: 10000}
    tests:
      - {name: linear-mixed, prior: pair-linear}
      - {name: nonlinear-mixed, prior: pair-nonlinear}
      - {name: pnl-mixed, prior: pair-pnl}
      - {name: mixed-mlp, prior: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
  - title: 15,000 training tables
    series:
      - {name: linear-mlp, train: {base: pair-linear, noises: mlp}, datasets: 15000}
      - {name: nonlinear-mlp, train: {base: pair-nonlinear, noises: mlp}, datasets: 15000}
      - {name: pnl-mlp, train: {base: pair-pnl, noises: mlp}, datasets: 15000}
      - {name: mixed-mixed, train: pair-mixed, datasets: 15000}
    tests:
      - {name: linear-mixed, prior: pair-linear}
      - {name: nonlinear-mixed, prior: pair-nonlinear}
      - {name: pnl-mixed, prior: pair-pnl}
      - {name: mixed-mlp, prior: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
