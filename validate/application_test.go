package validate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

func validServiceCase(members string) testCase {
	return appCase(`"services":[{"name":"s","image":"i",` + members + `}]`)
}

// portsCase gives two services the port lists first and second.
func portsCase(members, first, second string, expected ...string) testCase {
	return appCase(members+`"services":[{"name":"a","image":"i","ports":[`+first+`]},{"name":"b","image":"i","ports":[`+second+`]}]`, expected...)
}

func mountsCase(mode, mounts string, expected ...string) testCase {
	return appCase(`"mode":"`+mode+`","volumes":[{"name":"v","emptyDir":{}}],"services":[{"name":"s","image":"i","volumeMounts":[`+mounts+`]}]`, expected...)
}

func metricCase(resource string, expected ...string) testCase {
	return appCase(`"autoScaleCfg":{"maxReplicas":2,"metrics":[{"resource":{"name":"cpu",`+resource+`}}]}`, expected...)
}

func TestEnumerations(t *testing.T) {
	runCases(t, []testCase{
		appCase(`"type":"helm","mode":"native","workload":"job","dnsPolicy":"Default","cronStatus":2,"jobConfig":{"restartPolicy":"OnFailure"}`),
		appCase(`"type":"x","mode":"x","workload":"Job","dnsPolicy":"x","deployType":"x","cronStatus":3,"jobConfig":{"restartPolicy":"Always"}`,
			"cronStatus outOfRange", "deployType invalid", "dnsPolicy invalid", "jobConfig.restartPolicy invalid", "mode invalid", "type invalid", "workload invalid"),
		serviceCase(`"type":"pod"`, "type invalid"),
		serviceCase(`"imagePullPolicy":"always"`, "imagePullPolicy invalid"),
		serviceCase(`"jobConfig":{"restartPolicy":"Always"}`, "jobConfig.restartPolicy invalid"),
		serviceCase(`"ports":[{"containerPort":1,"protocol":"tcp"}]`, "ports[0].protocol invalid"),
		serviceCase(`"ports":[{"containerPort":1,"serviceType":"ExternalName"}]`, "ports[0].serviceType invalid"),
		serviceCase(`"livenessProbe":{"httpGet":{"port":1,"scheme":"https"}}`, "livenessProbe.httpGet.scheme invalid"),
		appCase(`"volumes":[{"name":"v","emptyDir":{"medium":"memory"}}]`, "volumes[0].emptyDir.medium invalid"),
		appCase(`"volumes":[{"name":"v","hostPath":{"path":"/a","type":"Dir"}}]`, "volumes[0].hostPath.type invalid"),
	})
}

func TestImageRules(t *testing.T) {
	runCases(t, []testCase{
		appCase(`"services":[{"name":"s"}],"initServices":[{"name":"i"}]`, "initServices[0].image required", "services[0].image required"),
		appCase(`"services":[{"name":"s","image":"nginx "}]`, "services[0].image invalid"),
		appCase(`"type":"function","services":[{"name":"s"}]`, "services[0].image required"),
		appCase(`"type":"function","services":[{"name":"s","functionConfig":{"name":"f","runtime":"python3"}}]`),
		appCase(`"mode":"native","services":[{"name":"s"}]`),
		appCase(`"mode":"android","services":[{"name":"s"}]`),
		appCase(`"type":"android","services":[{"name":"s"}]`),
		appCase(`"type":"helm","services":[{"name":"s"}]`),
		appCase(`"type":"yaml","services":[{"name":"s"}]`),
	})
}

func TestPortRules(t *testing.T) {
	const web, hostNetwork = `{"containerPort":80,"hostPort":80}`, `"hostNetwork":true,`
	const node = `{"containerPort":80,"serviceType":"NodePort","nodePort":30080}`
	onAddress := func(ip string) string { return `{"containerPort":80,"hostPort":80,"hostIP":"` + ip + `"}` }
	runCases(t, []testCase{
		portsCase("", web, `{"containerPort":81,"hostPort":80,"protocol":"TCP"}`, "services[1].ports[0].hostPort duplicate"),
		portsCase("", web+","+web, "", "services[0].ports[1].hostPort duplicate"),
		portsCase("", web, `{"containerPort":80,"hostPort":80,"protocol":"UDP"},{"containerPort":80},{"containerPort":80,"hostPort":81}`),
		portsCase("", onAddress("10.0.0.1"), onAddress("10.0.0.2")),
		portsCase("", onAddress("fd00::1"), onAddress("fd00:0::1"), "services[1].ports[0].hostPort duplicate"),
		portsCase("", onAddress("10.0.0.1"), onAddress("0.0.0.0"), "services[1].ports[0].hostPort duplicate"),
		portsCase("", web, onAddress("10.0.0.1"), "services[1].ports[0].hostPort duplicate"),
		portsCase("", onAddress("gateway"), "", "services[0].ports[0].hostIP invalid"),
		portsCase("", `{"containerPort":80},{"containerPort":80,"protocol":"TCP"}`, "", "services[0].ports[1].containerPort duplicate"),
		portsCase(`"initServices":[{"name":"i","image":"i","ports":[`+web+`]},{"name":"j","image":"i","ports":[`+web+`]}],`, web, ""),
		portsCase(`"initServices":[{"name":"i","image":"i","ports":[`+web+","+web+`]}],`, "", "", "initServices[0].ports[1].hostPort duplicate"),

		portsCase(hostNetwork, web, `{"containerPort":81}`),
		portsCase(hostNetwork, `{"containerPort":80}`, `{"containerPort":80}`, "services[1].ports[0].containerPort duplicate"),
		portsCase(hostNetwork, `{"containerPort":80},`+web, "", "services[0].ports[1].hostPort duplicate"),
		portsCase(hostNetwork, `{"containerPort":80,"hostPort":81}`, "", "services[0].ports[0].hostPort conflict"),
		serviceCase(`"hostNetwork":true,"ports":[{"containerPort":80,"hostPort":81}]`, "ports[0].hostPort conflict"),

		portsCase("", node+`,{"containerPort":80}`, `{"containerPort":81,"serviceType":"NodePort"}`),
		portsCase("", node, node, "services[1].ports[0].nodePort duplicate"),
		portsCase("", node+","+node, "", "services[0].ports[1].nodePort duplicate"),
		serviceCase(`"ports":[{"containerPort":80,"nodePort":30080}]`, "ports[0].nodePort conflict"),
		newCase[types.Service](`{"name":"s","ports":[`+web+","+web+`]}`, "ports[1].hostPort duplicate"),
	})
}

func TestResourceRules(t *testing.T) {
	resourceCase := func(name, request, limit, expected string) testCase {
		return serviceCase(`"resources":{"requests":{"`+name+`":"`+request+`"},"limits":{"`+name+`":"`+limit+`"}}`, "resources."+expected)
	}
	runCases(t, []testCase{
		resourceCase("memory", "2Gi", "512Mi", "requests.memory outOfRange"),
		resourceCase("memory", "7Ei", "1Mi", "requests.memory outOfRange"),
		resourceCase("cpu", "501m", "0.5", "requests.cpu outOfRange"),
		resourceCase("cpu", "1", "-1", "limits.cpu outOfRange"),
		resourceCase("nvidia.com/gpu", "1", "2", `requests["nvidia.com/gpu"] conflict`),
		resourceCase("nvidia.com/gpu", "2", "1", `requests["nvidia.com/gpu"] outOfRange`),
		validServiceCase(`"resources":{"requests":{"cpu":"500m","memory":"1G","ephemeral-storage":"1Gi","nvidia.com/gpu":"1"},
			"limits":{"cpu":"0.5","memory":"7Ei","nvidia.com/gpu":"1000m","hugepages-2Mi":"4Mi"}}`),
		serviceCase(`"resources":{"requests":{"nvidia.com/gpu":"1"}}`, `resources.requests["nvidia.com/gpu"] conflict`),
		serviceCase(`"resources":{"limits":{"nvidia.com/gpu":"0.5"}}`, `resources.limits["nvidia.com/gpu"] invalid`),
		serviceCase(`"resources":{"limits":{"mem":"1Gi"}}`, "resources.limits.mem invalid"),
		serviceCase(`"resources":{"limits":{"hugepages-2Mi":"2Mi"}}`, `resources.limits.hugepages-2Mi required`),
		serviceCase(`"resources":{"limits":{"cpu":"1","hugepages-2Mi":"3Mi"}}`, `resources.limits.hugepages-2Mi invalid`),
		serviceCase(`"resources":{"limits":{"cpu":"1","hugepages-0":"3Mi"}}`, `resources.limits.hugepages-0 invalid`),
	})
}

func TestProbeRules(t *testing.T) {
	const handler = `"tcpSocket":{"port":80}`
	runCases(t, []testCase{
		validServiceCase(`"readinessProbe":{` + handler + `,"successThreshold":3},"livenessProbe":{` + handler + `,"successThreshold":1,"terminationGracePeriodSeconds":1}`),
		serviceCase(`"livenessProbe":{"httpGet":{"port":"http"}}`, "livenessProbe.httpGet.port notFound"),
		serviceCase(`"startupProbe":{"tcpSocket":{"port":"http"}}`, "startupProbe.tcpSocket.port notFound"),
		serviceCase(`"livenessProbe":{`+handler+`,"successThreshold":2}`, "livenessProbe.successThreshold outOfRange"),
		serviceCase(`"startupProbe":{`+handler+`,"successThreshold":2}`, "startupProbe.successThreshold outOfRange"),
		serviceCase(`"livenessProbe":{`+handler+`,"terminationGracePeriodSeconds":0}`, "livenessProbe.terminationGracePeriodSeconds outOfRange"),
		serviceCase(`"readinessProbe":{`+handler+`,"terminationGracePeriodSeconds":1}`, "readinessProbe.terminationGracePeriodSeconds conflict"),
		serviceCase(`"livenessProbe":{"httpGet":{"port":"8080"}}`, "livenessProbe.httpGet.port invalid"),
		appCase(`"mode":"native","services":[{"name":"s","livenessProbe":{"httpGet":{"port":"8080"}}}]`),
		serviceCase(`"livenessProbe":{"exec":{}}`, "livenessProbe.exec.command required"),
		serviceCase(`"livenessProbe":{"httpGet":{"port":1,"httpHeaders":[{"name":"X Y"}]}}`, "livenessProbe.httpGet.httpHeaders[0].name invalid"),
		appCase(`"initServices":[{"name":"i","image":"i","startupProbe":{`+handler+`}}]`, "initServices[0].startupProbe conflict"),
	})
}

func TestMountAndEnvironmentRules(t *testing.T) {
	const repeated = `{"name":"v","mountPath":"/a"},{"name":"v","mountPath":"a/"}`
	runCases(t, []testCase{
		mountsCase("kube", `{"name":"v","mountPath":"/a"},{"name":"v","mountPath":"/a/b"}`),
		mountsCase("kube", repeated, "services[0].volumeMounts[1].mountPath duplicate"),
		mountsCase("native", repeated),
		mountsCase("", `{"name":"v"}`, "services[0].volumeMounts[0].mountPath required"),
		appCase(`"volumes":[{"name":"a.b","emptyDir":{}}]`, "volumes[0].name invalid"),
		appCase(`"volumes":[{"name":"v","hostPath":{}}]`, "volumes[0].hostPath.path required"),
		appCase(`"volumes":[{"name":"v","hostPath":{"path":"/a/../b"}}]`, "volumes[0].hostPath.path invalid"),
		validServiceCase(`"env":[{"name":"1st.name-x"},{"name":"A"},{"name":"A"}]`),
		serviceCase(`"env":[{"value":"1"}]`, "env[0].name required"),
		serviceCase(`"env":[{"name":"A=1"}]`, "env[0].name invalid"),
		serviceCase(`"devices":[{}]`, "devices[0].devicePath required"),
		serviceCase(`"hostname":"My_Host"`, "hostname invalid"),
	})
}

func TestAutoScaleRules(t *testing.T) {
	const metric = "autoScaleCfg.metrics[0].resource"
	runCases(t, []testCase{
		appCase(`"autoScaleCfg":{}`),
		metricCase(`"targetType":"Utilization","averageUtilization":150`),
		metricCase(`"averageUtilization":50`, metric+".targetType required"),
		metricCase(`"targetType":"Value","value":"1"`, metric+" required"),
		metricCase(`"targetType":"Utilization","averageUtilization":50,"averageValue":"1"`, metric+" conflict"),
		metricCase(`"targetType":"AverageValue","averageValue":"0"`, metric+".averageValue outOfRange"),
		appCase(`"autoScaleCfg":{"metrics":[{"type":"Pods"}]}`, "autoScaleCfg.maxReplicas required", metric+" required", "autoScaleCfg.metrics[0].type invalid"),
	})
}

func TestSelectorErrorHasOffset(t *testing.T) {
	assert.NoError(t, validate.Struct(types.Application{Name: "a", Selector: "zone in (a, b), !old", NodeSelector: "gpu"}))
	assert.EqualError(t, validate.Struct(types.Application{Name: "a", Selector: "zone in a", NodeSelector: "a=b c"}),
		`nodeSelector: must be a label selector: at offset 4, expected "," or the end`+"\n"+
			`selector: must be a label selector: at offset 8, expected "("`)
}
