package host_test

import (
	"fmt"

	"github.com/fleetspec/fleetspec/types/cluster/host"
)

func ExampleHost_SyncStatus() {
	stored := &host.Host{Spec: &host.Spec{PeerLANAddr: "10.0.0.5:9529"}}
	report := &host.Host{Status: &host.Status{Uptime: 60}}
	fmt.Println(stored.SyncStatus(report), stored.SyncStatus(report))
	fmt.Println(stored.Spec.PeerLANAddr, stored.Status.Uptime)
	// Output:
	// true false
	// 10.0.0.5:9529 60
}

func ExampleHost_ReservePort() {
	var h host.Host
	fmt.Println(h.ReservePort(8080))
	fmt.Println(h.ReservePort(8080))
	// Output:
	// <nil>
	// port is in use: 8080
}

func ExampleMasters_Sync() {
	var known host.Masters
	known.Sync(&host.Masters{
		Version: 2,
		Leader:  "9f3c2a7b41d0",
		Items:   []*host.Master{{ID: "9f3c2a7b41d0", Addr: "10.0.0.5:9529", Action: 1}},
	})
	fmt.Println(known.Version, known.LeaderAddr())
	// Output: 2 10.0.0.5:9529
}
