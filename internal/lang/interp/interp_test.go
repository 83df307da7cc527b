package interp

import (
	"errors"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/testing/testkit"
)

// output runs a script, and returns what it printed followed by any traceback.
func output(t *testing.T, source string, config Config) string {
	var out strings.Builder
	config.Stdout = &out
	program, err := Compile("t.py", source)
	if err == nil {
		s := NewSession(config)
		defer s.Close()
		_, err = s.Run(t.Context(), program)
	}
	if e, ok := errors.AsType[*Error](err); ok {
		out.WriteString(e.Traceback())
	}
	return out.String()
}

func TestScripts(t *testing.T) {
	for _, s := range testkit.Scripts(t) {
		for _, mode := range []JITMode{JITOff, JITForce} {
			if got := output(t, s.Source, Config{JIT: mode, DropVariables: mode == JITForce}); got != s.Output {
				t.Errorf("%s with --jit %s:\n%s\nwant:\n%s", s.Path, mode, got, s.Output)
			}
		}
	}
}

func TestTracebacks(t *testing.T) {
	for source, want := range map[string]string{
		"def f(x):\n\ttry:\n\t\treturn 1 / x\n\tfinally: pass\r\nf(0)": `Traceback (most recent call last):
  File "t.py", line 5, in <module>
    f(0)
     ^
  File "t.py", line 3, in f
    return 1 / x
             ^
ZeroDivisionError: division by zero
`,
		"x = 1\nif x: break": `  File "t.py", line 2
    if x: break
          ^
SyntaxError: 'break' outside loop
`,
	} {
		if got := output(t, source, Config{}); got != want {
			t.Errorf("%q:\n%s\nwant:\n%s", source, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"total = 1\ntotl":              "NameError: name 'totl' is not defined. Did you mean: 'total'?",
		"def f(): f()\nf()":            "more times]\nRecursionError",
		"return":                       "'return' outside function",
		"x = *a":                       "can't use starred expression",
		"def f():\n nonlocal x":        "no binding for nonlocal 'x'",
		strings.Repeat("9", 4301):      "SyntaxError",
		"raise":                        "No active exception",
		"with 1: pass":                 "context manager protocol",
		"import pandas":                "No module named 'pandas'",
		"from time import perf_countr": "Did you mean: 'perf_counter'?",
	} {
		if got := output(t, source, Config{}); !strings.Contains(got, want) {
			t.Errorf("%q:\n%s\nwant: %s", source, got, want)
		}
	}
}

// Go's own math.Erf changes its bits with the processor. The ufunc does not.
func TestErfHasTheBitsOfTheUfunc(t *testing.T) {
	const source = `
import math
from scipy import special
x = np.linspace(-6, 6, 2001)
print([math.erf(v) for v in x] == special.erf(x).tolist(), [math.erfc(v) for v in x] == special.erfc(x).tolist())`
	if out := output(t, source, Config{}); out != "True True\n" {
		t.Error(out)
	}
}
