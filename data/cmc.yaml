version: 1
title: Contraceptive Method Choice
credit: Lim. UCI Machine Learning Repository, doi:10.24432/C59W2D, CC BY 4.0.
files:
- {path: raw/cmc.data, sha256: ad2a49da55df24b061a994ecc4d90c856aba35acd05138851aa251c4f06303c9}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: wife_age, type: numeric}
- name: wife_education
  type: ordered
  levels: ['1', '2', '3', '4']
- name: husband_education
  type: ordered
  levels: ['1', '2', '3', '4']
- {name: children, type: numeric}
- {name: wife_religion, type: binary}
- {name: wife_working, type: binary}
- {name: husband_occupation, type: nominal}
- name: standard_of_living
  type: ordered
  levels: ['1', '2', '3', '4']
- {name: media_exposure, type: binary}
- {name: class, type: nominal, role: target}
