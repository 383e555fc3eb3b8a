package validate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/labels"
)

// checkApplication checks the rules that span services, or that depend on the type and mode.
func checkApplication(a types.Application) Errors {
	errs := slices.Concat(
		checkSelector(a.Selector).withPathPrefix("selector"),
		checkSelector(a.NodeSelector).withPathPrefix("nodeSelector"),
		checkSharedPorts(&a),
	)
	volumes := make(map[string]listElement, len(a.Volumes))
	for i := range a.Volumes {
		errs = append(errs, recordUniqueKey(volumes, "name", a.Volumes[i].Name, listElement{"volumes", i})...)
	}
	isPod := runsAsPod(&a)
	if isPod {
		errs = append(errs, checkEach("volumes", a.Volumes, checkPodVolume)...)
	}
	// Init services and services are containers of one pod, so they share names.
	services := make(map[string]listElement, len(a.InitServices)+len(a.Services))
	check := func(list string, elements []types.Service) {
		for i := range elements {
			s, element := &elements[i], listElement{list, i}
			errs = append(errs, recordUniqueKey(services, "name", s.Name, element)...)
			found := checkEach("volumeMounts", s.VolumeMounts, func(m types.VolumeMount) Errors {
				_, declared := volumes[m.Name]
				return checkCondition(declared, NotFound, "must be the name of one of the application's volumes").withPathPrefix("name")
			})
			if isPod {
				found = append(found, checkContainer(s, a.Type)...)
			}
			if len(found) > 0 {
				errs = append(errs, found.withPathPrefix(element.String())...)
			}
		}
	}
	check("initServices", a.InitServices)
	check("services", a.Services)
	return append(errs, checkEach("initServices", a.InitServices, checkInitService)...)
}

// runsAsPod reports whether an agent makes a Kubernetes pod of a's services and volumes.
func runsAsPod(a *types.Application) bool {
	return cmp.Or(a.Mode, types.NodeModeKube) == types.NodeModeKube &&
		(a.Type == "" || a.Type == types.AppTypeContainer || a.Type == types.AppTypeFunction)
}

func checkSelector(s string) Errors {
	_, err := labels.ParseSelector(s)
	if syntax, ok := errors.AsType[*labels.SyntaxError](err); ok {
		return newErrors(Invalid, fmt.Sprintf("must be a label selector: at offset %d, expected %s", syntax.Offset, syntax.Expected))
	}
	return nil
}

func checkInitService(s types.Service) (errs Errors) {
	for _, p := range listProbes(&s) {
		errs = append(errs, checkCondition(p.probe == nil, Conflict, "must not be set on an init service").withPathPrefix(p.field)...)
	}
	return errs
}

// checkContainer checks the rules that apply to s only in a pod. A native service
// has no image, and may mount several configurations in one directory.
func checkContainer(s *types.Service, applicationType string) Errors {
	return slices.Concat(
		checkImage(s, applicationType).withPathPrefix("image"),
		checkEach("volumeMounts", s.VolumeMounts, func(m types.VolumeMount) Errors {
			return checkRequired(m.MountPath).withPathPrefix("mountPath")
		}),
		checkUnique("volumeMounts", s.VolumeMounts, "mountPath", normalizeMountPath),
		skipNil(checkContainerResources)(s.Resources).withPathPrefix("resources"),
		checkQuotedProbePorts(s),
	)
}

// checkQuotedProbePorts rejects a number in a string, which Kubernetes reads as a malformed port name.
func checkQuotedProbePorts(s *types.Service) (errs Errors) {
	check := func(port types.IntOrString) Errors {
		isQuoted := port.Type == types.StringType && digits.containsAll(port.StrVal) && checkPortOrName(port) == nil
		return checkCondition(!isQuoted, Invalid, "must be a number without quotes in kube mode")
	}
	for _, p := range listProbes(s) {
		if p.probe != nil {
			errs = append(errs, checkProbePorts(p.probe, check).withPathPrefix(p.field)...)
		}
	}
	return errs
}

// normalizeMountPath returns the clean, absolute form of m.MountPath, or "" if it is empty.
func normalizeMountPath(m types.VolumeMount) string {
	switch {
	case m.MountPath == "":
		return ""
	case path.IsAbs(m.MountPath):
		return path.Clean(m.MountPath)
	}
	return path.Join("/", m.MountPath)
}

func checkImage(s *types.Service, applicationType string) Errors {
	switch {
	case s.Image != "":
		return checkCondition(!strings.ContainsAny(s.Image, " \t\r\n"), Invalid, "must not contain whitespace")
	case applicationType == types.AppTypeFunction:
		// The server derives the image from the runtime.
		return checkCondition(s.FunctionConfig != nil && s.FunctionConfig.Runtime != "", Required, "is required, unless functionConfig.runtime is set")
	}
	return checkRequired(s.Image)
}

func checkPodVolume(v types.Volume) (errs Errors) {
	if strings.Contains(v.Name, ".") && isResourceName(v.Name) {
		errs = Errors{{Invalid, "name", `must not contain "." in kube mode`}}
	}
	if v.HostPath != nil && hasParentSegment(v.HostPath.Path) {
		errs = append(errs, Error{Invalid, "hostPath.path", `must have no ".." part`})
	}
	return errs
}
