load_from:
  - python_module:
      module_name: stockyard_assets.defs.location
      location_name: stockyard
