// Package examples holds whole programs, a folder each, and the test of those in the README.
package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func readme(t *testing.T) string {
	text, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// goRun runs a program from the top of the checkout, and returns what it prints.
func goRun(t *testing.T, args ...string) string {
	if testing.Short() {
		t.Skip("short mode builds no programs")
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"run"}, args...)...)
	cmd.Dir, cmd.Stderr = "..", &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(out)
}

func TestReadmeProgramsPrintWhatItShows(t *testing.T) {
	for language, how := range map[string]struct {
		file    string
		command []string
	}{"go": {"main.go", nil}, "python": {"smooth.py", []string{"./cmd/numjit", "run"}}} {
		t.Run(language, func(t *testing.T) {
			blocks := regexp.MustCompile("(?s)```" + language + "\n(.*?)```\n\n```text\n(.*?)```").FindStringSubmatch(readme(t))
			if blocks == nil {
				t.Fatal("the README has no such program")
			}
			path := filepath.Join(t.TempDir(), how.file)
			if err := os.WriteFile(path, []byte(blocks[1]), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := goRun(t, append(how.command, path)...); got != blocks[2] {
				t.Errorf("printed\n%sand not\n%s", got, blocks[2])
			}
		})
	}
}

func TestReadmeFirstCommand(t *testing.T) {
	parts := regexp.MustCompile(`(?s)go run (\S+) (eval) '(.*?)' (\S+).*?prints .([\d.]+)`).FindStringSubmatch(readme(t))
	if parts == nil {
		t.Fatal("the README has no such command")
	}
	if got := goRun(t, parts[1:5]...); got != parts[5]+"\n" {
		t.Errorf("printed %s and not %s", got, parts[5])
	}
}
