version: 1
title: Heart disease, four hospitals
credit: Janosi (Budapest), Steinbrunn (Zurich), Pfisterer (Basel) and Detrano (Long Beach, Cleveland). UCI Machine Learning Repository, doi:10.24432/C52P4X, CC BY 4.0.
files:
- {path: heart/processed.cleveland.data, sha256: a74b7efa387bc9d108d7d0115d831fe9b414b29ae7124f331b622b4efa0427c8, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.cleveland.data',
  site: Cleveland}
- {path: heart/processed.hungarian.data, sha256: d1ad108f785768cd3d7e82dc522e6f5a61eea93cccfb3a46ee8076f73fc3d796, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.hungarian.data',
  site: Budapest}
- {path: heart/processed.switzerland.data, sha256: 834a405ccf5b66ab4056bb77794adc8df0b7125186454c0a1d002d33c6c3b314, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.switzerland.data',
  site: Switzerland}
- {path: heart/processed.va.data, sha256: e7c93d8d0d2acdadfa4c5e8de768e2191e7f618b952e29623f1f0d5949ff6b8f, url: 'https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.va.data',
  site: Long Beach}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: age, type: numeric}
- name: sex
  type: binary
  levels: ['0', '1']
- name: cp
  type: nominal
  levels: ['1', '2', '3', '4']
- name: trestbps
  type: numeric
  missing: ['0']
- name: chol
  type: numeric
  missing: ['0']
- name: fbs
  type: binary
  levels: ['0', '1']
- name: restecg
  type: nominal
  levels: ['0', '1', '2']
- {name: thalach, type: numeric}
- name: exang
  type: binary
  levels: ['0', '1']
- {name: oldpeak, type: numeric}
- name: slope
  type: ordered
  levels: ['1', '2', '3']
- {name: ca, type: numeric}
- name: thal
  type: nominal
  levels: ['3', '6', '7']
- name: num
  type: nominal
  role: target
  recode: {'0': healthy, '1': disease, '2': disease, '3': disease, '4': disease}
  rename: class
