site_name: pqntt
site_dir: build/site
strict: true
hooks: [tools/manual.py]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: source/**
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2
extra_css: [manual.css]
markdown_extensions:
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: null
            extensions: [tools/manual.py:FencedExamples]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_signature_annotations: true
            show_if_no_docstring: true
            show_root_toc_entry: false
            show_source: false
            filters: ["!^_"]
nav:
  - Start: index.md
  - Guides:
      - guides/estimate.md
      - guides/choose.md
      - guides/integrate.md
      - guides/debug.md
      - guides/compute.md
      - guides/extend.md
  - General: [glossary.md, command-line.md, accuracy.md]
  - Cost: [exploration.md, figures.md, area.md, clock.md, workloads.md, bus.md]
  - Datapaths: [models.md, cru.md, lean.md, banked.md, iterative.md, hspm.md, mdc.md, own-model.md]
  - Processors: [riscv.md, rantt.md, pqalu.md, soc.md]
  - RTL: [rtl.md, axi.md, vectors.md, checking.md, files.md]
  - Arithmetic: [library.md, reducers.md, bounds.md]
  - The project: [performance.md, architecture.md]
  # tools/manual.py adds the Python API.
