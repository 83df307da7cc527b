package main

import (
	"os"
	"strings"
	"testing"
)

func TestScriptArguments(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = "#!/usr/bin/env numjit\nimport sys\nprint(*sys.argv, globals().get('x', '-'), input())"
	for name, content := range map[string]string{"m.py": source, "tool": source, "d.csv": "7\n"} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"run m.py --steps 10": "m.py --steps 10 -",
		"m.py 10 -5":          "m.py 10 -5 -",
		"tool --help":         "tool --help -",
		"--jit off m.py x=d.csv a --promotion=weak": "m.py a [[7]]",
		"run m.py --set rate=0.1 -v x=d.csv":        "m.py --set rate=0.1 -v [[7]]",
		"run --jit off m.py -- --jit x=d.csv --":    "m.py --jit x=d.csv -- -",
		"run -- m.py a":                             "m.py a -",
	} {
		if stdout, stderr, _ := numjit(t.Context(), "in\n", strings.Fields(line)...); stdout != want+" in\n" {
			t.Errorf("%s: printed %q, %q", line, stdout, stderr)
		}
	}
	if stdout, _, _ := numjit(t.Context(), "", "run", "m.py", "--help"); !strings.Contains(stdout, "Run a NumPy script") {
		t.Errorf("run's own help: %q", stdout)
	}
}
