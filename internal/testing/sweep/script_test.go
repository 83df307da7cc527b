//go:build unix

package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/script"
)

// secret fills the memory around the caller's array, and a file that scripts may not read.
const secret = 1234.5678

func TestScripts(t *testing.T) {
	if *resume != "" {
		must(t, npio.Save("secret.npy", []float64{secret}))
	}
	sweep(t, slices.Concat(functionTargets(), memberTargets(t), formTargets()))
	if files, _ := os.ReadDir("."); *resume != "" && len(files) != 1 {
		fmt.Printf(finding+"%q %q %q\n", "some script", fmt.Sprint("it changed the files to ", files), "")
	}
}

// scriptTarget returns a target whose statement uses the variables p0, p1 and so on.
func scriptTarget(name string, slots []slot, statement func(args []arg) string) target {
	spell := func(args []arg) string {
		var b strings.Builder
		for i, a := range args {
			if a.text != "" {
				fmt.Fprintf(&b, "p%d = %s\n", i, a.text)
			}
		}
		return b.String() + statement(args)
	}
	call := func(w *worker, args []arg) error { return runScript(w.ctx, spell(args)) }
	return target{name: name, slots: func() []slot { return slots }, spell: spell, call: call}
}

func withHelpers(src string) string {
	for call, definition := range helpers {
		if strings.Contains(src, call) {
			src = definition + src
		}
	}
	return src
}

// useResult touches what a call has made or changed, since a broken value may fail only later.
const useResult = `
for v in r, p0:
 try:
  repr(v)
  if type(v) is np.ndarray and v.size < 1000: v.copy(); v[...] = np.zeros((), v.dtype)
  elif callable(v): v(2)
  else: next(iter(v))
 except Exception: pass
`

func runScript(ctx context.Context, src string) error {
	program, err := script.Compile("sweep", "import math\nr = p0 = None\n"+withHelpers(src)+useResult)
	if err != nil {
		panic(err)
	}
	memory := slices.Repeat([]float64{secret}, 27)
	copy(memory[9:], []float64{3, 1, 2, 0, 2, 1, 1, 0, 2})
	before := slices.Clone(memory)
	x := np.Wrap(memory, 3, 3, 3).Index(1)
	vars, err := program.Run(ctx, map[string]any{"x": x}, script.WithMemoryLimit(memoryLimit))
	if e, ok := errors.AsType[*script.Error](err); ok && e.Type == "SystemError" {
		panic(bug{e.Message, e.Traceback()})
	} else if err != nil && !ok {
		panic(err)
	}
	if !slices.Equal(memory, before) {
		panic("it wrote to the caller's array")
	}
	for _, v := range vars {
		if a, ok := v.(*np.Array); ok {
			checkArray(a)
			if a.DType() == dtype.Float64 && a.Size() < 1000 && slices.Contains(np.Values[float64](a), secret) {
				panic("it read what it was not given")
			}
		}
	}
	return err
}

// checkArray panics unless a has a possible shape, and lies within its buffer.
func checkArray(a *np.Array) {
	if err := np.Try(func() { np.BroadcastTo(np.Zeros(dtype.Bool), a.Shape()) }); err != nil || a.NBytes() < 0 {
		panic(fmt.Sprint("it made an array of shape ", a.Shape()))
	}
	if a.Base() != nil && a.NBytes() > 0 && !a.IsLazy() {
		start, end := (*core.Array)(a).Bounds()
		if first, last := (*core.Array)(a.Base()).Bounds(); (start < first || end > last) && core.MayOverlap((*core.Array)(a), (*core.Array)(a.Base())) { // a resized base has moved
			panic("it made a view that reaches outside its buffer")
		}
	}
}

func valueSlot(name string, optional bool) slot {
	return slot{optional, func(d *dice, extreme bool) arg {
		switch usual := usualValues[name]; {
		case extreme:
			return arg{text: pick(d, extremeValues)}
		case usual != nil && d.IntN(4) > 0:
			return arg{text: pick(d, usual)}
		case optional && len(d.words) > 0 && d.IntN(3) == 0:
			return arg{text: strconv.Quote(pick(d, d.words))}
		}
		return arg{text: pick(d, ordinaryValues)}
	}}
}

// callTarget calls callee, which may use p0 if there is a receiver.
func callTarget(name, callee, signature string, receiver ...slot) target {
	if signature == "" {
		signature = "f(a, b=0, c=0, /, *, axis=0, dtype=0, out=0, where=0, size=0)"
	}
	s := value.ParseSignature(signature)
	slots, prefixes := receiver, make([]string, len(receiver))
	for i, p := range s.Params {
		switch {
		case i == 0 && len(receiver) > 0 && s.Rest != 0 && !strings.HasPrefix(signature, "f("):
		case i == s.Rest:
			slots, prefixes = append(slots, valueSlot("", false), valueSlot("", true), valueSlot("", true)), append(prefixes, "", "", "*")
		case p.Unnamed || p.Default == "" && i < s.Positional:
			slots, prefixes = append(slots, valueSlot(p.Name, p.Default != "")), append(prefixes, "")
		default:
			slots, prefixes = append(slots, valueSlot(p.Name, p.Default != "")), append(prefixes, p.Name+"=")
		}
	}
	return scriptTarget(name, slots, func(args []arg) string {
		var given []string
		for i := len(receiver); i < len(args); i++ {
			if args[i].text != "" {
				given = append(given, fmt.Sprint(prefixes[i], "p", i))
			}
		}
		return "r = " + callee + "(" + strings.Join(given, ", ") + ")"
	})
}

func signatureOf(fn any) string {
	if b, ok := fn.(*value.Builtin); ok {
		return b.Params
	}
	return ""
}

func functionTargets() (all []target) {
	seen := map[any]bool{}
	var add func(path string, v any)
	add = func(path string, v any) {
		if m, ok := v.(*value.Module); ok && !seen[m] {
			seen[m] = true
			for _, name := range m.Names() {
				member, _ := m.Lookup(name)
				add(path+"."+name, member)
			}
		} else if value.IsCallable(v) && !seen[v] {
			seen[v] = true
			all = append(all, callTarget(path, path, signatureOf(v)))
		}
	}
	for _, name := range builtin.Names() {
		v, _ := builtin.Lookup(name)
		add(name, v)
	}
	add("np", numpy.Import("numpy"))
	add("math", stdlib.Import("math"))
	sleep, _ := stdlib.Import("_time").Lookup("sleep")
	seen[sleep] = true // it takes no processor time, by which calls are canceled
	for _, name := range modulesInGo {
		add("module('_"+name+"')", stdlib.Import("_"+name))
	}
	return all
}

// memberTargets calls each method, and gets and sets each attribute, of each type.
func memberTargets(t *testing.T) (all []target) {
	var types []*value.Type
	receivers := map[*value.Type][]string{}
	for _, text := range slices.Concat(objects, ordinaryValues, extremeValues) {
		if text == "wide(1., 2**40) + 1" {
			continue
		}
		program, err := interp.Compile("value", withHelpers("x = np.eye(3)[:]\n"+text))
		must(t, err)
		session := interp.NewSession(interp.Config{})
		v, err := session.Run(t.Context(), program)
		session.Close()
		if err != nil {
			t.Errorf("%s: %v", text, err)
		}
		class := value.TypeOf(v)
		if receivers[class] == nil {
			types = append(types, class)
		}
		receivers[class] = append(receivers[class], text)
	}
	for _, class := range types {
		receiver := slot{draw: func(d *dice, extreme bool) arg {
			from := receivers[class]
			if !extreme {
				from = from[:min(len(from), 8)]
			}
			return arg{text: pick(d, from)}
		}}
		members := class.Members()
		for _, name := range slices.Sorted(maps.Keys(members)) {
			full := class.FullName() + "." + name
			switch member := members[name].(type) {
			case *value.Builtin:
				if inherited := class != value.TypeOf(np.NewArray(0)) && strings.HasPrefix(full, "numpy.") && member.Data != nil; !inherited || class.Name == "void" {
					all = append(all, callTarget(full, "p0."+name, member.Params, receiver))
				}
			case *value.Property:
				all = append(all, formTarget(full, "r = p0."+name, receiver))
				if member.Set != nil {
					all = append(all, formTarget(full+"=", "p0."+name+" = p1", receiver))
				}
			}
		}
		for _, form := range lines("r = p0[p1]¦p0[p1] = p2¦r = p0(p1)¦r = p0 * p1¦r = p0 ** p1¦r = p0 / p1¦r = p0 == p1¦r = list(p0)") {
			all = append(all, formTarget(class.FullName()+": "+form, form, receiver))
		}
	}
	return all
}

func formTarget(name, form string, slots ...slot) target {
	for i := len(slots); strings.Contains(form, fmt.Sprint("p", i)); i++ {
		slots = append(slots, valueSlot("", false))
	}
	return scriptTarget(name, slots, func([]arg) string { return form })
}

func formTargets() (all []target) {
	each := slices.Clone(forms)
	for _, op := range operators {
		each = append(each, "r = p0 "+op+" p1", "p0 "+op+"= p1", "for i in range(9): r = p0 "+op+" p1")
	}
	for _, form := range append(each, "r = p0 == p1", "r = p0 < p1") {
		all = append(all, formTarget("form: "+form, form))
	}
	return all
}
