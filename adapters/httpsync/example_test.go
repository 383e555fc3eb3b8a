package httpsync_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// A header substitutes for the client certificate here, as it does behind a proxy.
func Example() {
	ctx, store := context.Background(), new(shadow.MemoryStore)
	_, err := store.Update(ctx, "plant.gate", func(s *shadow.Shadow) error {
		_, err := s.Desired.Replace([]byte(`{"apps":[{"name":"camera","version":"2"}]}`))
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(&httpsync.Handler{Store: store, Identify: httpsync.FromHeader("common-name")})
	defer server.Close()

	client, err := httpsync.NewClient(httpsync.ClientConfig{
		Addresses: []string{server.URL},
		AllowHTTP: true,
		Header:    http.Header{"common-name": {"plant.gate"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	reply, err := client.Report(ctx, types.Report{}, httpsync.Ack{})
	fmt.Println(reply.Revision, reply.Desire.AppInfos(false), err)

	reply, err = client.Report(ctx, types.Report{"apps": reply.Desire["apps"]}, reply.Ack(nil))
	fmt.Println(reply.Desire == nil, err)

	s, err := store.Get(ctx, "plant.gate")
	fmt.Println(s.Status(), err)
	// Output:
	// 1 [{camera 2}] <nil>
	// true <nil>
	// applied <nil>
}
