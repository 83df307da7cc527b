package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/lang/value"
)

// bind matches arguments to the parameters of f, as Signature.Bind does, with defaults filled in and
// errors in CPython's words. The result is in the state's scratch memory.
func (f *Function) bind(s *State, args []any, kw []value.Keyword) []any {
	sig := f.Signature
	n := min(len(args), sig.Positional)
	bound := append(s.bound[:0], args[:n]...)
	for range len(sig.Params) - n {
		bound = append(bound, value.Absent)
	}
	if sig.Rest >= 0 {
		bound[sig.Rest] = value.NewTuple(&s.Run, args[n:]...)
	} else if len(args) > n {
		f.refuseExcess(len(args))
	}
	var extra *value.Dict
	if sig.Extra {
		extra = value.NewDict()
		bound = append(bound, extra)
	}
	for _, k := range kw {
		switch i := sig.Position(k.Name); {
		case i >= 0 && value.IsAbsent(bound[i]):
			bound[i] = k.Value
		case i >= 0:
			value.Raise(value.TypeError, "%s() got multiple values for argument '%s'", sig.Name, k.Name)
		case extra != nil:
			extra.Set(&s.Run, k.Name, k.Value)
		default:
			f.refuseKeyword(k.Name)
		}
	}
	for i := n; i < len(sig.Params); i++ {
		if value.IsAbsent(bound[i]) {
			if sig.Params[i].Default == "" {
				f.refuseMissing(bound, i)
			}
			bound[i] = f.Defaults[i]
		}
	}
	s.bound = bound
	return bound
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

func (f *Function) refuseExcess(given int) {
	sig := f.Signature
	takes := fmt.Sprintf("%d positional argument%s", sig.Positional, plural(sig.Positional))
	if least := slices.IndexFunc(sig.Params[:sig.Positional], func(p value.Param) bool { return p.Default != "" }); least >= 0 {
		takes = fmt.Sprintf("from %d to %d positional arguments", least, sig.Positional)
	}
	verb := "were"
	if given == 1 {
		verb = "was"
	}
	value.Raise(value.TypeError, "%s() takes %s but %d %s given", sig.Name, takes, given, verb)
}

func (f *Function) refuseKeyword(name string) {
	sig := f.Signature
	var names []string
	for _, p := range sig.Params[:sig.Positional] {
		if p.Name == name {
			value.Raise(value.TypeError, "%s() got some positional-only arguments passed as keyword arguments: '%s'", sig.Name, name)
		}
	}
	for _, p := range sig.Params {
		if !p.Unnamed {
			names = append(names, p.Name)
		}
	}
	e := value.NewException(value.TypeError, "%s() got an unexpected keyword argument '%s'", sig.Name, name)
	e.Hint = func() string { return spelling.Suggest(name, names) }
	panic(e)
}

// refuseMissing names the parameters of the same kind as the first that has no value.
func (f *Function) refuseMissing(bound []any, first int) {
	sig := f.Signature
	kind, end := "positional", sig.Positional
	if first >= end {
		kind, end = "keyword-only", len(sig.Params)
	}
	var names []string
	for i := first; i < end; i++ {
		if value.IsAbsent(bound[i]) && sig.Params[i].Default == "" {
			names = append(names, "'"+sig.Params[i].Name+"'")
		}
	}
	list := strings.Join(names, " and ")
	if n := len(names); n > 2 {
		list = strings.Join(names[:n-1], ", ") + ", and " + names[n-1]
	}
	value.Raise(value.TypeError, "%s() missing %d required %s argument%s: %s", sig.Name, len(names), kind, plural(len(names)), list)
}
