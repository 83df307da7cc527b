package numpy_test

import (
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/testing/testkit"
)

func run(t *testing.T, source string, config interp.Config) (string, error) {
	program, err := interp.Compile("test", source)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	config.Stdout = &out
	s := interp.NewSession(config)
	defer s.Close()
	_, err = s.Run(t.Context(), program)
	return out.String(), err
}

func TestScriptsPrintWhatNumPyDoes(t *testing.T) {
	for _, s := range testkit.Scripts(t) {
		if got, err := run(t, s.Source, interp.Config{}); err != nil || got != s.Output {
			t.Errorf("%s: %v\n%s\nwant:\n%s", s.Path, err, got, s.Output)
		}
	}
}

// The memory limit holds the three inputs and nothing more, so any temporary fails.
func TestStatementsMakeNoTemporaries(t *testing.T) {
	const setup = "a = np.ones(100000); b = np.ones(100000); c = np.zeros(100000)\n"
	for _, statement := range []string{
		"c[:] = 2 * a + 3 * b",
		"c[1:-1] = a[2:] - a[:-2] + abs(b[1:-1])",
		"c += np.where(a > 0, np.exp(a) ** 2, -b)",
		"c[1:] *= (a[1:].astype(np.float32) + 1).clip(0, 1)",
		"c = 0; c = np.ascontiguousarray((a.reshape(100, 1000) / 255).transpose(1, 0))",
		"np.add(a * b, np.sqrt(a), out=c)",
		"x = np.sqrt(a * a + b * b).sum() + np.mean(a - b) + np.add.reduce(a * b)",
	} {
		if _, err := run(t, setup+statement, interp.Config{MemoryLimit: 2_500_000}); err != nil {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestMessagesNameTheRemedy(t *testing.T) {
	for source, want := range map[string]string{
		"np.float_":                   "use np.float64",
		"np.zeroes":                   "Did you mean: 'zeros'?",
		"np.save('x', np.ma.ones(1))": "no place for the mask",
		"np.ones(2).sum(keepdim=1)":   "Did you mean: 'keepdims'?",
		"import pandas":               "it is not part of numjit",
		"x = []; x += [x]; np.sum(x)": "nested more than",
	} {
		if _, err := run(t, source, interp.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}
