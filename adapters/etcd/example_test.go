package etcd_test

import (
	"context"
	"fmt"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func Example() {
	endpoint, stop := startTemporaryEtcd() // yours has an address such as 127.0.0.1:2379
	defer stop()
	client, err := clientv3.New(clientv3.Config{Endpoints: []string{endpoint}})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = client.Close() }()
	store, err := etcd.New(client, etcd.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	updated, err := store.Update(context.Background(), "default/gateway-1", func(s *shadow.Shadow) error {
		_, err := s.Desired.Merge([]byte(`{"apps":[{"name":"web","version":"2"}]}`))
		return err
	})
	fmt.Println(updated.Desired.Revision(), err)
	// Output: 1 <nil>
}
