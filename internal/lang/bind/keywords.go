package bind

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// envOptions is the options of a call without keywords, kept to save an allocation.
type envOptions [1]np.Option

// keywords turns the arguments that no Go parameter took into options.
func (b *binding) keywords(r *value.Run, args []any, extra []value.Keyword) []np.Option {
	opts := value.Local(r, func() *envOptions { return &envOptions{Env(r)} })[:]
	if core.Option(opts[0]).Value() != r.Env {
		opts[0] = Env(r)
	}
	for i := b.fixed; i < len(args); i++ {
		switch p := b.Params[i]; {
		case value.Given(args[i]):
			opts = append(opts, Option(r, p.Name, args[i]))
		case args[i] == nil && p.Default != "None":
			opts = append(opts, npcall.Keyword(p.Name, core.None{}))
		}
	}
	for _, k := range extra {
		opts = append(opts, Option(r, k.Name, k.Value))
	}
	if !b.options && len(opts) > 1 {
		value.Raise(value.NotImplementedError, "%s() does not support the argument '%s'", b.Name, core.Option(opts[1]).Key())
	}
	return opts
}

// Option converts an argument to the option of that name.
func Option(r *value.Run, key string, x any) np.Option {
	switch {
	case x == nil && key == "constant_values":
		x = core.None{}
	case x == nil:
	case key == "dtype":
		x = Arrays.DType(r, x)
	case key == "copy" && value.TypeOf(x).Name == "_CopyMode":
		if x = value.GetAttr(r, x, "value"); value.TypeOf(x) != value.BoolType {
			x = core.None{}
		}
	case key == "copy" && value.TypeOf(x) == value.StrType:
		value.Raise(value.ValueError, "strings are not allowed for 'copy' keyword. Use True/False/None instead.")
	case key == "usecols" && value.TypeOf(x) != value.StrType && Raised(func() { value.Iter(r, x) }, value.TypeError) == nil:
		x = Arrays.Keyword(r, value.Tuple(value.Collect(r, x)))
	case key == "out":
		x = outputs(x)
	case key == "initial" || key == "constant_values": // which may be any object
		x = Arrays.Operand(r, x)
	default:
		x = Arrays.Keyword(r, x)
	}
	return npcall.Keyword(key, x)
}

// outputs checks that out= is an array or a tuple of them, and unpacks a tuple of one.
func outputs(x any) any {
	all, several := x.(value.Tuple)
	if !several {
		all = value.Tuple{x}
	}
	all = slices.Clone(all)
	for i, out := range all {
		all[i] = value.Unwrap(out)
		if _, ok := all[i].(*np.Array); !ok && out != nil {
			value.Raise(value.TypeError, "output must be an array, not '%s'", value.TypeName(out))
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return all
}

// AsGiven is Option for a parameter that tells None from nothing.
func AsGiven(r *value.Run, key string, x any) np.Option {
	switch {
	case value.IsAbsent(x):
		return np.Option{}
	case x == nil:
		return npcall.Keyword(key, core.None{})
	}
	return Option(r, key, x)
}

// CutFlag takes a keyword out of opts, and returns its truth.
func CutFlag(opts []np.Option, key string) (rest []np.Option, set bool) {
	for _, o := range opts {
		if core.Option(o).Key() != key {
			rest = append(rest, o)
			continue
		}
		call := core.Begin(key, []np.Option{o}, key)
		set = call.Bool(key, false)
	}
	return rest, set
}

// withoutPlacement drops the keywords that ask for an ordinary array on the CPU.
func withoutPlacement(kw []value.Keyword) []value.Keyword {
	isPlacement := func(k value.Keyword) bool {
		if device, isName := k.Value.(string); isName && k.Name == "device" && device != "cpu" {
			value.Raise(value.ValueError, `Device not understood. Only "cpu" is allowed, but received: %s`, device)
		}
		return k.Name == "like" && (k.Value == nil || value.TypeOf(k.Value) == value.ArrayType) ||
			k.Name == "device" && (k.Value == nil || value.Is("cpu", k.Value))
	}
	if !slices.ContainsFunc(kw, isPlacement) {
		return kw
	}
	return slices.DeleteFunc(slices.Clone(kw), isPlacement)
}
