package validate

import (
	"maps"

	exprs "github.com/fleetspec/fleetspec/internal/pattern"
)

// The patterns of the cluster API.
const (
	AppID           Pattern = "appID"           // of an app instance
	AppSpecID       Pattern = "appSpecID"       // of an app spec
	AppImage        Pattern = "appImage"        // a runtime image, as repository/name:tag
	AppLinkName     Pattern = "appLinkName"     // of one of an app spec's URLs
	AppRepoDir      Pattern = "appRepoDir"      // a CloneDir of at most 50 characters
	CloneDir        Pattern = "cloneDir"        // where a repository is cloned; may hold ".."
	GitURL          Pattern = "gitURL"          // http or https, with an optional port and no user
	GitRevision     Pattern = "gitRevision"     // a commit hash
	ConfigFieldName Pattern = "configFieldName" // of a configurator's field
	CPUArch         Pattern = "cpuArch"         // of a package or image
	OSDist          Pattern = "osDist"          // of a package or image
	PodID           Pattern = "podID"           // of a pod
	ReplicaKey      Pattern = "replicaKey"      // a PodID and a replica number
	PlanID          Pattern = "planID"          // of a pod plan
	OCIName         Pattern = "ociName"         // an image of any registry, with its tag
	ImageName       Pattern = "imageName"       // of a pod image, without its tag
	ImageTag        Pattern = "imageTag"        // of a pod image
	MountPath       Pattern = "mountPath"       // a mount's source or target; may hold ".."
	HostID          Pattern = "hostID"          // of a host
	HostName        Pattern = "hostName"        // a host's display name
	HostSecretKey   Pattern = "hostSecretKey"   // the key that signs a host's calls
	ZoneID          Pattern = "zoneID"          // of a zone
	CellID          Pattern = "cellID"          // of a cell
	GroupID         Pattern = "groupID"         // of a zone's group of hosts
	DomainName      Pattern = "domainName"      // of a zone's network
	OptionName      Pattern = "optionName"      // of a cluster label or zone option
	PathName        Pattern = "pathName"        // the text of a cluster.Name, with or without a "/"
	ListMember      Pattern = "listMember"      // of a cluster.CommaList
)

// addClusterPatterns adds to table the expressions that the cluster types use in their own checks.
func addClusterPatterns(table map[Pattern]patternSpec) map[Pattern]patternSpec {
	maps.Copy(table, map[Pattern]patternSpec{
		AppID:           {exprs.AppID.Match, "be 16 to 24 lower-case hex digits"},
		AppSpecID:       {exprs.AppSpecID.Match, `be 3 to 40 lower-case letters, digits, "-" and "_", starting with a letter`},
		AppImage:        {exprs.AppImage.Match, `be repository/name:tag, each part 1 to 50 lower-case letters, digits, "-" and "_", with "." also allowed in the tag`},
		AppLinkName:     {exprs.AppLinkName.Match, `be 2 to 31 lower-case letters, digits and "_", starting with a letter`},
		AppRepoDir:      {exprs.AppRepoDir.Match, `be 1 to 50 letters, digits, "-", "_", "." and "/"`},
		CloneDir:        {exprs.CloneDir.Match, `be 1 to 100 letters, digits, "-", "_", "." and "/"`},
		GitURL:          {exprs.GitURL.Match, `be an http or https URL that ends in ".git" and has no user or password`},
		GitRevision:     {exprs.GitRevision.Match, "be 30 to 50 lower-case hex digits"},
		ConfigFieldName: {exprs.ConfigFieldName.Match, `be 2 to 31 lower-case letters, digits and "_", starting with a letter`},
		CPUArch:         {exprs.CPUArch.Match, "be one of: x64, src"},
		OSDist:          {exprs.OSDist.Match, "be one of: el7, el8, linux, all"},
		PodID:           {exprs.PodID.Match, "be 16 to 24 lower-case hex digits"},
		ReplicaKey:      {exprs.ReplicaKey.Match, `be a pod id, "." and 4 lower-case hex digits`},
		PlanID:          {exprs.PlanID.Match, "be 2 to 10 lower-case letters and digits, starting with a letter"},
		OCIName:         {exprs.OCIName.Match, `be name:tag, each part 1 to 50 letters, digits, "-", "_", "." and ":", with "/" also allowed in the name`},
		ImageName:       {exprs.ImageName.Match, `be 2 to 51 lower-case letters, digits, "-", "_" and "/", starting with a letter`},
		ImageTag:        {exprs.ImageTag.Match, `be 1 to 50 lower-case letters, digits, "-", "_" and "."`},
		MountPath:       {exprs.MountPath.Match, `be 1 to 100 letters, digits, "-", "_", ".", "/", "{" and "}"`},
		HostID:          {exprs.HostID.Match, "be 12 to 16 lower-case hex digits"},
		HostName:        {exprs.HostName.Match, `be 1 to 30 letters, digits, "-", "_" and "."`},
		HostSecretKey:   {exprs.HostSecretKey.Match, `be 20 to 40 letters, digits, "+" and "/"`},
		ZoneID:          {exprs.ZoneID.Match, `be 2 to 16 lower-case letters, digits and "-", starting with a letter`},
		CellID:          {exprs.CellID.Match, `be 2 to 16 lower-case letters, digits and "-", starting with a letter`},
		GroupID:         {exprs.GroupID.Match, `be 2 to 8 lower-case letters, digits and "-", starting with a letter`},
		DomainName:      {exprs.DomainName.Match, `be 1 to 100 lower-case letters, digits, "-", "_" and "."`},
		OptionName:      {exprs.OptionName.Match, `be 1 to 100 lower-case letters, digits, "-", "_", "." and "/", starting with a letter`},
		PathName:        {exprs.Name.Match, `be lower-case letters and digits, with single "-", "_", ".", "~" or "/" between them`},
		ListMember:      {exprs.ListMember.Match, `be 2 to 51 lower-case letters, digits, "-", "_" and ".", starting with a letter`},
	})
	return table
}
