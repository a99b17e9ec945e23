version: 1
title: Tic-Tac-Toe Endgame
credit: Aha. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: tic_tac_toe.csv, sha256: e0494ae91bd15b51f1aedd4d8628753dd095fc5066d5c12e5dbb9287bdcbdedf}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: nominal}
- {name: a2, type: nominal}
- {name: a3, type: nominal}
- {name: a4, type: nominal}
- {name: a5, type: nominal}
- {name: a6, type: nominal}
- {name: a7, type: nominal}
- {name: a8, type: nominal}
- {name: a9, type: nominal}
- {name: class, type: nominal, role: target}
