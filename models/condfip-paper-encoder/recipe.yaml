# The first of the paper's two stages. The second is the recipe condfip-paper.
format: 1
description: Cond-FiP's encoder at its published size, about 1e18 FLOP of training
architecture: condfip
network:
  stage: encoder
  width: 256
  hidden: 512
  heads: 8
  encoder_layers: 4
  noise_head: 1024
  embedding_layers: 2
  pooling: max
  decoder_layers: 4
  head_size: 64
  dropout: 0.1
  context: 400
  queries: 1
prior:
  mix: [lin-in, rff-in]
variables: 20
rows: 401
steps: 500000 # four million models, each used once
batch: 8
shards: 8
optimizer: {rate: 0.0001, beta1: 0.9, beta2: 0.95, decay: 0.0005, clip: 0}
schedule: {warmup: 1000, shape: cosine}
ema: 0.999
log_every: 10
