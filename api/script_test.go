package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/stdlib"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/testing/apilist"
)

// scriptNames holds the parameter list of each dotted name, or "" if it has none to show.
type scriptNames map[string]string

func (s scriptNames) add(name string, v any) {
	s[name] = ""
	switch v := v.(type) {
	case *value.Builtin:
		s[name] = v.Params
	case *value.Module:
		for _, member := range v.Names() {
			inner, _ := v.Lookup(member)
			if _, isModule := inner.(*value.Module); !isModule || member[0] != '_' { // private modules may change
				s.add(name+"."+member, inner)
			}
		}
	case *value.Type:
		if v.FullName() != name { // an alias
			return
		}
		for member, inner := range v.Members() {
			if !slices.ContainsFunc(v.Bases, func(base *value.Type) bool { return base.Members()[member] != nil }) {
				s.add(name+"."+member, inner)
			}
		}
	}
}

func TestScriptNamesAreListed(t *testing.T) {
	names := scriptNames{}
	for _, scope := range numpyScopes(t) { // these include the attributes that no table holds
		for _, name := range scope.present {
			names[scope.name+"."+name] = ""
		}
	}
	for _, name := range builtin.Names() {
		v, _ := builtin.Lookup(name)
		names.add(name, v)
	}
	for _, name := range []string{"numpy", "math", "time"} {
		names.add(name, stdlib.Import(name))
	}
	var features, implied []string
	for name, params := range names {
		features, implied = append(features, name+params), append(implied, name)
		for i := range params { // a function may gain parameters at its end
			if strings.HasPrefix(params[i:], ", ") {
				implied = append(implied, name+params[:i]+")")
			}
		}
	}
	apilist.Check(t, "script.txt", features, append(implied, stillHeld(t, "script.txt", slices.Concat(features, implied))...))
}
