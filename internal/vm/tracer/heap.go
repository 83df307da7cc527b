package tracer

import (
	"hash/crc32"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// maxVirtualItems is the length of the longest array that can be virtual.
const maxVirtualItems = 16

// host records an instruction that a host function carries out.
func (r *Recorder) host(in *jitcode.Instr, args []*Value) *Value {
	switch in.Op {
	case jitcode.ResidualCall:
		return r.residualCall(in, args)
	case jitcode.New, jitcode.NewArray:
		if v := r.allocate(in, args); v != nil {
			return v
		}
	case jitcode.GuardClass:
		return r.constant(r.classOf(in, args[0]), jitcode.Int)
	case jitcode.AssertNotNone:
		if !r.Identical(args[0], r.Ref(nil)) {
			return args[0]
		}
	case jitcode.ForceQuasi:
		if args[0].IsVirtual() {
			return args[0]
		}
	case jitcode.RawLoad, jitcode.RawStore:
		if v := r.raw(in, args); v != nil {
			return v
		}
	case jitcode.GetField, jitcode.SetField, jitcode.GetItem, jitcode.SetItem, jitcode.ArrayLen:
		return r.access(in, args)
	case jitcode.GetRawField:
		return r.elidable(in.Host, in.Host.Name, in.Result, args)
	}
	return r.Call(in.Host, 0, args...)
}

// elidable records a call whose result depends on its arguments alone.
func (r *Recorder) elidable(fn *jitcode.Func, key any, result jitcode.Kind, args []*Value) *Value {
	if slices.ContainsFunc(args, func(v *Value) bool { return !r.IsConstant(v) }) {
		return r.residual(fn, ir.Exit{Key: key}, result, args)
	}
	return r.literal(result, r.perform(r.newCall(fn, result, args))[0])
}

func (r *Recorder) residualCall(in *jitcode.Instr, args []*Value) *Value {
	descr := in.Descr().(*jitcode.CallDescr)
	if runtime := r.tracer.Runtime; runtime != nil && r.retries < maxRuleRetries {
		if rule := runtime.Rule(in.Host); rule != nil {
			if v := rule(r, r.inOrder(descr, args)); v != nil {
				return v
			}
		}
	}
	if v := r.taggedCall(descr.Tag, args); v != nil {
		return v
	}
	return r.byEffect(in.Host, descr.Effect, args)
}

// inOrder turns the lists of a call, which go by kind, into the callee's order.
func (r *Recorder) inOrder(descr *jitcode.CallDescr, args []*Value) (ordered []*Value) {
	rest := slices.Clone(args)
	for _, kind := range []jitcode.Kind(descr.Args) {
		i := slices.IndexFunc(rest, func(v *Value) bool { return r.kindOf(v) == kind })
		ordered, rest = append(ordered, rest[i]), slices.Delete(rest, i, i+1)
	}
	return ordered
}

func (r *Recorder) byEffect(fn *jitcode.Func, effect jitcode.Effect, args []*Value) *Value {
	switch {
	case fn.Pure || effect.IsElidable():
		return r.Pure(fn, r.instr().Result, args...)
	case effect == jitcode.LoopInvariant:
		return r.residual(fn, ir.Exit{Key: fn}, r.instr().Result, args)
	}
	return r.Call(fn, ir.AllMemory, args...)
}

// taggedCall records in line the arithmetic that listings can only call.
func (r *Recorder) taggedCall(tag string, args []*Value) *Value {
	if tag == "OS_MATH_SQRT" && len(args) == 1 && r.kindOf(args[0]) == jitcode.Float && r.instr().Result == jitcode.Float {
		if r.Holds(r.Op(ir.Le, r.Float(0), args[0].Word)) {
			return Scalar(r.Op(ir.Sqrt, args[0].Word))
		}
	}
	half := slices.Index([]string{"OS_INT_PY_DIV", "OS_INT_PY_MOD", "OS_INT_UDIV", "OS_INT_UMOD"}, tag)
	if half < 0 || !slices.Equal(r.instr().Kinds, []jitcode.Kind{jitcode.Int, jitcode.Int}) || r.instr().Result != jitcode.Int {
		return nil
	}
	x, y := args[0].Word, args[1].Word
	if !r.Holds(r.Op(ir.Lt, r.Int(0), y)) || half >= 2 && r.Holds(r.Op(ir.Lt, x, r.Int(0))) {
		return nil
	}
	q, rest := r.DivMod(x, y)
	return Scalar([...]ir.Ref{q, rest}[half%2])
}

func (r *Recorder) allocate(in *jitcode.Instr, args []*Value) *Value {
	typ := &VirtualType{Name: in.Name, Identity: true, alloc: in}
	if size, ok := in.Descr().(*jitcode.Size); ok && r.tracer.Runtime != nil {
		typ.Name = size.Name
	}
	if in.Op == jitcode.NewArray {
		if !r.IsConst(args[0].Word) || r.Bits(args[0].Word) > maxVirtualItems || in.Descr().(*jitcode.Array).Width() != 8 {
			return nil
		}
		typ.length = int64(r.Bits(args[0].Word))
	}
	return Virtual(typ)
}

func (r *Recorder) classOf(in *jitcode.Instr, v *Value) *Value {
	if v.Type != nil && v.Type.alloc != nil {
		return Scalar(r.Int(int(r.tracer.machine.Class(r.Object(v)))))
	}
	return r.Pure(in.Host, in.Result, v)
}

// memoryOf returns the class of memory that an access touches. Arrays share one.
func memoryOf(in *jitcode.Instr) ir.Memory {
	if field, ok := in.Descr().(*jitcode.Field); ok {
		return ir.Fields + 1 + ir.Memory(crc32.ChecksumIEEE([]byte(field.Name))%uint32(ir.NumMemories-ir.Fields-1))
	}
	return ir.Fields
}

type accessKey struct {
	opcode *jitcode.Opcode
	descr  any
}

func (r *Recorder) access(in *jitcode.Instr, args []*Value) *Value {
	object, writes := args[0], in.Op == jitcode.SetField || in.Op == jitcode.SetItem
	if object.Type != nil && object.Type.alloc != nil {
		if v := r.accessVirtual(in, args, writes); v != nil {
			return v
		}
		r.Force(object)
	}
	if _, isCell := r.Object(object).(*jitcode.Cell); isCell && in.Descr() == jitcode.CellValue {
		if !writes {
			return r.readCell(object)
		}
		r.writeCell(in, object, args[1])
		return object
	}
	if writes {
		return r.Call(in.Host, 1<<memoryOf(in), args...)
	}
	key := accessKey{in.Opcode, in.Descr()}
	field, _ := in.Descr().(*jitcode.Field)
	if field != nil {
		key.descr = field.Name
	}
	if (in.Pure || in.Host.Pure) && (field == nil || field.Name != r.unwatched) {
		return r.elidable(in.Host, key, in.Result, args)
	}
	return r.residual(in.Host, ir.Exit{Key: key, Reads: memoryOf(in)}, in.Result, args)
}

// accessVirtual returns nil for an access that needs the real object.
func (r *Recorder) accessVirtual(in *jitcode.Instr, args []*Value, writes bool) *Value {
	object, typ, index := args[0], args[0].Type, int64(0)
	if in.Op != jitcode.GetField && in.Op != jitcode.SetField {
		if typ.alloc.Descr() != in.Descr() {
			return nil
		} else if in.Op == jitcode.ArrayLen {
			return Scalar(r.Int(int(typ.length)))
		} else if index = int64(r.Bits(args[1].Word)); !r.IsConst(args[1].Word) || index < 0 || index >= typ.length {
			return nil
		}
	} else if typ.alloc.Op != jitcode.New {
		return nil
	}
	i := slices.IndexFunc(typ.writes, func(w write) bool { return w.is(in, index) })
	switch v := args[len(args)-1]; {
	case !writes && i >= 0 && r.kindOf(object.Fields[i]) == in.Result:
		return object.Fields[i]
	case !writes, i >= 0 && r.kindOf(object.Fields[i]) != r.kindOf(v):
		return nil
	case i >= 0:
		object.Fields[i] = v
	default:
		wider := *typ
		wider.writes = append(slices.Clip(typ.writes), write{in, index})
		object.Type, object.Fields = &wider, append(object.Fields, v)
	}
	return object
}

// recordQuasi lets the read that follows fold if its object is a constant.
func (r *Recorder) recordQuasi(in *jitcode.Instr, object *Value) {
	r.unwatched = ""
	if r.IsConstant(object) {
		r.tracer.machine.Watch(r.Object(object), in.Descr().(*jitcode.Field), &r.unit.assumption)
	} else {
		r.unwatched = in.Args[1].(*jitcode.Field).Name
	}
}

// raw records a raw access, checked against the machine's buffers, or returns nil if it is outside them.
func (r *Recorder) raw(in *jitcode.Instr, args []*Value) *Value {
	const sliceSize, lengthOffset = int(unsafe.Sizeof([]byte{})), 8
	descr, address, offset := in.Descr().(*jitcode.Array), args[0].Word, args[1].Word
	if in.Scaled {
		offset = r.Op(ir.Mul, offset, r.Int(descr.Width()))
	}
	buffers := Pointer{Base: r.Const(ir.U64, rawref.Address(unsafe.Pointer(&r.tracer.machine.Buffers))), Safe: r.Bool(true)}
	index := r.Op(ir.Shr, address, r.Int(jitcode.OffsetBits))
	known := r.Below(index, r.Read(ir.I64, buffers, lengthOffset, ir.Headers))
	if !r.Holds(known) {
		return nil
	}
	buffer := Pointer{r.Read(ir.U64, buffers, 0, ir.Headers), r.Op(ir.Mul, index, r.Int(sliceSize)), known}
	starts := r.Op(ir.Sub, r.Read(ir.I64, buffer, lengthOffset, ir.Headers), r.Int(descr.Width()-1))
	offset = r.Op(ir.Add, r.Op(ir.And, address, r.Int(1<<jitcode.OffsetBits-1)), offset)
	if !r.Holds(r.Below(offset, r.Op(ir.Max, starts, r.Int(0)))) {
		return nil
	}
	p, t := Pointer{Base: r.Read(ir.U64, buffer, 0, ir.Headers), Index: offset}, rawType(descr)
	if in.Op == jitcode.RawStore {
		r.Write(p, 0, r.Convert(r.Bitcast(args[2].Word, ir.I64), t), ir.Elements)
		return args[2]
	}
	return Scalar(r.Bitcast(r.Convert(r.Read(t, p, 0, ir.Elements), ir.I64), typeOf(in.Result)))
}

func rawType(descr *jitcode.Array) ir.Type {
	t := [...]ir.Type{1: ir.U8, 2: ir.U16, 4: ir.U32, 8: ir.U64}[descr.Width()]
	if descr.Signed {
		return t - ir.U8 + ir.I8
	}
	return t
}
