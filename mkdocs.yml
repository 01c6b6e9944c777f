# Build with `labs site build`. It gathers the pages and the theme in a temporary
# folder, and adds `nav` from the manifests. Zensical reads this file too, so it
# must have no hooks and no plugins. See docs/site.md.
site_name: Boundary Labs
site_description: A hands-on course on letting a language model use tools safely
site_url: !ENV [SITE_URL, null]  # not "": Zensical would take that for the root
copyright: MIT licence. This site has no tracker and loads nothing from other sites.
docs_dir: pages
site_dir: built
use_directory_urls: false

theme:
  name: material
  variant: classic  # Zensical's name for the same look
  custom_dir: theme
  font: false  # The default fonts come from another site.
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.code.copy
    - content.tabs.link
    - navigation.footer
    - navigation.indexes
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode

plugins:
  - search:
      # Only for a build without npm. It splits flags, and forgives no typing mistake.
      enabled: !ENV [THEME_SEARCH, false]

extra:
  generator: false
extra_css:
  - assets/site.css
  - assets/search.css
  - assets/front.css
  - assets/figures.css
  - assets/diagrams.css
  - assets/exercise.css
  - assets/questions.css
  - assets/play.css
extra_javascript:
  - assets/site.js
  - assets/search.js
  - assets/saved.js
  - assets/diagrams.js
  - assets/viewer.js
  - assets/exercise.js
  - assets/questions.js
  - assets/play.js

validation:
  links:
    anchors: warn
    unrecognized_links: warn

markdown_extensions:
  - attr_list
  - admonition
  - md_in_html
  - sane_lists
  - tables
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify
        kwds:
          case: lower  # the same anchors as on GitHub
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.quotes:
      callouts: true
  - pymdownx.superfences
  - pymdownx.tabbed:
      alternate_style: true
  - pymdownx.tasklist:
      custom_checkbox: false
