package prompt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/lang/interp"
)

func TestComplete(t *testing.T) {
	p := Prompt{Session: interp.NewSession(interp.Config{}), Report: func(err error) { t.Error(err) }}
	defer p.Session.Close()
	p.feed(t.Context(), "größe = np.ones(3)")
	for typed, want := range map[string]string{
		"1 + grö|)":         "1 + [größe])",
		"f(größe.resh|":     "f(größe.[reshape]",
		"np.linalg.slo|":    "np.linalg.[slogdet]",
		"  |x":              "  [    ]x",
		"absent.a|":         "absent.[]",
		"print('run').res|": "print('run').[]",
	} {
		before, after, _ := strings.Cut(typed, "|")
		if head, words, tail := p.complete(before+after, len([]rune(before))); head+fmt.Sprint(words)+tail != want {
			t.Errorf("%s: %q %q %q", typed, head, words, tail)
		}
	}
}
