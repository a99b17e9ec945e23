version: 1
title: Thyroid Disease
credit: Coomans. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: newthyroid.csv, sha256: 9bcf30a98285241e040ac9e9e4c7e10dc29daa14f3effdebd26ef72412336a32}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: T3resin, type: numeric}
- {name: Thyroxin, type: numeric}
- {name: Triiodothyronine, type: numeric}
- {name: Thyroidstimulating, type: numeric}
- {name: TSH_value, type: numeric}
- {name: class, type: nominal, role: target}
