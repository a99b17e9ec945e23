version: 1
title: Soybean (Large)
credit: Michalski and Chilausky. UCI Machine Learning Repository, doi:10.24432/C5JG6Z, CC BY 4.0.
files:
- {path: raw/soybean-large.data, sha256: 04b99f2728ded9f544022d2b4f6cce0ebe11ef5c9d44f10e21acd7093876507e, part: train}
- {path: raw/soybean-large.test, sha256: ff1c5f5c41ddc9a8e3746648a2fe5cafb6b0eef86bd49575decbb665e1b6a104, part: test}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: class, type: nominal, role: target}
- {name: date, type: nominal}
- {name: plant_stand, type: nominal}
- {name: precip, type: nominal}
- {name: temp, type: nominal}
- {name: hail, type: nominal}
- {name: crop_hist, type: nominal}
- {name: area_damaged, type: nominal}
- {name: severity, type: nominal}
- {name: seed_tmt, type: nominal}
- {name: germination, type: nominal}
- {name: plant_growth, type: nominal}
- {name: leaves, type: nominal}
- {name: leafspots_halo, type: nominal}
- {name: leafspots_marg, type: nominal}
- {name: leafspot_size, type: nominal}
- {name: leaf_shread, type: nominal}
- {name: leaf_malf, type: nominal}
- {name: leaf_mild, type: nominal}
- {name: stem, type: nominal}
- {name: lodging, type: nominal}
- {name: stem_cankers, type: nominal}
- {name: canker_lesion, type: nominal}
- {name: fruiting_bodies, type: nominal}
- {name: external_decay, type: nominal}
- {name: mycelium, type: nominal}
- {name: int_discolor, type: nominal}
- {name: sclerotia, type: nominal}
- {name: fruit_pods, type: nominal}
- {name: fruit_spots, type: nominal}
- {name: seed, type: nominal}
- {name: mold_growth, type: nominal}
- {name: seed_discolor, type: nominal}
- {name: seed_size, type: nominal}
- {name: shriveling, type: nominal}
- {name: roots, type: nominal}
