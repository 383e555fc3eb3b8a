package cluster_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func TestSecretsAreMaskedButEncoded(t *testing.T) {
	const secret = "hunter2"
	labels := cluster.SecretLabels{{Name: "password", Value: secret}}
	for _, v := range []any{
		cluster.FieldValue{Value: secret}, app.OptionField{Value: secret}, app.SystemConfig{Items: labels}, labels,
		app.Repo{AuthPass: secret}, app.Repo{URL: "https://a:" + secret + "@b"}, app.Script(secret),
		app.Executor{ExecStart: secret}, app.Executor{ExecStop: secret}, pod.Access{SSHPwd: secret},
		host.Operate{SecretKey: secret}, host.JoinRequest{SecretKey: secret}, host.ConfigRequest{SecretKey: secret},
		host.Assignment{ExpPods: []string{secret}},
	} {
		var output strings.Builder
		for _, container := range []any{v, []any{v}, struct{ V any }{v}} {
			for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
				fmt.Fprintf(&output, verb, container)
			}
			slog.New(slog.NewJSONHandler(&output, nil)).Info("", "v", container)
			slog.New(slog.NewTextHandler(&output, nil)).Info("", "v", container)
		}
		assert.NotContains(t, output.String(), secret)
		assert.Contains(t, output.String(), "[REDACTED]")
		assert.Contains(t, vectors.Encode(t, v), secret)
	}
}
