package micronumpy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/testing/typetest"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

const shared = "../../../../shared/jitcode"

// A row of an expected table, by column.
type row map[string]string

func table(t *testing.T, name string) (rows []row) {
	text, err := os.ReadFile(filepath.Join(shared, "expected", name+".tsv"))
	if err != nil {
		t.Skip("micronumpy's listings and results are not part of the project, and ../shared is absent")
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, line := range lines[1:] {
		r, cells := row{}, strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t") {
			r[column] = cells[i]
		}
		rows = append(rows, r)
	}
	return rows
}

// cell prints a result as the tables do.
func cell(v any, err error) string {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return fault.Exception(e)
	}
	switch v := v.(type) {
	case nil:
		if err != nil {
			return err.Error()
		}
		return "None"
	case dtype.DType:
		if !v.IsRecord() {
			return strings.TrimLeft(v.TypeStr(), "<|")
		}
		var fields []string
		for _, f := range v.Fields() {
			fields = append(fields, f.Name+":"+cell(f.Type, nil))
		}
		return "{" + strings.Join(fields, ",") + "}"
	case core.Tuple:
		var items []string
		for _, item := range v {
			items = append(items, cell(item, nil))
		}
		if len(items) == 1 {
			items = append(items, "")
		}
		return "(" + strings.Join(items, ",") + ")"
	case *np.Array:
		return fmt.Sprintf("%x", v.ToBytes())
	}
	return fmt.Sprint(v)
}

// A caller calls one listing.
type caller func(values ...any) (any, error)

// load links one of micronumpy's listings, with the callees that folder has.
func load(name, folder string) *Program {
	text := fault.Must(os.ReadFile(filepath.Join(shared, "listings", name+".jitcode")))
	return fault.Must(Link(fault.Must(listing.Parse(name, string(text))), os.DirFS(folder)))
}

// eachWay runs test with the listing interpreted, and through its optimised traces.
func eachWay(t *testing.T, name string, withFolder bool, test func(t *testing.T, call caller)) {
	folder := filepath.Join(shared, "listings")
	for way, engine := range engines {
		t.Run(way, func(t *testing.T) {
			if !withFolder {
				folder = t.TempDir()
			}
			p := load(name, folder)
			if kinds, known := Signature(p.listing); !known || p.listing.CheckArguments(kinds) != nil {
				t.Fatalf("%s was taken for a listing with the arguments (%s)", name, kinds)
			}
			run := engine(t, p)
			test(t, func(values ...any) (any, error) { return p.Result(run(fault.Must(p.Arguments(values)))) })
		})
	}
}

type runner = func(jitcode.Args) (jitcode.Value, error)

var engines = map[string]func(*testing.T, *Program) runner{
	"interpreted": func(t *testing.T, p *Program) runner {
		return func(args jitcode.Args) (jitcode.Value, error) { return p.Machine.Run(t.Context(), p.Code, args) }
	},
	"traced":          traced(false),
	"traced,portable": traced(true),
}

// traced calls twice: the first call records a trace or a bridge, and the second runs it.
func traced(portable bool) func(*testing.T, *Program) runner {
	return func(t *testing.T, p *Program) runner {
		var jit *tracer.Tracer
		calls := 0
		return func(args jitcode.Args) (result jitcode.Value, err error) {
			if calls++; calls%16 == 1 { // each bridge compiles all the others again
				jit = tracer.New(p.Machine, tracer.Options{Threshold: 1, Portable: portable, Verify: true})
			}
			for range 2 {
				result, err = p.Machine.Protect(t.Context(), func() jitcode.Value { return jit.Call(p.Code, args) })
			}
			return result, err
		}
	}
}

func TestConstantArgumentsFold(t *testing.T) {
	rows := table(t, "can_cast")
	p := load("can_cast_type", filepath.Join(shared, "listings"))
	jit := tracer.New(p.Machine, tracer.Options{Portable: true})
	for _, r := range rows {
		from, to := typetest.DType(r["from"]), typetest.DType(r["to"])
		if !from.IsNumeric() || !to.IsNumeric() {
			continue
		}
		var report tracer.Report
		jit.Trace(p.Code, fault.Must(p.Arguments([]any{from, to, r["mode"]})), true, &report)
		if strings.Contains(report.Optimised, "call") || strings.Contains(report.Optimised, "guard") || !strings.Contains(report.Optimised, "int_return "+r["result"]) {
			t.Fatalf("%v: %s\n%s", r, report.Reason, report.Optimised)
		}
	}
}

func expect(t *testing.T, r row, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%v: got %s, want %s", r, got, want)
	}
}

func evaluate(t *testing.T, expr string, vars map[string]any) any {
	return fault.Must(script.Eval(t.Context(), expr, vars))
}

func TestCanCast(t *testing.T) {
	rows := table(t, "can_cast")
	eachWay(t, "can_cast_type", true, func(t *testing.T, call caller) {
		for _, r := range rows {
			expect(t, r, cell(call(typetest.DType(r["from"]), typetest.DType(r["to"]), r["mode"])), r["result"])
		}
	})
	for _, r := range rows {
		expect(t, r, fmt.Sprint(jitcode.BoolValue(canCast(typetest.DType(r["from"]), typetest.DType(r["to"]), r["mode"])).Int()), r["result"])
	}
}

// The tables leave out the row of objects, so this has what the listings' notes say of it.
func TestObjectRow(t *testing.T) {
	table(t, "can_cast") // which skips without the listings
	eachWay(t, "can_cast_type", true, func(t *testing.T, call caller) {
		for _, dt := range []dtype.DType{dtype.Bool, dtype.Float64, dtype.Str(2)} {
			for _, mode := range []string{"safe", "same_kind", "unsafe"} {
				to, from := cell(call(dt, dtype.Object, mode)), cell(call(dtype.Object, dt, mode))
				if to != "1" || (from == "1") != (mode == "unsafe") || promoteTypes(dt, dtype.Object) != dtype.Object {
					t.Errorf("%v, %s: %s to objects and %s from them", dt, mode, to, from)
				}
			}
		}
	})
}

func TestPromoteTypes(t *testing.T) {
	for _, r := range table(t, "promote_types") {
		var result dtype.DType
		err := np.Try(func() { result = promoteTypes(typetest.DType(r["a"]), typetest.DType(r["b"])) })
		expect(t, r, cell(result, err), r["result"])
	}
}

func TestPromoteSmallUnsigned(t *testing.T) {
	steps, scalars := table(t, "promote_types_su"), table(t, "result_type")
	eachWay(t, "promote_types_su", true, func(t *testing.T, call caller) {
		for _, r := range steps {
			got := cell(call(typetest.DType(r["dt1"]), typetest.DType(r["dt2"]), r["su1"] == "1", r["su2"] == "1"))
			expect(t, r, got, "("+r["result"]+","+r["su"]+")")
		}
		for _, r := range scalars {
			scalar := evaluate(t, "inf, nan = np.inf, np.nan; np.array("+r["scalar"]+")", nil).(*np.Array)
			expect(t, r, cell(resultType(call, typetest.DType(r["array"]), (*core.Array)(scalar)), nil), r["result"])
		}
	})
}

// resultType is the listing's caller, for an array and a scalar.
func resultType(step caller, array dtype.DType, scalar *core.Array) dtype.DType {
	category := func(dt dtype.DType) int { return strings.IndexByte("b iufc", byte(dt.Kind())) / 2 }
	if category(scalar.DType()) > category(array) {
		return promoteTypes(array, scalar.DType())
	}
	smallest, fitsSigned := element.MinScalarType(scalar), false
	if n, ok := element.Load(scalar.DType(), scalar.Data()).(int); ok && n >= 0 && n>>(8*smallest.ItemSize()-1) == 0 {
		smallest, fitsSigned = dtypeNumbered(int64(smallest.Num()-1)), true
	}
	return fault.Must(step(array, smallest, false, fitsSigned)).(core.Tuple)[0].(dtype.DType)
}

// refusedByCaller reports whether micronumpy raises before it reaches the listing.
func refusedByCaller(ufunc string, in dtype.DType) bool {
	realOnly := []string{"signbit", "fabs", "floor", "ceil", "trunc", "radians", "degrees"}
	return !in.IsNumeric() || ufunc == "sign" && in == dtype.Bool || in.Kind() == dtype.KindComplex && slices.Contains(realOnly, ufunc)
}

func TestUnaryLoops(t *testing.T) {
	rows := append(table(t, "unary_loops"), table(t, "unary_casting")...)
	for _, withFolder := range []bool{true, false} {
		eachWay(t, "ufunc1_calc_dtype", withFolder, func(t *testing.T, call caller) {
			for _, r := range rows {
				in, mode, want := typetest.DType(r["input"]), "same_kind", "("+r["loop_in"]+","+r["loop_out"]+")"
				var out any
				if r["mode"] != "" {
					mode = r["mode"]
					if r["out"] != "-" {
						out = np.Zeros(typetest.DType(r["out"]), 1)
					}
				}
				if r["loop_in"] == "-" {
					want = r["result"]
				}
				if !refusedByCaller(r["ufunc"], in) {
					expect(t, r, cell(call(LookupUfunc(r["ufunc"]), in, out, mode)), want)
				}
			}
		})
	}
}

// The strides are NumPy's, which describe the memory, and not micronumpy's.
func TestArrayInterface(t *testing.T) {
	rows := table(t, "array_interface")
	eachWay(t, "array_interface", true, func(t *testing.T, call caller) {
		for _, r := range rows {
			source := fmt.Sprintf("a = np.zeros(%s, dt, order='%s'); a, %s", r["base_shape"], r["order"], r["view"])
			arrays := evaluate(t, source, map[string]any{"dt": typetest.DType(r["dtype"])}).(np.Tuple)
			base, view := fault.Must(call(arrays[0])).(*Dict), fault.Must(call(arrays[1])).(*Dict)
			address := func(d *Dict) int { return d.Values["data"].(core.Tuple)[0].(int) }
			got := fmt.Sprint(view.Keys, address(view)-address(base))
			for _, key := range view.Keys[1:] {
				got += " " + cell(view.Values[key], nil)
			}
			expect(t, r, got, strings.Join([]string{"[data shape typestr strides version]", r["data_offset"], r["shape"], r["typestr"], r["numpy2_strides"], "3"}, " "))
		}
	})
}

func TestVoidCoerce(t *testing.T) {
	rows := table(t, "void_coerce")
	eachWay(t, "void_coerce", true, func(t *testing.T, call caller) {
		for _, r := range rows {
			want := r["result"]
			if strings.Contains(want, "?") { // micronumpy leaves bytes unset, which is not to be copied
				want = r["numpy2"]
			}
			expect(t, r, cell(call(typetest.DType(r["dtype"]), evaluate(t, r["value"], nil))), want)
		}
	})
}
