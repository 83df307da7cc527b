package numpy

import (
	"fmt"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy/nditer"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// arrayFlags is a.flags, which follows later changes to a.
type arrayFlags struct{ array *np.Array }

func defineFlags() {
	value.Register[arrayFlags](&value.Type{Name: "flagsobj", Module: "numpy", Slots: value.Slots{
		Repr: func(r *value.Run, x any) string {
			var text strings.Builder
			for _, name := range []string{"C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY"} {
				fmt.Fprintf(&text, "  %s : %s\n", name, value.Repr(r, value.GetItem(r, x, name)))
			}
			return text.String()
		},
		Attr: func(r *value.Run, x any, name string) (any, bool) {
			if name == "num" {
				return x.(arrayFlags).number(), true
			}
			set, ok := x.(arrayFlags).get(r, strings.ToUpper(name))
			return set, ok && len(name) > 2 && name == strings.ToLower(name)
		},
		Binary: func(_ *value.Run, op value.Op, x, y any) (any, bool) {
			a, okX := x.(arrayFlags)
			b, okY := y.(arrayFlags)
			if op &^= value.Temp; !okX || !okY || op != value.Eq && op != value.Ne {
				return nil, false
			}
			return (a.number() == b.number()) == (op == value.Eq), true
		},
		GetItem: func(r *value.Run, x, key any) any {
			set, ok := x.(arrayFlags).get(r, value.Str(r, key))
			if !ok {
				value.RaiseKey("Unknown flag")
			}
			return set
		},
		SetAttr: func(r *value.Run, x any, name string, v any) bool {
			return x.(arrayFlags).set(r, strings.ToUpper(name), value.Truth(r, v))
		},
		SetItem: func(r *value.Run, x, key, v any) {
			if !x.(arrayFlags).set(r, value.Str(r, key), value.Truth(r, v)) {
				value.RaiseKey("Unknown flag")
			}
		},
	}})
	bind.Methods(ndarray, func() []row {
		return []row{{"setflags(self, write=None, align=None, uic=None)", func(r *value.Run, a *np.Array, write, align, writeBack raw) {
			for i, on := range []raw{align, writeBack, write} {
				if on != nil {
					arrayFlags{a}.set(r, "AXW"[i:i+1], value.Truth(r, on))
				}
			}
		}}}
	})
}

func (f arrayFlags) get(r *value.Run, name string) (set, ok bool) {
	flags := f.array.Flags()
	switch name {
	case "C", "C_CONTIGUOUS", "CONTIGUOUS":
		return flags.CContiguous, true
	case "F", "F_CONTIGUOUS", "FORTRAN":
		return flags.FContiguous, true
	case "O", "OWNDATA":
		return flags.OwnData, true
	case "W", "WRITEABLE":
		return flags.Writeable, true
	case "A", "ALIGNED":
		return flags.Aligned, true
	case "X", "WRITEBACKIFCOPY":
		return nditer.IsWriteBackCopy(r, f.array), true
	case "FNC":
		return flags.FContiguous && !flags.CContiguous, true
	case "FORC":
		return flags.FContiguous || flags.CContiguous, true
	case "CA", "CARRAY":
		return flags.Aligned && flags.Writeable && flags.CContiguous, true
	case "FA", "FARRAY":
		return flags.Aligned && flags.Writeable && flags.FContiguous && !flags.CContiguous, true
	case "B", "BEHAVED":
		return flags.Aligned && flags.Writeable, true
	}
	return false, false
}

func (f arrayFlags) set(r *value.Run, name string, on bool) bool {
	switch name {
	case "W", "WRITEABLE":
		f.array.SetWriteable(on)
	case "A", "ALIGNED", "X", "WRITEBACKIFCOPY": // these describe the memory, so clearing them changes nothing
		if set, _ := f.get(r, name); on && !set {
			value.Raise(value.ValueError, "cannot set the flag %s of this array to True", name)
		}
	default:
		return false
	}
	return true
}

// number returns the flags as the bits of NumPy's C API.
func (f arrayFlags) number() int {
	flags := f.array.Flags()
	return arith.OneIf(flags.CContiguous) | arith.OneIf(flags.FContiguous)<<1 | arith.OneIf(flags.OwnData)<<2 |
		arith.OneIf(flags.Aligned)<<8 | arith.OneIf(flags.Writeable)<<10
}
