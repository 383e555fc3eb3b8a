// Package validate checks names, labels and objects before they are deployed to a node.
//
// [Struct] checks a value by its `validate:` tags and returns all errors at
// once, each with a kind, a JSON path and a message that contains no value.
// [Label] and [Pattern] check single strings. [Register] adds the same rules
// to a go-playground validator of your own. All are safe for concurrent use,
// except that Register must finish before its validator is used.
//
// # Tags
//
// Your own structs may use go-playground's tags, the name of any [Pattern], and:
//
//	validLabels  a map[string]string of Kubernetes labels
//	quantity     a Kubernetes quantity, not negative, that fits an int64
//	quantities   a map[string]string of those
//	readings     a map[string]string whose "cpu" and "memory" are written as quantities
//	portNumber   an integer from 1 to 65535
//	portOrName   a types.IntOrString with such a number or a PortName
//	configFiles  a Configuration's data: each key a FileName, each object well formed
//	secretFiles  a Secret's data: each key a FileName
//
// Baetyl's tags work too. Its res_name, svc_name and label mean resourceName,
// serviceName and validLabels; fingerprint, memory, duration, dev_model,
// namespace, config_key, data_type, enum_type, data_plus_type, nonzero, nonnil
// and nonbaetyl accept what they accept in Baetyl.
//
// # Rules across fields
//
// An application's services and init services have distinct names, as have its
// volumes, and each mount names a volume. A volume has exactly one source and a
// probe exactly one handler. Kubernetes' rules for a pod's ports, resources, probes,
// mounts and images apply, and selectors must parse; docs/validation.md lists the rules.
// A ResourceValue's content is checked as the type that its kind names.
//
// The cluster API's app.Spec, app.Instance, pod.Pod, pod.Replica, pod.Spec,
// pod.Request, host.Host, host.Zone, host.Cell, host.JoinRequest and
// host.ConfigRequest, and the lists of them, have rules in place of tags.
//
// [Struct] requires every string and map key to be valid UTF-8, as JSON does. Free-form
// documents (Desire, Report) and the undecoded JSON of any other LazyValue are not
// validated further: decode them and check the result.
package validate
