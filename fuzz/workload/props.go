package workload

import (
	"fmt"
	"math/rand/v2"
	"strconv"
)

var (
	quantities = []string{
		"temperature", "moisture", "voltage", "current", "speed", "pressure",
		"vibration", "flow", "damper", "load", "level", "energy",
	}
	twinSections = []string{"config", "status", "telemetry"}
	deviceStates = []string{"auto", "idle", "manual", "fault"}

	// readings draw the kinds of value that a device reports. Short decimals are the commonest.
	readings = []func(*rand.Rand) any{
		func(r *rand.Rand) any { return r.IntN(2) == 0 },
		func(r *rand.Rand) any { return r.IntN(1 << 16) },
		func(r *rand.Rand) any { return deviceStates[r.IntN(len(deviceStates))] },
		func(r *rand.Rand) any { return r.Float64() * 400 },
		randomShortDecimal,
		randomShortDecimal,
	}
)

func randomShortDecimal(r *rand.Rand) any { return float64(r.IntN(20_000)-5_000) / 100 }

// generateProps returns the node's flat properties, and beside them a twin for each device.
func (g *generator) generateProps(devices []versioned) map[string]any {
	props := map[string]any{}
	for i := range g.shape.Props {
		props[fmt.Sprintf("%s-limit-%d", selectCyclic(quantities, i), i)] = sampleValue(g, g.variant.props, func(r *rand.Rand) string {
			return strconv.Itoa(r.IntN(1000))
		})
	}
	if g.shape.Channels > 0 {
		for _, device := range devices {
			props[device.Name] = g.generateTwin()
		}
	}
	return props
}

func (g *generator) generateTwin() map[string]any {
	twin := map[string]any{"meta": twinMeta{
		Channels: []int{1, 2, 3 + g.base.IntN(12)},
		Location: fmt.Sprintf("hall %d", 1+g.base.IntN(9)),
		Serial:   randomHex(g.base, 12),
	}}
	for s, name := range twinSections {
		section := map[string]any{}
		first, end := g.shape.Channels*s/len(twinSections), g.shape.Channels*(s+1)/len(twinSections)
		for i := first; i < end; i++ {
			section[fmt.Sprintf("%s_ch%02d", selectCyclic(quantities, i), i)] = sampleValue(g, g.variant.props, selectCyclic(readings, i))
		}
		twin[name] = section
	}
	return twin
}
