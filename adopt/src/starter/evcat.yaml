# yaml-language-server: $schema=generated/project.schema.json
version: 1
catalogs: [catalog/*.yaml]

# Only what is listed is written. {name} is the catalog's name.
outputs:
  rust: generated/{name}/events.rs
  markdown: generated/{name}/events.md
  rules: generated/{name}/rules.yaml
  rules-test: generated/{name}/rules.test.yaml
  alertmanager: generated/{name}/alertmanager.yaml
  flow-text: generated/{name}/flow.txt
  flow-mermaid: generated/{name}/flow.mmd
  flow-svg: generated/{name}/flow.svg
  json: generated/{name}/catalog.json
  schemas: generated
