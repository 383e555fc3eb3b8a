package release

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

const (
	rootModule     = "github.com/fleetspec/fleetspec"
	repositoryRoot = "../.."
)

// listPublishedModules returns the directories of the modules that users import, the root first:
// all but the examples and those under an internal or testdata directory.
func listPublishedModules(t *testing.T) []string {
	dirs := []string{"."}
	for _, name := range listFiles(t, "*/go.mod", ":!examples", ":!*internal/*", ":!*testdata/*") {
		dirs = append(dirs, path.Dir(name))
	}
	require.Contains(t, dirs, "adapters/etcd")
	return dirs
}

func readFile(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(repositoryRoot, name))
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// version is the version of every module: the next release's while the changelog starts with Unreleased.
const version = "v0.2.0"

func runCommand(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s %v: %s", name, args, &stderr)
	return string(out)
}

// listFiles returns the files that match the git pathspecs and that git does not ignore.
func listFiles(t *testing.T, pathspecs ...string) []string {
	args := append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}, pathspecs...)
	return strings.FieldsFunc(runCommand(t, repositoryRoot, nil, "git", args...), func(r rune) bool { return r == 0 })
}

func TestModulesRequireEachOtherAtOneVersion(t *testing.T) {
	for _, name := range listFiles(t, "*go.mod") {
		file, err := modfile.Parse(name, []byte(readFile(t, name)), nil)
		require.NoError(t, err)
		assert.Equal(t, path.Join(rootModule, path.Dir(name)), file.Module.Mod.Path)
		for _, r := range file.Require {
			if strings.HasPrefix(r.Mod.Path, rootModule) {
				assert.Equal(t, version, r.Mod.Version, "%s requires %s", name, r.Mod.Path)
			}
		}
	}
}

func TestChangelogStartsWithTheVersion(t *testing.T) {
	headings := regexp.MustCompile(`(?m)^## (\S+)`).FindAllStringSubmatch(readFile(t, "CHANGELOG.md"), 2)
	require.Len(t, headings, 2)
	assert.Contains(t, []string{"Unreleased", version}, headings[0][1])
	assert.Positive(t, semver.Compare(version, headings[1][1]), "%s must be later than the previous release", version)
}
