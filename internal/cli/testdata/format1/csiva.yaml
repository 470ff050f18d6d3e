format: 1
architecture: csiva
network: {width: 8, heads: 1, encoder_layers: 1, decoder_layers: 1}
prior: pair-linear
rows: 32
steps: 20
batch: 2
optimizer: {rate: 0.005}
