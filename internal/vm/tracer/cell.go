package tracer

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// globalOf returns the cell v if it is a global, which code names by a constant.
func (r *Recorder) globalOf(v *Value) *jitcode.Cell {
	if cell := r.Object(v).(*jitcode.Cell); cell.Name != "" {
		r.Constant(v)
		return cell
	}
	return nil
}

// find returns the first value that is listed for a cell, or nil.
func find(list []cachedGlobal, cell *jitcode.Cell) *Value {
	if i := slices.IndexFunc(list, func(c cachedGlobal) bool { return c.cell == cell }); i >= 0 {
		return list[i].value
	}
	return nil
}

// cacheGlobal keeps the globals in order of their names, so that states can be compared.
func (r *Recorder) cacheGlobal(g cachedGlobal) {
	if g.cell == nil {
		return
	}
	r.globals = slices.DeleteFunc(r.globals, func(c cachedGlobal) bool { return c.cell == g.cell })
	if g.value != nil {
		at, _ := slices.BinarySearchFunc(r.globals, g.cell.Name, func(c cachedGlobal, name string) int { return strings.Compare(c.cell.Name, name) })
		r.globals = slices.Insert(r.globals, at, g)
	}
}

// storeCells(cell, value, …) sets cells that are not fixed.
var storeCells = &jitcode.Func{Name: "store_globals", Unobserved: true, Call: func(c *jitcode.Call) jitcode.Value {
	for i := 0; i < len(c.R); i += 2 {
		c.R[i].(*jitcode.Cell).Set(c.R[i+1])
	}
	return jitcode.Value{}
}}

// flushGlobals brings the cells up to date, and reports whether any was not.
func (r *Recorder) flushGlobals() bool {
	var args []*Value
	wrote := r.flushNumbers(nil)
	for _, g := range r.globals {
		if g.dirty {
			args = append(args, r.Ref(g.cell), g.value)
		}
	}
	if args == nil {
		return wrote
	}
	r.residual(storeCells, ir.Exit{Writes: 1 << ir.Cells}, jitcode.Void, args)
	for i := range r.globals {
		r.globals[i].dirty = false
	}
	r.current = nil
	return true
}

// flushNumbers is flushGlobals for the globals that hold numbers, but for some that it keeps.
func (r *Recorder) flushNumbers(keep []*jitcode.Cell) (wrote bool) {
	for i := range r.globals {
		if g := &r.globals[i]; g.dirty && g.value.Box != nil && !slices.Contains(keep, g.cell) {
			r.writeNumber(r.Ref(g.cell), g.value)
			g.dirty, r.current, wrote = false, nil, true
		}
	}
	return wrote
}

// carryNumbers has those of the globals that hold numbers go round a loop in registers, and writes all others.
func (r *Recorder) carryNumbers(assigned []*jitcode.Cell) {
	for _, cell := range assigned {
		_, content := cell.Peek()
		if cell.Fixed() || find(r.globals, cell) == nil && r.tracer.Runtime.BoxOf(content) == nil {
			continue
		}
		if v := r.Unbox(r.readCell(r.Ref(cell))); v.Box != nil {
			r.cacheGlobal(cachedGlobal{cell, v, true})
		}
	}
	r.flushNumbers(assigned)
}

// ReadCell returns the content of a global.
func (r *Recorder) ReadCell(global *jitcode.Cell) *Value { return r.readCell(r.Ref(global)) }

// WriteNumber sets a global that is not fixed to a virtual number.
func (r *Recorder) WriteNumber(global *jitcode.Cell, v *Value) { r.writeCell(nil, r.Ref(global), v) }

func (r *Recorder) readCell(v *Value) *Value {
	global := r.globalOf(v)
	if global != nil && global.Fixed() {
		global.Watch(&r.unit.assumption)
		return r.Ref(global.Get())
	}
	if known := cmp.Or(find(r.assigned, global), find(r.globals, global)); known != nil {
		return known
	}
	content := r.loadCell(r.GuardClass(v), r.Object(v).(*jitcode.Cell))
	r.cacheGlobal(cachedGlobal{cell: global, value: content})
	return content
}

func (r *Recorder) formatOf(box *Box) ir.Ref { return r.Address(unsafe.Pointer(&box.Format)) }

// loadCell reads a cell. One path takes a number both boxed, as
// the interpreter leaves it, and unboxed, as traces do.
func (r *Recorder) loadCell(p Pointer, cell *jitcode.Cell) *Value {
	held, content := cell.Peek()
	if held != nil && held != &r.tracer.Runtime.BoxOf(content).Format {
		// Traces keep this number in a box that it would not get of its own.
		r.GuardValue(r.Read(ir.U64, p, jitcode.CellFormatOffset, ir.Cells))
		box := (*Box)(unsafe.Add(unsafe.Pointer(held), -int(unsafe.Offsetof(Box{}.Format))))
		return r.readParts(box, Pointer{Base: r.Op(ir.Add, p.Base, r.Const(ir.U64, uint64(jitcode.CellBitsOffset-box.Offset)))}, ir.Cells)
	}
	content = cell.Get()
	format, v := r.Read(ir.U64, p, jitcode.CellFormatOffset, ir.Cells), r.ReadRef(p, jitcode.CellValueOffset, ir.Cells)
	isBoxed, box := r.Op(ir.Eq, format, r.Const(ir.U64, 0)), r.boxOf(v)
	if box == nil {
		r.guard(isBoxed)
		return v
	}
	class, data := rawref.Split(content)
	isUnboxed := r.Op(ir.Eq, format, r.formatOf(box))
	known := r.Op(ir.Or, isUnboxed, r.Op(ir.And, isBoxed, r.Op(ir.Eq, v.class, r.Const(ir.U64, class))))
	r.guard(known)
	inCell := r.Op(ir.Add, p.Base, r.Const(ir.U64, uint64(jitcode.CellBitsOffset-box.Offset)))
	object := Pointer{Base: r.Op(ir.Select, isUnboxed, inCell, v.Word), Safe: known}
	if box.Tagged {
		tag := r.Const(ir.U64, block.Read(ir.U64, data))
		r.guard(r.Op(ir.Or, isUnboxed, r.Op(ir.Eq, r.Read(ir.U64, object, 0, ir.Cells), tag)))
	}
	return r.readParts(box, object, ir.Cells)
}

func (r *Recorder) writeCell(in *jitcode.Instr, cell, v *Value) {
	global := r.globalOf(cell)
	if r.inArm {
		r.assignInArm(global, v)
		return
	} else if global != nil {
		if global.Release(); r.unit.assumption.Broken {
			r.abort("it rebinds the global " + global.Name)
		}
	}
	// A global is written only when something else may look. The result of a call does not
	// wait: it may be large, and so may what it replaces.
	switch v = r.Unbox(v); {
	case global != nil && (v.IsVirtual() || r.graph.Insts[v.Word].Op != ir.Input):
		r.cacheGlobal(cachedGlobal{global, v, true})
	case v.Box != nil:
		r.writeNumber(cell, v)
	default:
		r.Call(in.Host, 1<<ir.Cells, cell, v)
		r.cacheGlobal(cachedGlobal{cell: global})
	}
}

// writeNumber sets a cell to a virtual number.
func (r *Recorder) writeNumber(cell, v *Value) {
	p := r.GuardClass(cell)
	r.Write(p, jitcode.CellFormatOffset, r.formatOf(v.Box), ir.Cells)
	r.writeParts(p, jitcode.CellBitsOffset, v, ir.Cells)
}

// Watch reports whether a cell is fixed. If so, the trace is dropped when that ends.
func (r *Recorder) Watch(cell *jitcode.Cell) bool {
	if cell.Fixed() {
		cell.Watch(&r.unit.assumption)
	}
	return cell.Fixed()
}
