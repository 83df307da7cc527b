package numpy

import (
	"fmt"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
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
		Attr: func(_ *value.Run, x any, name string) (any, bool) { return x.(arrayFlags).get(strings.ToUpper(name)) },
		GetItem: func(r *value.Run, x, key any) any {
			set, ok := x.(arrayFlags).get(value.Str(r, key))
			if !ok {
				value.RaiseKey("Unknown flag")
			}
			return set
		},
		SetAttr: func(r *value.Run, x any, name string, v any) bool {
			return x.(arrayFlags).set(strings.ToUpper(name), value.Truth(r, v))
		},
		SetItem: func(r *value.Run, x, key, v any) {
			if !x.(arrayFlags).set(value.Str(r, key), value.Truth(r, v)) {
				value.RaiseKey("Unknown flag")
			}
		},
	}})
	bind.Methods(ndarray, func() []row {
		return []row{{"setflags(self, write=None, align=None, uic=None)", func(r *value.Run, a *np.Array, write raw) {
			if write != nil {
				a.SetWriteable(value.Truth(r, write))
			}
		}}}
	})
}

func (f arrayFlags) get(name string) (set, ok bool) {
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
		return false, true
	case "FNC":
		return flags.FContiguous && !flags.CContiguous, true
	case "FORC":
		return flags.FContiguous || flags.CContiguous, true
	case "B", "BEHAVED":
		return flags.Aligned && flags.Writeable, true
	}
	return false, false
}

func (f arrayFlags) set(name string, on bool) bool {
	if name != "W" && name != "WRITEABLE" {
		return false
	}
	f.array.SetWriteable(on)
	return true
}
