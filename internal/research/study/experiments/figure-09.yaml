# Figure 9 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: each classical method is best where its assumptions hold; the mixed network is good everywhere.
format: 1
kind: discovery
title: Simulated pairs, against the classical methods
panels:
  - series:
      - {name: CSIvA (mixed-mixed), train: pair-mixed}
      - {name: DirectLiNGAM, method: lingam}
      - {name: CAM, method: cam}
      - {name: NoGAM, method: nogam}
      - {name: GraN-DAG, method: grandag}
    tests:
      - {name: linear-mixed, prior: pair-linear}
      - {name: nonlinear-mixed, prior: pair-nonlinear}
      - {name: pnl-mixed, prior: pair-pnl}
      - {name: mixed-mlp, prior: {mix: [pair-linear, pair-nonlinear, pair-pnl], noises: mlp}}
