version: 1
title: Ecoli
credit: Nakai. UCI Machine Learning Repository, CC BY 4.0.
files:
- {path: ecoli.csv, sha256: 91160b650026ba16c36037541eea445b1b63841036ed3b5815f811551388a217}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: mcg, type: numeric}
- {name: gvh, type: numeric}
- {name: lip, type: numeric}
- {name: chg, type: numeric}
- {name: aac, type: numeric}
- {name: alm1, type: numeric}
- {name: alm2, type: numeric}
- {name: class, type: nominal, role: target}
