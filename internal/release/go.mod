module github.com/fleetspec/fleetspec/internal/release

go 1.27.0

require (
	github.com/stretchr/testify v1.12.1
	golang.org/x/mod v0.44.0
)

require go.yaml.in/yaml/v3 v3.0.6 // indirect
