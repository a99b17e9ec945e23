version: 1
title: House prices in Ames, cut in thirds, by neighbourhood
credit: De Cock (2011). R package modeldata (MIT licence), by way of Rdatasets.
files:
- {path: ames_houses.csv, sha256: 7904f130d4b6ba8689fbb7e43113b4b574f4dd6da029c1b8f5d2d3e200c48b24}
layout: {separator: ',', header: true, skip_rows: 0}
columns:
- {name: site, type: nominal, role: site}
- {name: Lot_Area, type: numeric}
- {name: Bldg_Type, type: nominal}
- {name: House_Style, type: nominal}
- {name: Overall_Cond, type: nominal}
- {name: Year_Built, type: numeric}
- {name: Year_Remod_Add, type: numeric}
- {name: Foundation, type: nominal}
- {name: Total_Bsmt_SF, type: numeric}
- {name: Heating_QC, type: nominal}
- {name: Central_Air, type: nominal}
- {name: First_Flr_SF, type: numeric}
- {name: Gr_Liv_Area, type: numeric}
- {name: Full_Bath, type: numeric}
- {name: Bedroom_AbvGr, type: numeric}
- {name: Fireplaces, type: numeric}
- {name: Garage_Cars, type: numeric}
- {name: Garage_Area, type: numeric}
- {name: Wood_Deck_SF, type: numeric}
- {name: Open_Porch_SF, type: numeric}
- {name: class, type: nominal, role: target}
