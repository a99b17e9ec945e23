version: 1
title: Wall-following robot, 2 readings
credit: Freire, Veloso and Barreto. UCI Machine Learning Repository, doi:10.24432/C57C8W, CC BY 4.0.
files:
- {path: wall_following/sensor_readings_2.data, sha256: 901f0027c108917e47ee4e67beda95d6e81b598646c05383816db6905915983d, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/00194/sensor_readings_2.data'}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: front, type: numeric}
- {name: left, type: numeric}
- {name: class, type: nominal, role: target}
