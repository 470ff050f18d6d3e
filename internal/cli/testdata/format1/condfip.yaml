format: 1
architecture: condfip
network: {width: 16, hidden: 16, heads: 1, head_size: 16, noise_head: 16, encoder_layers: 1, embedding_layers: 0, decoder_layers: 1, context: 48, queries: 16, nodes: 2,
  sines: 16, gated: true, rounds: 2}
prior: rff-in
variables: 4
rows: 64
steps: 20
batch: 2
optimizer: {rate: 0.005}
