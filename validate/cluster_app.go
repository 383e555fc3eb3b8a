package validate

import (
	"regexp"
	"slices"

	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/version"
)

// checkAppInstance skips a.Spec, for which go-playground calls checkAppSpec.
func checkAppInstance(a app.Instance) Errors {
	return slices.Concat(
		checkIfSet(a.Meta.ID, AppID.check).withPathPrefix("meta.id"),
		checkIfSet(a.Operate.PodID, PodID.check).withPathPrefix("operate.pod_id"),
		checkIfSet(a.Operate.Zone, ZoneID.check).withPathPrefix("operate.zone"),
		checkEach("operate.options", a.Operate.Options, rejectNull(checkAppOption)),
		checkEach("operate.services", a.Operate.Services, rejectNull(checkAppService)),
		checkEach("operate.bind_services", a.Operate.BindServices, rejectNull(checkAppService)),
	)
}

func checkAppOption(o app.Option) Errors {
	checkItem := func(f app.OptionField) Errors { return ConfigFieldName.check(f.Name).withPathPrefix("name") }
	return slices.Concat(
		checkPathName(o.Name).withPathPrefix("name"),
		checkKeyedList("items", o.Items, checkItem, "name", func(f app.OptionField) string { return f.Name }),
		skipNil(checkOptionRef)(o.Ref).withPathPrefix("ref"),
	)
}

func checkOptionRef(r app.OptionRef) Errors {
	return slices.Concat(
		checkIfSet(r.SpecID, AppSpecID.check).withPathPrefix("spec_id"),
		checkIfSet(r.AppID, AppID.check).withPathPrefix("app_id"),
		checkIfSet(r.PodID, PodID.check).withPathPrefix("pod_id"),
		checkServicePorts("ports", r.Ports),
	)
}

func checkAppService(s app.Service) Errors {
	return append(checkPort(s.Port).withPathPrefix("port"), checkIfSet(s.PodID, PodID.check).withPathPrefix("pod_id")...)
}

func checkAppSpec(s app.Spec) Errors {
	dependencyID := func(d app.Dependency) string { return d.ID }
	return slices.Concat(
		AppSpecID.check(s.Meta.ID).withPathPrefix("meta.id"),
		checkIfSet(string(s.Meta.Version), checkSpecVersion).withPathPrefix("meta.version"),
		checkEach("runtime_images", s.RuntimeImages, checkRuntimeImage),
		checkKeyedList("depends", s.Depends, checkDependency, "id", dependencyID),
		checkKeyedList("dep_remotes", s.DepRemotes, checkDependency, "id", dependencyID),
		checkEach("packages", s.Packages, checkAppPackage),
		checkUnique("packages", s.Packages, "name", func(p app.Package) string { return p.Name }),
		checkKeyedList("vcs_repos", s.VcsRepos, checkRepo, "dir", normalizeRepoDir),
		checkExecutors("executors", s.Executors),
		checkServicePorts("service_ports", s.ServicePorts),
		skipNil(checkConfigurator)(s.Configurator).withPathPrefix("configurator"),
		skipNil(checkResourceRequirements)(s.ExpRes).withPathPrefix("exp_res"),
		skipNil(checkDeployRequirements)(s.ExpDeploy).withPathPrefix("exp_deploy"),
		checkKeyedList("urls", s.URLs, checkLink, "name", func(l app.Link) string { return l.Name }),
	)
}

var (
	checkSpecVersion = patternSpec{
		func(s string) bool { _, err := version.ParseSpec(s); return err == nil },
		"be a version above zero, such as 22, 1.0 or 1.2.3",
	}.check
	checkRuntimeImage = patternSpec{
		func(s string) bool { return AppImage.Match(s) || OCIName.Match(s) },
		"be an image and its tag, such as acme/base:el8",
	}.check
)

func checkDependency(d app.Dependency) Errors {
	return append(AppSpecID.check(d.ID).withPathPrefix("id"), checkIfSet(string(d.Version), checkSpecVersion).withPathPrefix("version")...)
}

func checkAppPackage(p app.Package) Errors {
	return slices.Concat(
		checkRequired(p.Name).withPathPrefix("name"),
		checkIfSet(p.Dist, OSDist.check).withPathPrefix("dist"),
		checkIfSet(p.Arch, CPUArch.check).withPathPrefix("arch"),
	)
}

func checkRepo(r app.Repo) Errors {
	return append(checkCloneDir(r.Dir).withPathPrefix("dir"), GitURL.check(string(r.URL)).withPathPrefix("url")...)
}

var checkCloneDir = patternSpec{
	func(s string) bool { return normalizeRepoDir(app.Repo{Dir: s}) != "" },
	"name a subdirectory, and " + patternSpecs[CloneDir].expected,
}.check

// normalizeRepoDir returns r.Dir after Normalize, or "" if it is invalid. It ignores r.URL.
func normalizeRepoDir(r app.Repo) string {
	r.URL = "https://example.com/a.git"
	if r.Normalize() != nil {
		return ""
	}
	return r.Dir
}

func checkLink(l app.Link) Errors {
	return append(AppLinkName.check(l.Name).withPathPrefix("name"), checkRequired(l.URL).withPathPrefix("url")...)
}

func checkServicePorts(path string, ports app.ServicePorts) Errors {
	check := func(p app.ServicePort) Errors { return checkPort(p.BoxPort).withPathPrefix("box_port") }
	return append(
		checkKeyedList(path, ports, check, "box_port", func(p app.ServicePort) uint16 { return p.BoxPort }),
		checkUnique(path, ports, "host_port", skipNil(func(p app.ServicePort) uint16 { return p.HostPort }))...)
}

func checkExecutor(e app.Executor) Errors {
	return slices.Concat(
		checkRequired(string(e.Name.Clean())).withPathPrefix("name"),
		checkRange(e.Priority, 0, app.MaxPriority).withPathPrefix("priority"),
		skipNil(checkRetryPlan)(e.Plan.OnFailed).withPathPrefix("plan.on_failed"),
	)
}

func checkRetryPlan(p app.RetryPlan) Errors {
	return append(
		checkIfSet(p.RetrySec, checkTimer).withPathPrefix("retry_sec"),
		checkCondition(p.RetryMax >= -1, OutOfRange, "must be at least 0, or -1 for no limit").withPathPrefix("retry_max")...)
}

func checkTimer(t app.Timer) Errors {
	_, err := t.Seconds()
	return checkCondition(err == nil, Invalid, "must be a duration with a unit of at most hours, such as 10s or 1h30m")
}

func checkPathName(n cluster.Name) Errors {
	if n == "" {
		return checkRequired("")
	}
	return checkCondition(n.Valid(), Invalid, `must have a "/", as in cfg/mysql, and `+patternSpecs[PathName].expected)
}

func checkConfigurator(c app.Configurator) Errors {
	if c.Name == "" && len(c.Fields) == 0 {
		return nil
	}
	return append(
		checkPathName(c.Name).withPathPrefix("name"),
		checkKeyedList("fields", c.Fields, checkConfigField, "name", func(f app.ConfigField) string { return f.Name })...)
}

func checkConfigField(f app.ConfigField) Errors {
	return slices.Concat(
		ConfigFieldName.check(f.Name).withPathPrefix("name"),
		checkIfSet(f.AutoFill, checkAutoFill).withPathPrefix("auto_fill"),
		checkCondition(f.AutoFill != cluster.AutoFillDefault || f.Default != "", Required, "is required when auto_fill is defval").withPathPrefix("default"),
		checkEach("validates", f.Validates, rejectNull(checkFieldExpression)),
	)
}

func checkAutoFill(mode string) Errors {
	spec := cluster.FieldSpec{AutoFill: mode, DefaultValue: "a"}
	_, err := spec.Resolve("")
	return checkCondition(err == nil, Invalid, "must be one of: defval, hexstr_32, base64_48")
}

// checkFieldExpression drops regexp's error, which quotes the text.
func checkFieldExpression(v cluster.KeyValue) Errors {
	_, err := regexp.Compile(v.Key)
	return checkCondition(err == nil, Invalid, "must be a regular expression in RE2 syntax").withPathPrefix("key")
}

// checkResourceRequirements has no upper bounds, as old specs count in bytes.
func checkResourceRequirements(r app.ResourceRequirements) Errors {
	return slices.Concat(
		checkNonNegative(r.CPUMin).withPathPrefix("cpu_min"),
		checkNonNegative(r.MemMin).withPathPrefix("mem_min"),
		checkNonNegative(r.VolMin).withPathPrefix("vol_min"),
	)
}

func checkDeployRequirements(d app.DeployRequirements) Errors {
	checkReplicas := func(n int32) Errors { return checkRange(n, app.MinReplicas, app.MaxReplicas) }
	return slices.Concat(
		checkIfSet(d.RepMin, checkReplicas).withPathPrefix("rep_min"),
		checkIfSet(d.RepMax, checkReplicas).withPathPrefix("rep_max"),
		checkCondition(d.RepMax <= 0 || d.RepMax >= d.RepMin, OutOfRange, "must be at least rep_min").withPathPrefix("rep_max"),
		checkRange(d.SysState, 0, app.Stateless).withPathPrefix("sys_state"),
		checkRange(d.NetworkMode, 0, app.NetworkHost).withPathPrefix("network_mode"),
		checkNonNegative(d.FailoverTime).withPathPrefix("failover_time"),
		checkNonNegative(d.FailoverNumMax).withPathPrefix("failover_num_max"),
		checkRange(d.FailoverRateMax, 0, 100).withPathPrefix("failover_rate_max"),
	)
}
