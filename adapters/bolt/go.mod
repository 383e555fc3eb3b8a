module github.com/fleetspec/fleetspec/adapters/bolt

go 1.27.0

require (
	github.com/fleetspec/fleetspec v0.2.0
	github.com/stretchr/testify v1.12.1
	go.etcd.io/bbolt v1.5.1
)

require (
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/fleetspec/fleetspec => ../..
