// Package examples holds whole programs, a folder each, and the test of those in the manual.
package examples

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A page of the manual runs in a folder of its own, and its fenced blocks mean this:
//
//   - one with a name after its language is the file of that name;
//   - console: each line after "$ " is a command, and what follows is its output;
//   - go: part of the page's one program, and text: part of what that prints.
//
// In any output, "…" stands for whatever varies or is left out. At the end of a line it may cover further lines.
var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	prompt   = regexp.MustCompile(`(?m)^\$ `)
	topLevel = regexp.MustCompile(`^(package|import|func|type) `)
)

func TestManualPrintsWhatItShows(t *testing.T) {
	if testing.Short() {
		t.Skip("short mode builds no programs")
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need a POSIX shell")
	}
	bin := t.TempDir()
	goBuild(t, bin, "./cmd/numjit")
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	pages, _ := filepath.Glob("../docs/guide/*.md")
	for _, page := range append(pages, "../README.md", "../docs/internals/listing.md") {
		t.Run(filepath.Base(page), func(t *testing.T) { runPage(t, read(t, page)) })
	}
}

func runPage(t *testing.T, page string) {
	folder := t.TempDir()
	if strings.Contains(page, " listings/") {
		if err := os.CopyFS(filepath.Join(folder, "listings"), os.DirFS("../../shared/jitcode/listings")); err != nil {
			t.Skip("the reference listings are not part of the project, and ../shared is absent")
		}
	}
	var declarations, statements, printed string
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		switch language, name, body := block[1], block[2], block[3]; {
		case name != "":
			write(t, filepath.Join(folder, name), body)
		case language == "console":
			for _, exchange := range prompt.Split(body, -1)[1:] {
				command, want, _ := strings.Cut(exchange, "\n")
				expect(t, folder, command, want)
			}
		case language == "go" && topLevel.MatchString(body):
			declarations += body
		case language == "go":
			statements += body
		case language == "text":
			printed += body
		}
	}
	if statements != "" {
		declarations = "package main\n" + declarations + "func main() {\n" + statements + "}\n"
	}
	if declarations != "" {
		write(t, filepath.Join(folder, "page.go"), declarations)
		goBuild(t, folder, filepath.Join(folder, "page.go"))
		expect(t, folder, "./page", printed)
	}
}

// expect checks what a command prints, and that it fails just where the page shows an exception.
func expect(t *testing.T, folder, command, want string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir = folder
	got, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	if (err != nil) != strings.Contains(want, "Error: ") {
		t.Errorf("%s ended with the error %v, and printed\n%s", command, err, got)
	}
	pattern := strings.NewReplacer("…\n", "(?s:.*)", "…", ".*").Replace(regexp.QuoteMeta(want))
	if !regexp.MustCompile("^" + pattern + "$").Match(got) {
		t.Errorf("%s\nprinted\n%sand not\n%s", command, got, want)
	}
}

func TestReadmeFirstCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("short mode builds no programs")
	}
	parts := regexp.MustCompile(`(?s)go (run) (\S+) (eval) '(.*?)' (\S+).*?prints .([\d.]+)`).FindStringSubmatch(read(t, "../README.md"))
	if parts == nil {
		t.Fatal("the README has no such command")
	}
	if got := goTool(t, parts[1:6]...); got != parts[6]+"\n" {
		t.Errorf("printed %s and not %s", got, parts[6])
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*/*.md")
	links, punctuation := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`), regexp.MustCompile(`[^\w \n#-]`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for _, page := range append(pages, "../README.md", "../docs/architecture.md") {
		for _, link := range links.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" {
				slugs := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(read(t, target)), ""), " ", "-")
				if !strings.Contains(slugs, "#-"+link[2][1:]+"\n") {
					t.Errorf("%s: %s has no heading %s", page, target, link[2])
				}
			}
		}
	}
}

// goTool runs the go command from the top of the checkout, and returns what it prints.
func goTool(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stderr = "..", &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(out)
}

func goBuild(t *testing.T, folder, source string) {
	t.Helper()
	goTool(t, "build", "-ldflags=-w", "-o", folder+string(filepath.Separator), source)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
