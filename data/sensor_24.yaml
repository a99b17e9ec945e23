version: 1
title: Wall-following robot, 24 readings
credit: Freire, Veloso and Barreto. UCI Machine Learning Repository, doi:10.24432/C57C8W, CC BY 4.0.
files:
- {path: wall_following/sensor_readings_24.data, sha256: 6e9728dedef8b35e31ba0be11aea85aa53bd248ab33652777df81b95a4cc8c00, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/00194/sensor_readings_24.data'}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: us1, type: numeric}
- {name: us2, type: numeric}
- {name: us3, type: numeric}
- {name: us4, type: numeric}
- {name: us5, type: numeric}
- {name: us6, type: numeric}
- {name: us7, type: numeric}
- {name: us8, type: numeric}
- {name: us9, type: numeric}
- {name: us10, type: numeric}
- {name: us11, type: numeric}
- {name: us12, type: numeric}
- {name: us13, type: numeric}
- {name: us14, type: numeric}
- {name: us15, type: numeric}
- {name: us16, type: numeric}
- {name: us17, type: numeric}
- {name: us18, type: numeric}
- {name: us19, type: numeric}
- {name: us20, type: numeric}
- {name: us21, type: numeric}
- {name: us22, type: numeric}
- {name: us23, type: numeric}
- {name: us24, type: numeric}
- {name: class, type: nominal, role: target}
