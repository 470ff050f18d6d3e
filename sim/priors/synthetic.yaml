format: 1
description: The six synthetic benchmark families in equal shares
mix: [linear-gauss, linear-nongauss, gp-gauss, nn-mixed, pnl-mixed, hetero-gauss]
