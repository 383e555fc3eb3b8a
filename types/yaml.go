package types

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/yamlvalue"
)

// The yaml tags hold the keys that Baetyl reads, which are the ones written. The methods
// here also read a field's JSON name and its yamlalias tag.

// ServiceList is a []Service whose YAML may have Kubernetes' keys startupProbe and
// securityContext for Baetyl's StartupProbe and security.
type ServiceList []Service

// serviceFields is a Service without its methods.
type serviceFields Service

type serviceYAML struct {
	Fields          serviceFields    `yaml:",inline"`
	StartupProbe    *Probe           `yaml:"startupProbe"`
	SecurityContext *SecurityContext `yaml:"securityContext"`
}

func (y *serviceYAML) toService() (Service, error) {
	s := Service(y.Fields)
	if s.StartupProbe != nil && y.StartupProbe != nil {
		return s, fmt.Errorf(`service %q: "StartupProbe" and "startupProbe" set the same field`, s.Name)
	}
	if s.SecurityContext != nil && y.SecurityContext != nil {
		return s, fmt.Errorf(`service %q: "security" and "securityContext" set the same field`, s.Name)
	}
	s.StartupProbe = cmp.Or(s.StartupProbe, y.StartupProbe)
	s.SecurityContext = cmp.Or(s.SecurityContext, y.SecurityContext)
	return s, nil
}

// UnmarshalYAML reads either spelling of a key. A service that has both is an error.
// Unknown keys are left to the YAML library.
func (l *ServiceList) UnmarshalYAML(decode func(any) error) (err error) {
	var items []serviceYAML
	if err := decode(&items); err != nil {
		return err
	}
	services := make(ServiceList, len(items))
	for i := range items {
		if services[i], err = items[i].toService(); err != nil {
			return err
		}
	}
	*l = services
	return nil
}

// UnmarshalYAML reads a service outside a [ServiceList], with the same spellings. An
// unknown key is an error, as in [Probe.UnmarshalYAML].
func (s *Service) UnmarshalYAML(decode func(any) error) error {
	if err := yamlvalue.CheckKeys[Service](decode); err != nil {
		return err
	}
	// The probe and the security context of s are not in the document, so they conflict with no key.
	item := serviceYAML{Fields: serviceFields(*s)}
	item.Fields.StartupProbe, item.Fields.SecurityContext = nil, nil
	if err := decode(&item); err != nil {
		return err
	}
	decoded, err := item.toService()
	if err != nil {
		return err
	}
	decoded.StartupProbe = cmp.Or(decoded.StartupProbe, s.StartupProbe)
	decoded.SecurityContext = cmp.Or(decoded.SecurityContext, s.SecurityContext)
	*s = decoded
	return nil
}

// UnmarshalYAML reads Kubernetes' spelling or Baetyl's. An unknown key is an error, so
// put a Probe in a named field: the keys of a struct that embeds it are unknown keys.
func (p *Probe) UnmarshalYAML(decode func(any) error) error { return yamlvalue.DecodeStruct(decode, p) }

// UnmarshalYAML reads the JSON names or Baetyl's lower-case ones, as [Probe.UnmarshalYAML] does.
func (o *OtaInfo) UnmarshalYAML(decode func(any) error) error {
	return yamlvalue.DecodeStruct(decode, o)
}

// UnmarshalYAML reads a bare number or string, or Baetyl's mapping of type, intval and strval.
func (v *IntOrString) UnmarshalYAML(decode func(any) error) error {
	var resolved any
	if err := decode(&resolved); err != nil {
		return err
	}
	switch resolved.(type) {
	case map[string]any, map[any]any:
		type fields IntOrString
		return decode((*fields)(v))
	}
	if codec.Convert(resolved, v) != nil {
		return errors.New("expected a 32-bit integer or a string")
	}
	return nil
}

// UnmarshalYAML keeps the spelling of content such as 1.10.
func (d *ConfigurationData) UnmarshalYAML(decode func(any) error) error {
	return yamlvalue.DecodeMap(decode, (*map[string]string)(d))
}
