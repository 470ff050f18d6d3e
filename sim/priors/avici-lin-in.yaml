format: 1
description: AVICI's linear models, in distribution
base: lin-in
variables: 30
rows: 1000
noise_scale: [0.2, 2]
