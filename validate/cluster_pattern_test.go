package validate_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/validate"
)

// inapiPatterns has our pattern for each row of testdata/patterns.tsv.
var inapiPatterns = map[string]validate.Pattern{
	"AppIdRe2":                     validate.AppID,
	"AppSpecIdReg":                 validate.AppSpecID,
	"AppSpecImageNameRE":           validate.AppImage,
	"AppSpecUrlNameRE":             validate.AppLinkName,
	"AppSpecVcsDirReg":             validate.AppRepoDir,
	"VcsCloneDirReg":               validate.CloneDir,
	"AppSpecVcsGitUrlReg":          validate.GitURL,
	"VcsRepoGitUrlReg":             validate.GitURL,
	"VcsGitVerReg":                 validate.GitRevision,
	"(config field name)":          validate.ConfigFieldName,
	"SpecCpuArchRE":                validate.CPUArch,
	"SpecOsDistRE":                 validate.OSDist,
	"PodIdReg":                     validate.PodID,
	"(replica key)":                validate.ReplicaKey,
	"PodSpecPlanIdReg":             validate.PlanID,
	"OCINameRE":                    validate.OCIName,
	"PodSpecImageNameReg":          validate.ImageName,
	"PodSpecImageTagReg":           validate.ImageTag,
	"PodSpecMountPathRE":           validate.MountPath,
	"ResSysHostIdReg":              validate.HostID,
	"ResSysNodeNameReg":            validate.HostName,
	"ResSysHostSecretKeyReg":       validate.HostSecretKey,
	"ResSysZoneIdReg":              validate.ZoneID,
	"ResSysCellIdReg":              validate.CellID,
	"ZoneGroupIdRX":                validate.GroupID,
	"ResNetworkDomainNameRE":       validate.DomainName,
	"(label and zone option name)": validate.OptionName,
	"(NameIdentifier)":             validate.PathName,
	"(StringArray member)":         validate.ListMember,
}

// corrected replaces the expressions that inapi has wrong.
var corrected = map[validate.Pattern]string{
	validate.CPUArch:    `^(x64|src)$`,
	validate.OSDist:     `^(el7|el8|linux|all)$`,
	validate.MountPath:  `^[[:alnum:]._/{}-]{1,100}$`,
	validate.ReplicaKey: `^[[:digit:]a-f]{16,24}[.][[:digit:]a-f]{4}$`,
}

// generateMutations returns s with every ASCII byte at each index, and with each byte repeated to every length that matters.
func generateMutations(s string) (texts []string) {
	for i := range len(s) {
		for c := range rune(128) {
			texts = append(texts, s[:i]+string(c)+s[i+1:])
		}
		for n := range 102 {
			texts = append(texts, s[:i]+strings.Repeat(s[i:i+1], n)+s[i+1:])
		}
		texts = append(texts, s[:i])
	}
	return append(texts, s+"\n", "\n"+s, s+"é")
}

func TestClusterPatternsAgreeWithInapi(t *testing.T) {
	table, err := os.ReadFile("testdata/patterns.tsv")
	require.NoError(t, err)
	var texts []string
	for _, seed := range []string{"ab", "a/b:c", "x64", "src", "el7", "el8", "all", "linux", repeatA(40), repeatA(16) + ".0001", "https://a/b.git"} {
		texts = append(texts, generateMutations(seed)...)
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	require.Len(t, rows, len(inapiPatterns))
	for _, row := range rows {
		name, expr, _ := strings.Cut(strings.TrimSpace(row), "\t")
		p := inapiPatterns[name]
		if correction, ok := corrected[p]; ok {
			expr = correction
		}
		inapi, matches := regexp.MustCompile(expr), 0
		for _, s := range texts {
			expected := inapi.MatchString(s)
			if expected {
				matches++
			}
			if expected != p.Match(s) {
				require.Failf(t, "patterns differ", "%s on %q: expected %t", name, s, expected)
			}
		}
		assert.Positive(t, matches, name)
	}
}

func TestCorrectedClusterPatterns(t *testing.T) {
	assert.True(t, validate.ReplicaKey.Match("5e1f0c9a7b3d2468.000a"))
	assert.True(t, validate.ReplicaKey.Match(repeatA(24)+".0001"))
	assert.False(t, validate.ReplicaKey.Match("5e1f0c9a7b3d2468X0001"))
	assert.False(t, validate.OSDist.Match("install"))
	assert.False(t, validate.CPUArch.Match("rsrc!"))
	assert.False(t, validate.MountPath.Match(`/a\b`))
	assert.True(t, validate.GitURL.Match("https://git.example.test:8443/a/b.git"))
	assert.False(t, validate.GitURL.Match("https://me:pw@git.example.test/b.git"))
}
