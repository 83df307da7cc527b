package interp

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
)

// Listings returns the JitCode of the program's top level, and then of each function in it.
func (p *Program) Listings() (listings []*listing.Listing) {
	s := NewSession(Config{})
	defer s.Close()
	var add func(code *jitcode.Code, arguments int)
	add = func(code *jitcode.Code, arguments int) {
		listings = append(listings, listing.FromCode(code, arguments, describeConstant))
		for _, constant := range code.Constants {
			switch inner := constant.Ref.(type) {
			case *host.Prototype:
				add(inner.Body(), 1+len(inner.Signature.Params))
			case *jitcode.Code:
				add(inner, 0)
			}
		}
	}
	add(p.script.Code(&s.state, s.state.Globals), 0)
	return listings
}

// describeConstant gives the type of a constant and, where that helps, its value.
func describeConstant(x any) string {
	switch x := x.(type) {
	case nil:
		return "None"
	case bool, int, uint, float64, string:
		return value.TypeName(x) + " " + value.Str(&value.Run{}, x)
	case *jitcode.Cell:
		return "global " + x.Name
	case *jitcode.Code:
		return "code"
	case *host.Prototype:
		return "def " + strings.Trim(x.Name, "<>")
	case *value.Site:
		return "attribute " + x.Name
	case *value.Template:
		return "template"
	case *value.Namespace:
		return "globals"
	case *host.KeywordNames:
		return "keywords " + strings.Join(x.Names, " ")
	case *value.Builtin:
		return "builtin " + x.Name
	case *value.Type:
		return "type " + x.Name
	case *value.Module:
		return "module " + x.Name
	}
	if host.IsUnbound(x) {
		return "unbound"
	}
	return value.TypeName(x)
}
