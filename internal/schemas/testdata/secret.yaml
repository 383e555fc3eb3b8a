# yaml-language-server: $schema=../../../docs/schemas/secret.schema.json
name: login
data:
  password: c2VzYW1l
  certificate: |
    bGluZSBv
    bmU=
