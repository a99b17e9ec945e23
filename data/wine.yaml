version: 1
title: Wine
credit: Aeberhard and Forina. UCI Machine Learning Repository, doi:10.24432/C5PC7J, CC BY 4.0.
files:
- {path: raw/wine.data, sha256: 3191aa9354ce7496b9ed8f765fb3e6643f1278831a929b74b597d1b3828edb35}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: class, type: nominal, role: target}
- {name: alcohol, type: numeric}
- {name: malic_acid, type: numeric}
- {name: ash, type: numeric}
- {name: alcalinity, type: numeric}
- {name: magnesium, type: numeric}
- {name: total_phenols, type: numeric}
- {name: flavanoids, type: numeric}
- {name: nonflavanoid_phenols, type: numeric}
- {name: proanthocyanins, type: numeric}
- {name: colour_intensity, type: numeric}
- {name: hue, type: numeric}
- {name: od280_od315, type: numeric}
- {name: proline, type: numeric}
