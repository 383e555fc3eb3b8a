# yaml-language-server: $schema=../../../docs/schemas/configuration.schema.json
name: capture
createTime: 2026-01-02T03:04:05Z
data:
  conf.yml: |
    rate: 30
