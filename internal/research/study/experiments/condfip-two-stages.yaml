# After Mahajan et al., Amortized Inference of Causal Models via Conditional Fixed-Point Iterations.
# Claim: with few rows, the network beats the same decoder fitted from scratch to the table.
format: 1
kind: amortization
title: The published architecture, made small, beside a fit from scratch
priors: [lin-in, rff-in]
variables: 10
rows: [20, 50, 200]
encoder:
  architecture: condfip
  network:
    {stage: encoder, context: [20, 64], queries: 1,
     width: 32, hidden: 64, heads: 2, head_size: 16, encoder_layers: 3, noise_head: 64, embedding_layers: 2, decoder_layers: 2, dropout: 0}
  prior: {mix: [lin-in, rff-in]}
  variables: [3, 10]
  rows: 100
  steps: 8000
  batch: 8
  shards: 2
  optimizer: {rate: 0.003, muon: true}
  schedule: {warmup: 20, cooldown: 0.6}
decoder:
  architecture: condfip
  network:
    {stage: decoder, context: [20, 64], queries: 32,
     width: 32, hidden: 64, heads: 2, head_size: 16, encoder_layers: 3, noise_head: 64, embedding_layers: 2, decoder_layers: 2, dropout: 0}
  prior: {mix: [lin-in, rff-in]}
  variables: [3, 10]
  rows: 100
  steps: 8000
  batch: 8
  shards: 2
  optimizer: {rate: 0.003, muon: true}
  schedule: {warmup: 20, cooldown: 0.6}
