version: 1
title: Page Blocks Classification
credit: Malerba. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: page_blocks.csv, sha256: 9ea6d4d4e64276a4a1e49d8c8d8119b46742aef1db2925cbd77a536e0e9d7e9b}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: Height, type: numeric}
- {name: Lenght, type: numeric}
- {name: Area, type: numeric}
- {name: Eccen, type: numeric}
- {name: P_black, type: numeric}
- {name: P_and, type: numeric}
- {name: Mean_tr, type: numeric}
- {name: Blackpix, type: numeric}
- {name: Blackand, type: numeric}
- {name: Wb_trans, type: numeric}
- {name: class, type: nominal, role: target}
