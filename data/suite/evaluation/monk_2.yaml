version: 1
title: MONK's Problems
credit: Wnek. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: monk_2.csv, sha256: b063ef5a99c9dec2bd0f9138c26751fa7916350c84d56afa743c5ee5d1388c58}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: numeric}
- {name: a2, type: numeric}
- {name: a3, type: numeric}
- {name: a4, type: numeric}
- {name: a5, type: numeric}
- {name: a6, type: numeric}
- {name: class, type: nominal, role: target}
