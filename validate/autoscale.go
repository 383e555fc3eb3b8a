package validate

import (
	"slices"

	"github.com/fleetspec/fleetspec/types"
)

// checkAutoScale requires nothing without metrics, as an agent then creates no autoscaler.
func checkAutoScale(c types.AutoScaleCfg) Errors {
	return checkCondition(len(c.Metrics) == 0 || c.MaxReplicas != 0, Required, "is required when metrics are set").withPathPrefix("maxReplicas")
}

func checkResourceMetric(m types.ResourceMetric) Errors {
	return slices.Concat(
		checkExactlyOne("target (averageUtilization or averageValue)", m.AverageUtilization != 0, m.AverageValue != ""),
		checkTargetQuantity(m.Value).withPathPrefix("value"),
		checkTargetQuantity(m.AverageValue).withPathPrefix("averageValue"),
	)
}

func checkTargetQuantity(s string) Errors {
	order, ok := compareQuantities(s, "0")
	return checkCondition(!ok || order > 0, OutOfRange, "must be more than 0")
}
