version: 1
title: Mammographic Mass
credit: Elter. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: mammographic.csv, sha256: 4b63918d9d75f77c993e664a81188192cbd8566c2f64809a940f2432a05b4731}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: numeric}
- {name: a2, type: numeric}
- {name: a3, type: numeric}
- {name: a4, type: numeric}
- {name: a5, type: numeric}
- {name: class, type: nominal, role: target}
