package api_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/script"
)

// describe gives the parameter list of each dotted name: "" if it has none to show, and None if it is gone.
// An attribute that only instances have is looked for on one.
const describe = `
import inspect, numpy, math, time
def instance(cls):
    if cls is numpy.record:
        return instance(numpy.recarray)[0]
    return numpy.zeros(1, 'i4,').view(cls) if issubclass(cls, numpy.ndarray) else cls([1])
def describe(name):
    first, *rest = name.split('.')
    try:
        x = eval(first)
        for part in rest:
            x = getattr(x if hasattr(x, part) else instance(x), part)
    except Exception:
        return None
    try:
        plain = [p.replace(default=p.empty if p.default is p.empty else 0) for p in inspect.signature(x).parameters.values()]
        return str(inspect.Signature(plain))
    except (TypeError, ValueError):
        return ''
[describe(name) for name in names.split()]`

// stillHeld returns the lines of the listing that are no features as they stand, and that a script
// can rely on all the same: the name is now written in the script language, or takes more than it did.
func stillHeld(t *testing.T, path string, features []string) (held []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var lines, names []string
	features = slices.Sorted(slices.Values(features))
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if _, found := slices.BinarySearch(features, line); !found {
			name, _, _ := strings.Cut(line, "(")
			lines, names = append(lines, line), append(names, name)
		}
	}
	found, err := script.Eval(t.Context(), describe, map[string]any{"names": strings.Join(names, " ")})
	if err != nil {
		t.Fatal(err)
	}
	for i, now := range found.([]any) {
		if params, ok := now.(string); ok && (lines[i] == names[i] || params != "" && accepts(params, lines[i])) {
			held = append(held, lines[i])
		}
	}
	return held
}

// accepts reports whether every call that fits the signature before also fits the one now.
func accepts(now, before string) bool {
	s, old := value.ParseSignature(now), value.ParseSignature(before)
	if len(old.Params) == 0 && strings.Contains(now, "*") { // it was listed without its parameters
		return true
	}
	unmatched := slices.Clone(s.Params)
	for i, p := range old.Params {
		at := i
		if i == old.Rest {
			at = s.Rest
		} else if i >= old.Positional {
			at = slices.IndexFunc(s.Params, func(q value.Param) bool { return q.Name == p.Name && !q.Unnamed })
		} else if i >= s.Positional {
			at = -1
		}
		switch {
		case at < 0 && i != old.Rest && s.Extra && (i >= old.Positional || s.Rest >= 0):
			continue
		case at < 0, p.Default != "" && s.Params[at].Default == "":
			return false
		case !p.Unnamed && p.Name != "self" && (s.Params[at].Name != p.Name || s.Params[at].Unnamed):
			return false
		}
		unmatched[at].Default = "given"
	}
	if s.Rest >= 0 {
		unmatched[s.Rest].Default = "()"
	}
	return (s.Extra || !old.Extra) && !slices.ContainsFunc(unmatched, func(p value.Param) bool { return p.Default == "" })
}

func TestAcceptsOnlyWiderSignatures(t *testing.T) {
	for now, want := range map[string]bool{
		"(a, b=0, c=0, *, k=0, l=0)": true, "(a, *rest, **keywords)": true,
		"(a, *, k=0)": false, "(a, b, *, k=0)": false, "(x, b=0, *, k=0)": false, "(a, b=0)": false, "(a, b=0, *, k=0, l)": false,
	} {
		if accepts(now, "f(a, b=1, *, k=None)") != want {
			t.Errorf("%s: want %v", now, want)
		}
	}
}
