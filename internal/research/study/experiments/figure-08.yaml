# Figure 8 of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: on real pairs, the network trained on everything equals or beats the classical methods.
format: 1
kind: discovery
title: Real pairs, against the classical methods
panels:
  - series:
      - {name: CSIvA (mixed-mixed), train: pair-mixed}
      - {name: DirectLiNGAM, method: lingam}
      - {name: CAM, method: cam}
      - {name: NoGAM, method: nogam}
      - {name: GraN-DAG, method: grandag}
    tests:
      - {name: Tübingen, pairs: pairs/tuebingen}
      - {name: Sachs, pairs: graphs/sachs}
      - {name: Auto MPG, pairs: graphs/auto-mpg}
      - {name: Sprinkler, pairs: graphs/sprinkler}
