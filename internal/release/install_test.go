package release

import (
	"bytes"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

func writeFile(t *testing.T, name, content string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
}

func fileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(dir)}).String()
}

// createTaggedRepository commits the working tree to a new repository, tagged as
// docs/releasing.md says.
func createTaggedRepository(t *testing.T) string {
	repo := t.TempDir()
	for _, name := range listFiles(t) {
		if content, err := os.ReadFile(filepath.Join(repositoryRoot, name)); err == nil {
			writeFile(t, filepath.Join(repo, name), string(content))
		}
	}
	git := func(args ...string) {
		runCommand(t, repo, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	git("init", "--quiet")
	git("add", ".")
	git("commit", "--quiet", "--message", "Release")
	for _, dir := range listPublishedModules(t) {
		git("tag", path.Join(dir, version))
	}
	return repo
}

// createFileProxy lays the modules out as a module proxy serves them.
func createFileProxy(t *testing.T, repo string) string {
	proxy, v := t.TempDir(), version
	for _, dir := range listPublishedModules(t) {
		m := module.Version{Path: path.Join(rootModule, dir), Version: v}
		var archive bytes.Buffer
		require.NoError(t, zip.CreateFromDir(&archive, m, filepath.Join(repo, dir)))
		for name, content := range map[string]string{
			"list": v, v + ".info": `{"Version":"` + v + `"}`, v + ".mod": readFile(t, dir+"/go.mod"), v + ".zip": archive.String(),
		} {
			writeFile(t, filepath.Join(proxy, m.Path, "@v", name), content)
		}
	}
	return proxy
}

func TestInstall(t *testing.T) {
	repo := createTaggedRepository(t)
	goEnv := func(name string) string { return strings.TrimSpace(runCommand(t, ".", nil, "go", "env", name)) }
	// Other modules come from what is already downloaded, where they can.
	fallbackProxies := fileURL(filepath.Join(goEnv("GOMODCACHE"), "cache", "download")) + "," + goEnv("GOPROXY")
	for name, source := range map[string][]string{
		"git": {
			"GOPROXY=" + fallbackProxies, "GONOPROXY=" + rootModule, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url." + fileURL(repo) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + rootModule,
		},
		"zip": {"GOPROXY=" + fileURL(createFileProxy(t, repo)) + "," + fallbackProxies, "GONOPROXY=", "GOPRIVATE="},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// A separate module cache keeps these unpublished versions out of the real one.
			env := append(source, "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw", "GOSUMDB=off", "GOWORK=off")
			for _, dir := range listPublishedModules(t) {
				t.Run(path.Base(path.Join(rootModule, dir)), func(t *testing.T) { installModule(t, env, dir) })
			}
		})
	}
}

// installModule builds every package of the module in dir as a dependency of a new program.
func installModule(t *testing.T, env []string, dir string) {
	program, modulePath := t.TempDir(), path.Join(rootModule, dir)
	runGo := func(args ...string) string { return runCommand(t, program, env, "go", args...) }
	runGo("mod", "init", "example.com/program")
	runGo("get", modulePath+"@"+version)
	runGo("get", modulePath+"/...@"+version)
	assert.Equal(t, modulePath+" "+version+"\n", runGo("list", "-m", modulePath))
	if dir == "." {
		code := readPrograms(t, "README.md")[0]
		output, _ := parseExpectedOutput(code)
		writeFile(t, filepath.Join(program, "main.go"), code)
		assert.Equal(t, output+"\n", runGo("run", "."))
	}

	// Build the downloaded copies against the real module cache, whose packages are already compiled.
	for replacement := range strings.Lines(runGo("list", "-m", "-f", "{{.Path}}={{.Dir}}", rootModule+"/...")) {
		runGo("mod", "edit", "-replace", strings.TrimSpace(replacement))
	}
	// -export compiles each package that it lists.
	assert.Contains(t, runCommand(t, program, []string{"GOWORK=off"}, "go", "list", "-export", modulePath+"/..."), modulePath)
}

func TestControlPlaneRunsFromAClone(t *testing.T) {
	output := runCommand(t, createTaggedRepository(t), []string{"GOWORK=off"}, "go", "run", "-C", "examples/controlplane", ".", "demo", "-nodes", "9")
	assert.Regexp(t, `web +v2 +9/9 `, output)
}
