package nodereg_test

import (
	"context"
	"log"
	"sync"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fleetspec/fleetspec/adapters/kube/nodereg"
)

func Example() {
	ctx := context.Background()
	config, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	config.QPS, config.Burst = 50, 100 // enough for 250 hosts
	client := kubernetes.NewForConfigOrDie(config)

	listLiveHosts := func(context.Context) ([]string, error) { return []string{"edge-1"}, nil }
	updater := nodereg.NewStatusUpdater(client, 0, listLiveHosts)
	registrator := nodereg.NewRegistrator(client, updater.Lookup)
	if _, err := registrator.Register("edge-1", map[string]string{nodereg.DefaultPrefix + "rack": "r7"}); err != nil {
		log.Fatal(err)
	}

	var loops sync.WaitGroup
	loops.Go(func() { log.Println("updater ended:", updater.Run(ctx)) })
	loops.Go(func() { log.Println("registrator ended:", registrator.Run(ctx)) })
	loops.Wait()
}
