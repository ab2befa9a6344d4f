# The manual as a site. `python build.py docs` builds it; docs/development.md has the details.
site_name: Pagehand
site_description: A chat assistant that calls Python functions in the visitor's own page
strict: true

theme:
  name: material
  # The site asks no other host for anything, so it uses the reader's own fonts.
  font: false
  logo: images/icon.svg
  favicon: images/icon.svg
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: { icon: material/weather-night, name: Switch to the dark theme }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo
      toggle: { icon: material/weather-sunny, name: Switch to the light theme }
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - toc.follow
extra_css: [site.css]
extra:
  generator: false

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # A heading gets the anchor that a Git host gives it, so one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [sdk, widget]
          options:
            docstring_section_style: list
            filters: ["!^_", "!^[a-z]+[A-Z]"] # Private names, and the camelCase mirrors.
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
  - pagehand:
      title: Ask the manual
      greeting: Ask how to do something, and I will find the passage.
      suggestions:
        - How do I test a tool?
        - How do I add a write with an approval?
        - How do I deploy on PostgreSQL?

# This hook gives a page under repository/ to each file outside docs/ that the manual links to.
hooks: [tooling/docs_links.py]
watch: [CHANGELOG.md, examples, sdk/pagehand]

# A strict build fails at any of these.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Tutorial:
      - Overview: index.md
      - getting-started.md
  - Guides:
      - Write tools:
          - tools.md
          - approvals.md
          - refresh.md
          - types.md
          - request.md
          - openapi.md
          - displays.md
          - packages.md
          - analysis.md
          - forms.md
          - built-in-tools.md
      - Add it to your site:
          - django.md
          - frameworks.md
          - signed-in.md
          - history.md
          - appearance.md
          - chat.md
          - page-context.md
          - host-pages.md
          - webmcp.md
          - moving-over.md
      - Choose what answers:
          - models.md
          - agent.md
          - articles.md
      - Test:
          - testing.md
          - inspector.md
          - evaluation.md
      - Deploy and run:
          - deployment.md
          - docker.md
          - dashboard.md
          - tracing.md
          - static.md
          - documentation-sites.md
  - Concepts:
      - guarantees.md
      - interruptions.md
      - start.md
      - model-requests.md
      - basic-model.md
  - Reference:
      - Python:
          - pagehand: reference/pagehand.md
          - pagehand.testing: reference/testing.md
          - pagehand_server: reference/server.md
      - javascript.md
      - configuration.md
      - command.md
      - protocol.md
      - Detailed rules:
          - reference/tool-calls.md
          - reference/cards.md
          - reference/types.md
          - reference/request.md
          - reference/openapi.md
          - reference/displays.md
          - reference/built-in-tools.md
          - reference/markdown.md
          - reference/fake-page.md
          - reference/check-warnings.md
          - reference/tool-choice.md
          - reference/articles.md
          - reference/agents.md
          - reference/dashboard.md
  - Project:
      - repository/CHANGELOG.md
      - architecture.md
      - development.md
      - performance.md
