package tracer

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jitcode"
)

// globalOf returns the cell v if it is a global, which code names by a constant.
func (r *Recorder) globalOf(v *Value) *jitcode.Cell {
	if cell := r.Object(v).(*jitcode.Cell); cell.Name != "" {
		r.Constant(v)
		return cell
	}
	return nil
}

func (r *Recorder) cacheGlobal(cell *jitcode.Cell, v *Value) {
	r.globals = slices.DeleteFunc(r.globals, func(c cached) bool { return c.cell == cell })
	if cell != nil && v != nil {
		r.globals = append(r.globals, cached{cell, v})
	}
}

func (r *Recorder) readCell(v *Value) *Value {
	global := r.globalOf(v)
	if global != nil && global.Fixed() {
		global.Watch(&r.unit.assumption)
		return r.Ref(global.Get())
	}
	if i := slices.IndexFunc(r.globals, func(c cached) bool { return c.cell == global }); i >= 0 {
		return r.globals[i].value
	}
	content := r.loadCell(r.Class(v), r.Object(v).(*jitcode.Cell))
	r.cacheGlobal(global, content)
	return content
}

func (r *Recorder) formatOf(box *Box) ir.Ref {
	return r.Const(ir.U64, uint64(uintptr(unsafe.Pointer(&box.Format))))
}

// loadCell reads a cell. One path takes a number both boxed, as
// the interpreter leaves it, and unboxed, as traces do.
func (r *Recorder) loadCell(p Pointer, cell *jitcode.Cell) *Value {
	held, content := cell.Peek()
	if held != nil && held != &r.tracer.Runtime.BoxOf(content).Format {
		// Traces keep this number in a box that it would not get of its own.
		r.Fix(r.Read(ir.U64, p, jitcode.CellFormatOffset, ir.Cells))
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
	class, data := wordsOf(content)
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
	if global != nil {
		if global.Release(); r.unit.assumption.Broken {
			r.abort("it rebinds the global " + global.Name)
		}
	}
	if v = r.Unbox(v); v.Box == nil {
		kept := r.globals
		r.Call(in.Host, 1<<ir.Cells, cell, v)
		r.globals = kept
		r.cacheGlobal(global, nil)
		return
	}
	p, at := r.Class(cell), jitcode.CellBitsOffset
	r.Write(p, jitcode.CellFormatOffset, r.formatOf(v.Box), ir.Cells)
	for i, t := range v.Box.Parts {
		r.Write(p, at, v.Parts[i], ir.Cells)
		at += uintptr(t.Size())
	}
	r.cacheGlobal(global, v)
}
