package prometheus_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/stats/gpu"
)

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestManualOpensWithTheExample(t *testing.T) {
	program := strings.NewReplacer("package prometheus_test", "package main", "func Example()", "func main()").Replace(readFile(t, "example_test.go"))
	assert.Contains(t, readFile(t, "../../docs/prometheus.md"), "```go\n"+program+"```")
}

func TestManualListsEveryMetric(t *testing.T) {
	descs := make(chan *prometheus.Desc, 100)
	options := fleetprom.Options{}
	for _, collector := range []prometheus.Collector{
		fleetprom.NewFleetCollector(nil, 0, options), fleetprom.NewNodeRolloutCollector(nil, options), fleetprom.NewTrafficRolloutCollector(nil, options),
		fleetprom.NewSyncCollector(), fleetprom.NewGPUCollector(gpu.NewFake(), options), fleetprom.NewSamplerCollector(nil, options),
	} {
		collector.Describe(descs)
	}
	close(descs)
	var described, documented []string
	for desc := range descs {
		described = append(described, regexp.MustCompile(`fleetspec_\w+`).FindString(desc.String()))
	}
	for _, match := range regexp.MustCompile("(?m)^\\| `(fleetspec_\\w+)`").FindAllStringSubmatch(readFile(t, "../../docs/prometheus.md"), -1) {
		documented = append(documented, match[1])
	}
	assert.ElementsMatch(t, described, documented)
}
