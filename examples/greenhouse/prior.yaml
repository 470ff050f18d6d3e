format: 1
description: A simulated greenhouse trial of tomato plants, one plant a row
# etio simulate examples/greenhouse/prior.yaml -o examples/greenhouse --force
rows: 1000
shuffle: false
mechanisms: additive
noises: gaussian
nodes:
  # Set by the grower, independently of each other.
  - {name: light, noises: {kind: beta, a: 2, b: 2}, mean: 22, sd: 6, decimals: 1} # mol/m² a day
  - {name: water, noises: uniform, mean: 900, sd: 280, decimals: 0} # ml a day
  - {name: fertiliser, noises: uniform, mean: 6, sd: 3, decimals: 1} # g a week

  - name: temperature # °C
    parents: {light: 1}
    curves: {kind: power, exponent: 1.8, origin: 0.2}
    noises: gumbel
    noise_scale: 0.8
    mean: 23
    sd: 2.8
    decimals: 1
  - name: soil_moisture # % by volume
    parents: {water: 1, temperature: -0.5}
    curves: {kind: power, exponent: 0.4, origin: 0.2}
    noise_scale: 0.45
    mean: 31
    sd: 6
    decimals: 1
  - name: humidity # % relative
    parents: {soil_moisture: 0.8, temperature: -1}
    curves: line
    noises: laplace
    noise_scale: 0.6
    outers: {kind: ceiling, gain: 1, shift: -1}
    mean: 72
    sd: 8
    decimals: 0
    max: 100
  - name: leaf_area # cm²
    parents: {light: 0.8, soil_moisture: 0.8, fertiliser: 1}
    mechanisms: {kind: product, floor: 1.5}
    curves: {kind: power, exponent: 0.3, origin: 0.15}
    spreads: {kind: multiplicative, floor: 1}
    noise_scale: 0.45
    mean: 4200
    sd: 950
    decimals: 0
  - name: mildew # % of the leaves
    parents: {humidity: 1}
    curves: {kind: exponential, rate: 3}
    noise_scale: 0.8
    outers: {kind: exp, rate: 0.45}
    mean: 9
    sd: 5
    decimals: 1
    min: 0
  - name: yield # kg
    parents: {leaf_area: 1, mildew: -0.6}
    mechanisms: {kind: product, floor: 0.8}
    curves: {kind: power, exponent: 0.4, origin: 0.2}
    spreads: {kind: multiplicative, floor: 1}
    noise_scale: 0.4
    mean: 3.6
    sd: 0.85
    decimals: 2
  - name: sweetness # °Brix
    parents: {light: 1, soil_moisture: -0.9}
    curves: {kind: exponential, rate: 1.2}
    noises: {kind: gamma, shape: 5}
    noise_scale: 0.6
    mean: 5.4
    sd: 0.7
    decimals: 1
