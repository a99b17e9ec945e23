version: 1
title: Zoo
credit: Forsyth. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: zoo.csv, sha256: 52e37396f05b2c26945504df92adf1e10d49316256271ea6361f113e3d5de6cb}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: Hair, type: numeric}
- {name: Feathers, type: numeric}
- {name: Eggs, type: numeric}
- {name: Milk, type: numeric}
- {name: Airborne, type: numeric}
- {name: Aquatic, type: numeric}
- {name: Predator, type: numeric}
- {name: Toothed, type: numeric}
- {name: Backbone, type: numeric}
- {name: Breathes, type: numeric}
- {name: Venomous, type: numeric}
- {name: Fins, type: numeric}
- {name: Legs, type: numeric}
- {name: Tail, type: numeric}
- {name: Domestic, type: numeric}
- {name: Catsize, type: numeric}
- {name: class, type: nominal, role: target}
