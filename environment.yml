# conda supplies Python; every other version comes from the lock.
name: evifuse
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r requirements.lock
      - -e .
