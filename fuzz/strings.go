package fuzz

import (
	"fmt"
	"strconv"
)

// generateName returns a short name that this generator has not returned before.
func (g *Generator) generateName() string {
	g.nameCounter++
	return chooseOne(g, "cam", "log", "hub", "web", "plc", "gpu") + strconv.FormatInt(int64(g.nameCounter), 36)
}

func (g *Generator) generateVersion() string {
	return fmt.Sprintf("%d.%d.%d", 1+g.rand.Intn(9), g.rand.Intn(20), g.rand.Intn(20))
}

type stringGenerator = func(*Generator) string

func newHexGenerator(n int) stringGenerator {
	return func(g *Generator) string {
		digits := make([]byte, n)
		for i := range digits {
			digits[i] = "0123456789abcdef"[g.rand.Intn(16)]
		}
		return string(digits)
	}
}

func newChoiceGenerator(choices ...string) stringGenerator {
	return func(g *Generator) string { return chooseOne(g, choices...) }
}

func newFormatGenerator(format string) stringGenerator {
	return func(g *Generator) string { return fmt.Sprintf(format, g.generateName()) }
}

func generateAddress(g *Generator) string {
	return fmt.Sprintf(chooseOne(g, "10.0.0.%d:9529", "[fd00::%d]:9529"), 1+g.rand.Intn(250))
}

var (
	quantity = newChoiceGenerator("250m", "2", "64Mi", "1.5Gi")
	httpURL  = newFormatGenerator("https://%s.example.com/")
	subnet   = newChoiceGenerator("10.1.0.0/16", "192.168.0.0/24")
)

// stringGenerators is keyed by field name, or by package.Type.Field where that differs. Any other
// string comes from generateName.
var stringGenerators = map[string]stringGenerator{
	"Version": (*Generator).generateVersion, "LastVersion": (*Generator).generateVersion,
	"MD5": newHexGenerator(32), "Md5": newHexGenerator(32), "Sha1": newHexGenerator(40), "Sha256": newHexGenerator(64),
	"Limits": quantity, "Requests": quantity, "Usage": quantity, "Capacity": quantity,
	"SizeLimit": quantity, "AverageValue": quantity, "types.ResourceMetric.Value": quantity,
	"NodeMode": newChoiceGenerator("kube", "native"), "types.ResourceInfo.Kind": newChoiceGenerator("application", "configuration", "secret"),
	"types.ContainerPort.HostIP": newChoiceGenerator("", "10.0.0.1", "fd00::1"), "types.ResourceMetric.Name": newChoiceGenerator("cpu", "memory"),

	"pod.Placement.Node": newHexGenerator(16), "pod.Transfer.ID": newHexGenerator(16), "pod.Port.Protocol": newChoiceGenerator("TCP", "UDP"),
	"pod.Request.Pod": newHexGenerator(16), "PodID": newHexGenerator(16), "AppID": newHexGenerator(16), "SecretKey": newHexGenerator(32), "host.ConfigRequest.ID": newHexGenerator(16),
	"RuntimeImages": newFormatGenerator("acme/%s:el8"), "pod.RequestBox.Image": newFormatGenerator("acme/%s:el8"),
	"Dist": newChoiceGenerator("el8", "linux"), "Arch": newChoiceGenerator("x64", "src"),
	"AutoFill": newChoiceGenerator("", "hexstr_32", "base64_48"), "RetrySec": newChoiceGenerator("10s", "1h30m"),
	"app.Repo.URL": newFormatGenerator("https://example.com/%s.git"), "app.Option.Name": newFormatGenerator("cfg/%s"),
	"app.Configurator.Name": newFormatGenerator("cfg/%s"), "pod.Mount.Source": newFormatGenerator("/data/%s"), "pod.Mount.Target": newFormatGenerator("/mnt/%s"),
	"LANAddr": generateAddress, "LANAddrs": generateAddress, "WANAddrs": generateAddress, "PeerLANAddr": generateAddress, "PeerWANAddr": generateAddress, "ZoneMasters": generateAddress,
	"WANAPI": httpURL, "ZoneIamServiceURL": httpURL, "ZoneInpackServiceURL": httpURL,
	"NetworkVPCBridge": subnet, "NetworkVPCInstance": subnet,
}
