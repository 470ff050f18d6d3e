# For etio study: rff-out, one family of graphs at a time.
format: 1
kind: mechanisms
title: How the graph decides the error of generation
priors:
  - {base: rff-out, graphs: {kind: small-world, dimensions: 2}}
  - {base: rff-out, graphs: {kind: small-world, dimensions: 3}}
  - {base: rff-out, graphs: {kind: blocks, edges: 2, blocks: {one_of: [5, 10]}, between: 0.1}}
variables: [100]
settings: [{rows: 400}]
mechanisms: [kernel]
