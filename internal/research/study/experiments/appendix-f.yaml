# Appendix F of Montagna et al., Demystifying Amortized Causal Discovery with Transformers.
# Claim: a network directs a larger graph where each of its pairs is identifiable, and not where they are linear and Gaussian.
# Chains have no collider, which would direct edges of any kind.
format: 1
kind: discovery
title: Chains of three columns
columns: 3
panels:
  - series:
      - {name: the paper's encoder, train: same}
      - name: the moment encoder
        train: same
        network: {width: 32, heads: 2, feed_forward: 32, encoder_layers: 2, decoder_layers: 1, auxiliary: 1, moments: {features: 8, basis: 6, blocks: 1}}
    tests:
      - {name: linear with uniform noise, prior: {base: linear-gauss, noises: uniform, graphs: chain, variables: 3}}
      - {name: nonlinear with Gaussian noise, prior: {base: gp-gauss, graphs: chain, variables: 3}}
      - {name: linear with Gaussian noise, prior: {base: linear-gauss, graphs: chain, variables: 3}}
