package validate

import (
	"cmp"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/quantity"
)

// checkResources checks each request against its limit.
func checkResources(r types.Resources) (errs Errors) {
	for name, request := range r.Requests {
		if order, ok := compareQuantities(request, r.Limits[name]); ok && order > 0 {
			errs = append(errs, prefixWithKey(name, newErrors(OutOfRange, "must be at most the limit of the same resource"))...)
		}
	}
	return errs.withPathPrefix("requests")
}

// compareQuantities compares in thousandths, to which Kubernetes rounds, or in whole
// units if those overflow. ok is false if a or b is malformed or negative.
func compareQuantities(a, b string) (order int, ok bool) {
	for _, parse := range [...]func(string) (int64, error){quantity.Milli, quantity.Value} {
		x, errX := parse(a)
		y, errY := parse(b)
		if errX == nil && errY == nil {
			return cmp.Compare(x, y), x >= 0 && y >= 0
		}
	}
	return 0, false
}

const hugePagesPrefix = "hugepages-"

// checkContainerResources checks Kubernetes' rules for resource names, extended resources and huge pages.
func checkContainerResources(r types.Resources) (errs Errors) {
	for name, limit := range r.Limits {
		errs = append(errs, prefixWithKey(name, checkResourceAmount(&r, name, limit)).withPathPrefix("limits")...)
	}
	for name, request := range r.Requests {
		found := checkResourceAmount(&r, name, request)
		if len(found) == 0 && (isExtendedResource(name) || strings.HasPrefix(name, hugePagesPrefix)) {
			limit, hasLimit := r.Limits[name]
			order, ok := compareQuantities(request, limit)
			found = checkCondition(hasLimit && (!ok || order >= 0), Conflict, "must have an equal limit, as this resource cannot be overcommitted")
		}
		errs = append(errs, prefixWithKey(name, found).withPathPrefix("requests")...)
	}
	return errs
}

// isExtendedResource reports whether name has a domain other than Kubernetes' own, as nvidia.com/gpu has.
func isExtendedResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

// checkResourceAmount ignores a malformed amount, which the field's tag reports.
func checkResourceAmount(r *types.Resources, name, amount string) Errors {
	switch pageSize, isHugePages := strings.CutPrefix(name, hugePagesPrefix); {
	case name == "cpu", name == "memory", name == "ephemeral-storage":
		return nil
	case !pattern.IsLabelKey(name), !isHugePages && !strings.Contains(name, "/"), isExtendedResource(name) && strings.HasPrefix(name, "requests."):
		return newErrors(Invalid, `the key must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain, such as nvidia.com/gpu`)
	case isExtendedResource(name):
		milli, err := quantity.Milli(amount)
		return checkCondition(err != nil || milli%1000 == 0, Invalid, "must be a whole number for an extended resource")
	case isHugePages:
		return checkHugePages(r, pageSize, amount)
	}
	return nil
}

func checkHugePages(r *types.Resources, pageSize, amount string) Errors {
	size, err := quantity.Value(pageSize)
	if err != nil || size <= 0 {
		return newErrors(Invalid, "the key must end in a page size, as in hugepages-2Mi")
	}
	if bytes, err := quantity.Value(amount); err == nil && bytes%size != 0 {
		return newErrors(Invalid, "must be a multiple of the page size")
	}
	hasCompute := cmp.Or(r.Limits["cpu"], r.Limits["memory"], r.Requests["cpu"], r.Requests["memory"]) != ""
	return checkCondition(hasCompute, Required, "must come with a request or limit for cpu or memory")
}
