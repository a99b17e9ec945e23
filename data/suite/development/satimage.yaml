version: 1
title: Statlog Landsat Satellite
credit: Srinivasan. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: satimage.csv, sha256: 18b4e47d9e3a8be64fac69ccf7d635ecfdc643b1d50f0857a2f933e38fcced62}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: numeric}
- {name: a2, type: numeric}
- {name: a3, type: numeric}
- {name: a4, type: numeric}
- {name: a5, type: numeric}
- {name: a6, type: numeric}
- {name: a7, type: numeric}
- {name: a8, type: numeric}
- {name: a9, type: numeric}
- {name: a10, type: numeric}
- {name: a11, type: numeric}
- {name: a12, type: numeric}
- {name: a13, type: numeric}
- {name: a14, type: numeric}
- {name: a15, type: numeric}
- {name: a16, type: numeric}
- {name: a17, type: numeric}
- {name: a18, type: numeric}
- {name: a19, type: numeric}
- {name: a20, type: numeric}
- {name: a21, type: numeric}
- {name: a22, type: numeric}
- {name: a23, type: numeric}
- {name: a24, type: numeric}
- {name: a25, type: numeric}
- {name: a26, type: numeric}
- {name: a27, type: numeric}
- {name: a28, type: numeric}
- {name: a29, type: numeric}
- {name: a30, type: numeric}
- {name: a31, type: numeric}
- {name: a32, type: numeric}
- {name: a33, type: numeric}
- {name: a34, type: numeric}
- {name: a35, type: numeric}
- {name: a36, type: numeric}
- {name: class, type: nominal, role: target}
