version: 1
title: Yeast
credit: Nakai. UCI Machine Learning Repository, doi:10.24432/C5KG68, CC BY 4.0.
files:
- {path: raw/yeast.data, sha256: 7cf61776fc04f527f93bf57a327b863893a1225d82df02d457e8950173218258}
layout: {separator: ' ', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: name, type: nominal, role: id}
- {name: mcg, type: numeric}
- {name: gvh, type: numeric}
- {name: alm, type: numeric}
- {name: mit, type: numeric}
- {name: erl, type: numeric}
- {name: pox, type: numeric}
- {name: vac, type: numeric}
- {name: nuc, type: numeric}
- {name: class, type: nominal, role: target}
