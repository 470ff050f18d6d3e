format: 1
description: Continuous, count, binary, ordinal and categorical variables in one network
base: linear-nongauss
rows: {log: [500, 5000]}
graphs:
  - {kind: erdos-renyi, edges: [1, 2], max_density: 0.7}
  - {kind: scale-free, links: [1, 2]}
max_parents: 5
mechanisms: [linear, additive, nn, interacting]
types:
  - {kind: continuous, weight: 6}
  - {kind: binary, weight: 2}
  - ordinal
  - count
  - categorical
  - {kind: table, structured: 0.5}
