format: 1
description: Bayesian networks of binary, ordinal and categorical variables
variables: {log: [4, 20]}
rows: {log: [500, 5000]}
graphs:
  - {kind: erdos-renyi, edges: [0.9, 1.8], max_density: 0.6, weight: 3}
  - {kind: scale-free, links: [1, 2], inward: 0.2}
  - {kind: layers, layers: [2, 4], first: [0.2, 0.4], edges: [1.2, 2.5]}
max_parents: [3, 4]
mix:
  - weight: 2 # every row of every table is drawn on its own
    types: {kind: table, levels: {one_of: [2, [2, 4], [2, 6]]}, concentration: {log: [0.15, 1], per: table}, ordered: 0.3}
  - weight: 2 # each parent has its own say
    types: {kind: table, levels: {one_of: [2, [2, 4], [2, 6]]}, concentration: {log: [0.3, 1], per: table}, ordered: 0.3, structured: 1}
  - weight: 1 # graded responses: low, normal, high
    mechanisms: [linear, limiting]
    curves: line
    noises: logistic
    noise_scale: {log: [0.15, 1]}
    types: [binary, {kind: ordinal, levels: [3, 5]}]
