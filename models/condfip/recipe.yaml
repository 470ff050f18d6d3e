format: 1
description: The shipped Cond-FiP, with the refining encoder and the solved last layer
architecture: condfip
seed: 1
network:
  width: 48
  hidden: 96
  heads: 2
  head_size: 16
  gated: true
  rounds: 3
  decoder_layers: 1
  dropout: 0
  sines: 160
  context: [16, 400]
  queries: 64
  nodes: 2
  shifted: 0.2
  false_edges: 0.1
prior:
  mix:
    - {base: rff-in, variables: [8, 24], rows: 464, weight: 14}
    - base: rff-in # rougher functions of more parents, and other noise
      variables: [10, 30]
      rows: 464
      weight: 18
      graphs: [{kind: erdos-renyi, edges: [1.5, 3.5]}]
      mechanisms: {kind: gp, features: 100, length: {log: [4, 14]}, amplitude: [6, 24]}
      noises: [gaussian, laplace, uniform, student]
    - {base: rff-in, variables: [40, 100], rows: 464, weight: 3}
    - {base: lin-in, variables: [8, 24], rows: 464, weight: 9}
    - {base: lin-in, variables: [40, 100], rows: 464, weight: 3}
    - {base: mechanisms, variables: [5, 16], rows: 464, weight: 36}
    - {base: measurements, variables: [4, 14], rows: 464, weight: 20}
steps: 21000
batch: 16
shards: 2
optimizer: {rate: 0.002, muon: true, beta1: 0.9, beta2: 0.98, decay: 0.02, clip: 1.5}
schedule: {warmup: 100, shape: linear, cooldown: 0.5}
pool: {size: 1000, fresh: 2}
validation: {examples: 400, every: 1000}
log_every: 250
