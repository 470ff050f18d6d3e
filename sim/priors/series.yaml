format: 1
description: Time series with lags and loops, some with hidden drivers, measurement error, random walks, trends or seasons
variables: {log: [4, 16]}
rows: {log: [200, 2000]}
graphs: {kind: erdos-renyi, edges: [0.8, 1.5]}
noises: [{kind: gaussian, weight: 3}, laplace, gumbel, student]
curves: [line, sigmoid, hinge, peak, spline]
time: {curved: {one_of: [0, 0.7], per: table}}
drivers: {tables: 0.2}
walks: {tables: 0.2}
trends: {tables: 0.3}
seasons: {tables: 0.3}
measurement_error: {tables: 0.2, scale: {log: [0.2, 1]}}
