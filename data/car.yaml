version: 1
title: Car Evaluation
credit: Bohanec. UCI Machine Learning Repository, doi:10.24432/C5JP48, CC BY 4.0.
files:
- {path: raw/car.data, sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- name: price
  type: ordered
  levels: [low, med, high, vhigh]
- name: upkeep
  type: ordered
  levels: [low, med, high, vhigh]
- name: doors
  type: ordered
  levels: ['2', '3', '4', 5more]
- name: persons
  type: ordered
  levels: ['2', '4', more]
- name: boot
  type: ordered
  levels: [small, med, big]
- name: safety
  type: ordered
  levels: [low, med, high]
- {name: class, type: nominal, role: target}
