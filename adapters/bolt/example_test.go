package bolt_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fleetspec/fleetspec/adapters/bolt"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func Example() {
	ctx := context.Background()
	directory, err := os.MkdirTemp("", "shadows")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(directory)

	store, err := bolt.Open(filepath.Join(directory, "shadows.db"))
	if err != nil {
		panic(err)
	}
	defer store.Close()

	updated, err := store.Update(ctx, "default.node1", func(s *shadow.Shadow) error {
		_, err := s.Desired.Merge([]byte(`{"apps":[{"name":"web","version":"1"}]}`))
		return err
	})
	fmt.Println(updated.Desired.Revision(), err)
	fmt.Println(store.Backup(ctx, filepath.Join(directory, "backup.db")))
	// Output:
	// 1 <nil>
	// <nil>
}
