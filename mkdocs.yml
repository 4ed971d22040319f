site_name: TerriScan
site_description: Urban indicators that a stranger can recalculate
copyright: MIT licence. Town data from GeoNames, under CC BY 4.0.

# The site opens from disk and asks nothing of the network: no web fonts, and no repo_url, whose
# badge would call the host's API.
use_directory_urls: false
theme:
  name: material
  font: false
  palette:
    primary: teal
    accent: deep orange
  icon:
    logo: material/city-variant-outline
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections

hooks:
  - docs/mkdocs_hooks.py
exclude_docs: |
  *.py
  __pycache__/
watch: [README.md, CHANGELOG.md, CONTRIBUTING.md, terriscan_lib]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/mkdocs_hooks.py]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start:
      - Overview: index.md
      - Install: install.md
      - start.md
      - study.md
      - workbench.md
      - glossary.md
  - Measure:
      - panel.md
      - envelopes.md
      - datasets.md
      - Rasters: rasters.md
      - OpenStreetMap: streets.md
  - Use publications:
      - hunts.md
      - tables.md
      - sweep.md
      - Finding and checking figures: documents.md
      - scans.md
      - absence.md
      - web.md
      - models.md
  - Make it your own:
      - layers.md
      - transit.md
      - Tutorial: tutorial.md
      - registry.md
      - importing.md
  - Share results:
      - comparing.md
      - report.md
      - figures.md
      - languages.md
      - series.md
      - exports.md
  - Look after a study:
      - Mistakes: mistakes.md
      - sync.md
      - maintenance.md
      - scale.md
      - limits.md
      - changelog.md
  - Governance:
      - governance.md
      - agents.md
      - audits.md
      - faults.md
      - evaluations.md
  - Reference:
      - api.md
      - reference/study.md
      - reference/lot.md
      - reference/hunt.md
      - reference/audit.md
      - reference/helpers.md
  - Develop:
      - contributing.md
      - architecture.md
