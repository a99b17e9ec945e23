version: 1
title: Wall-following robot, 4 readings
credit: Freire, Veloso and Barreto. UCI Machine Learning Repository, doi:10.24432/C57C8W, CC BY 4.0.
files:
- {path: wall_following/sensor_readings_4.data, sha256: 3e2f8ec98af5cc66d31b120222f92c0fbfd5033bbc78e50f8edf74f2e236c9ee, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/00194/sensor_readings_4.data'}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: front, type: numeric}
- {name: left, type: numeric}
- {name: right, type: numeric}
- {name: back, type: numeric}
- {name: class, type: nominal, role: target}
