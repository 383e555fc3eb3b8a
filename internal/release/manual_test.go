package release

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pagesWithoutProgram are for contributors, except schemas.md, whose YAML example internal/schemas validates.
var pagesWithoutProgram = []string{"docs/design.md", "docs/performance.md", "docs/releasing.md", "docs/schemas.md"}

var (
	codeBlockPattern = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	packagePattern   = regexp.MustCompile(`(?m)^package main$`)
	outputPattern    = regexp.MustCompile(`(?m)^\t// Output:.*\n(?:\t//.*\n)*`)
	commentPattern   = regexp.MustCompile(`(?m)^\t//(?: Output:)? ?`)
	linkPattern      = regexp.MustCompile(`\B\[[^]]*\]\(([^):#]*)(?:#([^)]+))?\)`) // relative links; \B excludes calls such as Load[T](path)
	headingPattern   = regexp.MustCompile(`(?m)^#+ (.*)`)
	nonAnchorPattern = regexp.MustCompile(`[^\w -]`)
)

func listPages(t *testing.T) []string {
	pages, err := fs.Glob(os.DirFS(repositoryRoot), "docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	return append(pages, "README.md")
}

// readPrograms returns the Go code blocks of page that declare package main.
func readPrograms(t *testing.T, page string) (programs []string) {
	for _, block := range codeBlockPattern.FindAllStringSubmatch(readFile(t, page), -1) {
		if block[1] == "go" && packagePattern.MatchString(block[2]) {
			programs = append(programs, block[2])
		}
	}
	return programs
}

// parseExpectedOutput returns the text of program's "Output:" comment, which has the form that go test uses.
func parseExpectedOutput(program string) (output string, found bool) {
	comment := outputPattern.FindString(program)
	return strings.TrimSpace(commentPattern.ReplaceAllString(comment, "")), comment != ""
}

// findModule returns the directory of the nested module that program imports, or "." for none.
func findModule(t *testing.T, program string) string {
	for _, dir := range listPublishedModules(t)[1:] {
		if strings.Contains(program, `"`+path.Join(rootModule, dir)) {
			return dir
		}
	}
	return "."
}

// A program without an "Output:" comment needs an external service, and is only compiled.
func TestManualPrograms(t *testing.T) {
	for _, page := range listPages(t) {
		t.Run(path.Base(page), func(t *testing.T) {
			t.Parallel()
			programs := readPrograms(t, page)
			if !slices.Contains(pagesWithoutProgram, page) {
				require.NotEmpty(t, programs, "%s has no Go code block with package main", page)
			}
			for index, program := range programs {
				directory := t.TempDir()
				source, binary := filepath.Join(directory, "main.go"), filepath.Join(directory, "main.exe")
				writeFile(t, source, program)
				runCommand(t, filepath.Join(repositoryRoot, findModule(t, program)), nil, "go", "build", "-ldflags=-s -w", "-o", binary, source)
				if expected, found := parseExpectedOutput(program); found {
					assert.Equal(t, expected, strings.TrimSpace(runCommand(t, directory, nil, binary)), "program %d of %s", index+1, page)
				}
			}
		})
	}
}

func readProse(t *testing.T, page string) string {
	return codeBlockPattern.ReplaceAllString(readFile(t, page), "")
}

// listAnchors returns the fragment identifiers that GitHub derives from the headings of page.
func listAnchors(t *testing.T, page string) (anchors []string) {
	for _, heading := range headingPattern.FindAllStringSubmatch(readProse(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(nonAnchorPattern.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestManualLinks(t *testing.T) {
	for _, page := range append(listPages(t), "CHANGELOG.md") {
		for _, link := range linkPattern.FindAllStringSubmatch(readProse(t, page), -1) {
			target, location := page, fmt.Sprintf("link %s in %s", link[0], page)
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			_, err := os.Stat(filepath.Join(repositoryRoot, target))
			if assert.NoError(t, err, location) && link[2] != "" {
				assert.Contains(t, listAnchors(t, target), link[2], location)
			}
		}
	}
}

func TestReadmeLinksToEveryPage(t *testing.T) {
	readme := readFile(t, "README.md")
	for _, page := range listPages(t) {
		assert.True(t, page == "README.md" || strings.Contains(readme, "("+page+")"), "README.md has no link to %s", page)
	}
}
