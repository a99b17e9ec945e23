version: 1
title: Lymphography
credit: Zwitter and Soklic; University Medical Centre, Institute of Oncology, Ljubljana. UCI Machine Learning Repository, doi:10.24432/C54598, CC BY 4.0.
files:
- {path: raw/lymphography.data, sha256: e17d22d071341af08a505a10eb558afc835e302b02c8b381c1fa3dd305731935}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
split: {stratified: false}
columns:
- {name: class, type: nominal, role: target}
- {name: lymphatics, type: nominal}
- {name: block_of_afferent, type: binary}
- {name: block_of_lymph_c, type: binary}
- {name: block_of_lymph_s, type: binary}
- {name: by_pass, type: binary}
- {name: extravasates, type: binary}
- {name: regeneration, type: binary}
- {name: early_uptake, type: binary}
- name: nodes_diminished
  type: ordered
  levels: ['1', '2', '3']
- name: nodes_enlarged
  type: ordered
  levels: ['1', '2', '3', '4']
- {name: changes_in_lymph, type: nominal}
- {name: defect_in_node, type: nominal}
- {name: changes_in_node, type: nominal}
- {name: changes_in_structure, type: nominal}
- {name: special_forms, type: nominal}
- {name: dislocation, type: binary}
- {name: exclusion_of_node, type: binary}
- name: number_of_nodes
  type: ordered
  levels: ['1', '2', '3', '4', '5', '6', '7', '8']
