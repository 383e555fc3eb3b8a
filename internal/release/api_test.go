package release

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite api.txt")

func TestAPIIsAsListed(t *testing.T) {
	var lines []string
	for _, dir := range listPublishedModules(t) {
		for _, pkg := range loadPublicPackages(t, dir) {
			lines = append(lines, listAPI(pkg)...)
		}
	}
	slices.Sort(lines)
	listing := strings.Join(lines, "\n") + "\n"
	if *update {
		writeFile(t, filepath.Join(repositoryRoot, "api.txt"), listing)
	}
	listed := strings.Split(strings.TrimSpace(readFile(t, "api.txt")), "\n")
	assert.Empty(t, subtractLines(listed, lines), "removed or changed, which breaks programs: give the upgrade step in CHANGELOG.md and run make api")
	assert.Empty(t, subtractLines(lines, listed), "new: run make api")
}

func subtractLines(lines, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(sorted, line)
		return found
	})
}

// loadPublicPackages loads the packages that users can import from a module.
func loadPublicPackages(t *testing.T, dir string) (packages []*types.Package) {
	var paths []string
	exports := map[string]string{}
	const format = "{{.ImportPath}}\t{{.Export}}\t{{and (not .DepOnly) (ne .Name `main`)}}"
	for line := range strings.Lines(runCommand(t, filepath.Join(repositoryRoot, dir), nil, "go", "list", "-export", "-deps", "-f", format, "./...")) {
		parts := strings.Split(strings.TrimSpace(line), "\t")
		if exports[parts[0]] = parts[1]; parts[2] == "true" && !strings.Contains(parts[0], "/internal") {
			paths = append(paths, parts[0])
		}
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range paths {
		pkg, err := loader.Import(path)
		require.NoError(t, err)
		packages = append(packages, pkg)
	}
	return packages
}

// listAPI returns a line for each exported name, field and method.
func listAPI(pkg *types.Package) (lines []string) {
	qualifier := func(p *types.Package) string {
		if p == pkg {
			return ""
		}
		return p.Name()
	}
	add := func(format string, args ...any) {
		lines = append(lines, strings.TrimPrefix(pkg.Path(), rootModule+"/")+": "+strings.TrimSpace(fmt.Sprintf(format, args...)))
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		text := types.ObjectString(object, qualifier)
		if constant, ok := object.(*types.Const); ok {
			text += " = " + constant.Val().ExactString()
		}
		if _, ok := object.(*types.TypeName); !ok {
			add("%s", text)
			continue
		}
		if s, ok := object.Type().Underlying().(*types.Struct); ok {
			text, _, _ = strings.Cut(text, "{")
			for i := range s.NumFields() {
				if field := s.Field(i); field.Exported() {
					add("field %s.%s %s %s", name, field.Name(), types.TypeString(field.Type(), qualifier), s.Tag(i))
				}
			}
		}
		add("%s", text)
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok {
			for method := range named.Methods() {
				if method.Exported() {
					add("%s", types.ObjectString(method, qualifier))
				}
			}
		}
	}
	return lines
}
