format: 1
description: Linear, nonlinear and post-nonlinear pairs with mixed noise
mix: [pair-linear, pair-nonlinear, pair-pnl]
