# yaml-language-server: $schema=../../../docs/schemas/application.schema.json
name: camera
version: "1.10"
selector: site=plant
description:
labels:
  tier: edge
replica: 1
services:
  - name: capture
    image: capture:2
    imagePullPolicy: IfNotPresent
    args: ["--rate", "30"]
    env:
      - {name: MODE, value: fast}
    ports:
      - containerPort: 8080
        protocol: TCP
        hostIP: 127.0.0.1
    resources:
      requests: {cpu: 0.5, memory: 64Mi}
      limits: {cpu: 2, memory: 1Gi}
    securityContext: {privileged: true}
    volumeMounts:
      - {name: settings, mountPath: /etc/capture}
    startupProbe:
      httpGet: {path: /ready, port: 8080}
      periodSeconds: 5
    livenessProbe:
      exec: {command: [check]}
volumes:
  - name: settings
    config: {name: capture}
  - name: scratch
    emptyDir: {}
