version: 1
title: Abalone
credit: Nash, Sellers, Talbot, Cawthorn and Ford. UCI Machine Learning Repository, doi:10.24432/C55C7W, CC BY 4.0.
files:
- {path: raw/abalone.data, sha256: de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: sex, type: nominal, role: target}
- {name: length, type: numeric}
- {name: diameter, type: numeric}
- {name: height, type: numeric}
- {name: whole_weight, type: numeric}
- {name: shucked_weight, type: numeric}
- {name: viscera_weight, type: numeric}
- {name: shell_weight, type: numeric}
- {name: rings, type: numeric}
