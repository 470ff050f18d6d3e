# The second of the paper's two stages. It keeps the encoder that it is given frozen:
#   etio train condfip-paper-encoder -o encoder.safetensors
#   etio train condfip-paper --init encoder.safetensors -o condfip.safetensors
format: 1
description: Cond-FiP's decoder at its published size, trained on the frozen encoder
architecture: condfip
network:
  stage: decoder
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
  context: 200
  queries: 200
prior:
  mix: [lin-in, rff-in]
variables: 20
rows: 400
steps: 500000 # four million models, each used once
batch: 8
shards: 8
optimizer: {rate: 0.0001, beta1: 0.9, beta2: 0.95, decay: 0, clip: 0}
schedule: {warmup: 1000, shape: cosine}
ema: 0.999
log_every: 10
