version: 1
title: LED Display Domain
credit: Breiman, Friedman, Olshen, Stone. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: led7digit.csv, sha256: 5c9e9d9b0dbe27bd4edd7a035583307be67eb36fcaa4ffad722a51cd0f111b04}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: numeric}
- {name: a2, type: numeric}
- {name: a3, type: numeric}
- {name: a4, type: numeric}
- {name: a5, type: numeric}
- {name: a6, type: numeric}
- {name: a7, type: numeric}
- {name: class, type: nominal, role: target}
