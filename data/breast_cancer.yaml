version: 1
title: Breast Cancer Wisconsin (Original)
credit: Wolberg; University of Wisconsin Hospitals, Madison. UCI Machine Learning Repository, doi:10.24432/C5HP4Z, CC BY 4.0.
files:
- {path: raw/breast-cancer-wisconsin.data, sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: id, type: numeric, role: id}
- {name: clump_thickness, type: numeric}
- {name: cell_size_uniformity, type: numeric}
- {name: cell_shape_uniformity, type: numeric}
- {name: marginal_adhesion, type: numeric}
- {name: epithelial_cell_size, type: numeric}
- {name: bare_nuclei, type: numeric}
- {name: bland_chromatin, type: numeric}
- {name: normal_nucleoli, type: numeric}
- {name: mitoses, type: numeric}
- {name: class, type: nominal, role: target}
