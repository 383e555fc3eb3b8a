# yaml-language-server: $schema=../../../docs/schemas/node.schema.json
name: gate
labels: {site: plant}
desire:
  apps:
    - {name: camera, version: "1.10"}
  nodeprops: {threshold: 0.5}
