// Package apitest runs a real kube-apiserver and etcd on loopback for one test.
package apitest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const loopback = "127.0.0.1"

// Start starts env, stops it when the test ends and returns an administrator's
// configuration. It never uses an existing cluster or a kubeconfig.
//
// The binaries come from KUBEBUILDER_ASSETS, or else from where
// "make envtest-assets" puts them. If the variable is unset and they are not
// there, the test is skipped, or fails when CI is "true".
func Start(t testing.TB, env *envtest.Environment) *rest.Config {
	t.Helper()
	env.BinaryAssetsDirectory = findAssetsDirectory(t)
	env.UseExistingCluster = new(false)
	env.ControlPlaneStartTimeout = 2 * time.Minute
	env.ControlPlaneStopTimeout = time.Minute
	env.WebhookInstallOptions.LocalServingHost = loopback

	server := env.ControlPlane.GetAPIServer()
	server.CertDir = t.TempDir() // so that clients still trust it after a restart
	server.Configure().
		Set("advertise-address", loopback).
		Set("endpoint-reconciler-type", "none").
		// Otherwise an open watch delays the shutdown for a minute.
		Set("shutdown-watch-termination-grace-period", "1s").
		// Streaming lists and watches without a version fail on etcd 3.4.16.
		Append("feature-gates", "WatchList=false")

	t.Cleanup(func() { require.NoError(t, env.Stop()) })
	config, err := env.Start()
	require.NoError(t, err)
	// envtest reserves its ports, etcd's too, on the IPv4 address of localhost.
	require.Equal(t, loopback, server.Address)
	require.Equal(t, loopback, env.ControlPlane.Etcd.URL.Hostname())
	return config
}

func findAssetsDirectory(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		return dir
	}
	_, source, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(source), "../../../../.tools/envtest/bin")
	if _, err := os.Stat(filepath.Join(dir, "kube-apiserver")); err != nil {
		const message = `no kube-apiserver: run "make envtest-assets" or set KUBEBUILDER_ASSETS`
		if os.Getenv("CI") == "true" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	return dir
}
