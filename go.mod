module github.com/fleetspec/fleetspec

go 1.26.0

require (
	github.com/evanphx/json-patch/v5 v5.9.11
	github.com/json-iterator/go v1.1.12
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/modern-go/concurrent v0.0.0-20180228061459-e0a39a4cb421 // indirect
	github.com/modern-go/reflect2 v1.0.2 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
)
