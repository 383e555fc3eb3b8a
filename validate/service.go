package validate

import (
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/types"
)

// checkService checks the rules within one service that hold in every mode.
func checkService(s types.Service) Errors {
	errs := slices.Concat(
		checkEach("env", s.Env, checkEnvironment),
		checkServiceListeners(s.Ports),
	)
	for _, p := range listProbes(&s) {
		if p.probe != nil {
			errs = append(errs, checkProbe(p).withPathPrefix(p.field)...)
		}
	}
	return errs
}

func checkEnvironment(e types.Environment) Errors {
	isForbidden := func(r rune) bool { return r < ' ' || r > '~' || r == '=' }
	return checkCondition(!strings.ContainsFunc(e.Name, isForbidden), Invalid, `must be printable ASCII without "="`).withPathPrefix("name")
}

// A probeField is a probe, which may be nil, with its JSON name in a service.
type probeField struct {
	field string
	probe *types.Probe
}

const readinessField = "readinessProbe"

func listProbes(s *types.Service) [3]probeField {
	return [...]probeField{{"livenessProbe", s.LivenessProbe}, {readinessField, s.ReadinessProbe}, {"startupProbe", s.StartupProbe}}
}

func checkProbe(p probeField) (errs Errors) {
	if p.field == readinessField {
		errs = checkCondition(p.probe.TerminationGracePeriodSeconds == nil, Conflict, "must not be set on a readiness probe").
			withPathPrefix("terminationGracePeriodSeconds")
	} else {
		errs = checkCondition(p.probe.SuccessThreshold <= 1, OutOfRange, "must be 1 on a liveness or startup probe").
			withPathPrefix("successThreshold")
	}
	if action := p.probe.HTTPGet; action != nil {
		errs = append(errs, checkEach("httpGet.httpHeaders", action.HTTPHeaders, checkHTTPHeader)...)
	}
	return append(errs, checkProbePorts(p.probe, checkPortDeclared)...)
}

// checkProbePorts applies check to the ports of p that can hold a string.
func checkProbePorts(p *types.Probe, check func(types.IntOrString) Errors) (errs Errors) {
	if p.HTTPGet != nil {
		errs = check(p.HTTPGet.Port).withPathPrefix("httpGet.port")
	}
	if p.TCPSocket != nil {
		errs = append(errs, check(p.TCPSocket.Port).withPathPrefix("tcpSocket.port")...)
	}
	return errs
}

// checkPortDeclared rejects every well-formed name, as a ContainerPort has no name to resolve it with.
func checkPortDeclared(port types.IntOrString) Errors {
	return checkCondition(port.Type != types.StringType || !isPortName(port.StrVal), NotFound,
		"must be a port number, as a service's ports declare no names")
}

var headerNameChars = newCharset(decimal + lowerCase + upperCase + "-")

func checkHTTPHeader(h types.HTTPHeader) Errors {
	return checkCondition(headerNameChars.containsAll(h.Name), Invalid, `must be letters, digits and "-"`).withPathPrefix("name")
}

func checkProbeHandler(h types.ProbeHandler) Errors {
	return checkExactlyOne("handler (exec, httpGet, tcpSocket or grpc)", h.Exec != nil, h.HTTPGet != nil, h.TCPSocket != nil, h.GRPC != nil)
}
