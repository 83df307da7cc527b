package host

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Interpret implements jitcode.Interpreter.
func (s *State) Interpret(f *jitcode.Frame) (result jitcode.Value, ok bool) {
	p := programOf(f.Code)
	if p == nil {
		return result, false
	}
	return jitcode.RefValue(orPanic(s.interpret(f, p))), true
}

func orPanic(result any, raised *value.Exception) any {
	if raised != nil {
		panic(raised)
	}
	return result
}

// resume runs a frame to its end or its next yield, and pops it. What the script raises comes
// back as a result, since a panic is slow. What Go code raises is still a panic. If traced is set, the tracer sees the call first.
func (s *State) resume(f *jitcode.Frame, traced bool) (result any, raised *value.Exception) {
	switch p := programOf(f.Code); {
	case p == nil:
		return s.Machine.Resume(f, nil).Ref, nil
	case p.catches:
		for done := false; !done; traced = false {
			result, raised, done = s.try(f, p, traced)
		}
	default:
		if traced {
			s.Machine.Tracer.Entry(f)
		}
		result, raised = s.interpret(f, p)
	}
	if !f.Direct {
		jitcode.Escape(result)
	}
	s.Machine.Pop(f)
	return result, raised
}

func (s *State) try(f *jitcode.Frame, p *program, traced bool) (result any, raised *value.Exception, done bool) {
	defer func() {
		if !done && p.ops[f.PC].handler != nil {
			s.Machine.Catch(f, recover())
		}
	}()
	if traced {
		s.Machine.Tracer.Entry(f)
	}
	result, raised = s.interpret(f, p)
	return result, raised, true
}

var booleans = [2]any{false, true}

// interpret runs f from f.PC. A case that ends with continue has done its op; any other leaves that to the host function.
// A case that keeps a value anywhere but in a register or a cell must let it escape: see reuse.go.
//
//nolint:gocyclo // one switch, so that an op costs no call
func (s *State) interpret(f *jitcode.Frame, p *program) (any, *value.Exception) {
	regs := unsafe.Pointer(unsafe.SliceData(f.Regs))
	var result any
	var raised *value.Exception
	var truth bool
	for o := &p.ops[f.PC]; ; {
		f.PC = o.pc
		switch o.kind {
		case opCopy:
			result = o.a.in(regs).Ref
			goto store
		case opCopyInt:
			o.dest.in(regs).Bits, o = o.a.in(regs).Bits, o.next
			continue
		case opAddInt:
			o.dest.in(regs).Bits, o = o.a.in(regs).Bits+o.b.in(regs).Bits, o.next
			continue
		case opJump:
			o = o.next
			continue
		case opIfSame:
			truth = jitcode.WordsOf(o.a.in(regs).Ref) == jitcode.WordsOf(o.b.in(regs).Ref)
			goto branch
		case opIfDifferent:
			truth = jitcode.WordsOf(o.a.in(regs).Ref) != jitcode.WordsOf(o.b.in(regs).Ref)
			goto branch
		case opIfEqualInts:
			truth = o.a.in(regs).Bits == o.b.in(regs).Bits
			goto branch
		case opIfUnequalInts:
			truth = o.a.in(regs).Bits != o.b.in(regs).Bits
			goto branch
		case opMergePoint:
			m := s.Machine
			if m.Poll(); m.Tracer == nil {
				o = o.next
			} else {
				m.Tracer.MergePoint(f)
				o = &p.ops[f.PC]
			}
			continue
		case opReturn:
			return o.a.in(regs).Ref, nil
		case opRaise:
			return nil, o.a.in(regs).Ref.(*value.Exception)
		case opYield:
			o.a.in(regs).Ref.(*Generator).Suspend(f)
			return o.b.in(regs).Ref, nil
		case opCatch:
			result = o.a.in(regs).Ref.(*jitcode.Exception).Value
			goto store
		case opUnreachable:
			jitcode.Faultf("control reached an unreachable instruction")
		case opNewCell:
			result = new(jitcode.Cell)
			goto store
		case opGetCell:
			if result = o.a.in(regs).Ref.(*jitcode.Cell).Load(); IsUnbound(result) {
				goto store
			}
			o.dest.in(regs).Ref, o = result, o.ifTrue
			continue
		case opSetCell:
			o.a.in(regs).Ref.(*jitcode.Cell).Set(o.b.in(regs).Ref)
			o = o.next
			continue
		case opFreeCell:
			result = o.b.in(regs).Ref.(*Function).Cells[o.a.in(regs).Bits]
			goto store
		case opFlush:
			s.flush()
			o = o.next
			continue

		case opAdd:
			x, y := o.a.in(regs).Ref, o.b.in(regs).Ref
			if a, b, ok := both[int](x, y); ok {
				if sum := a + b; (sum > a) == (b > 0) {
					result = s.BoxInt(sum)
					goto store
				}
			} else if a, b, ok := floats(x, y); ok {
				result = s.BoxFloat(a + b)
				goto store
			}
			goto overloaded
		case opSubtract:
			x, y := o.a.in(regs).Ref, o.b.in(regs).Ref
			if a, b, ok := both[int](x, y); ok {
				if difference := a - b; (difference < a) == (b > 0) {
					result = s.BoxInt(difference)
					goto store
				}
			} else if a, b, ok := floats(x, y); ok {
				result = s.BoxFloat(a - b)
				goto store
			}
			goto overloaded
		case opMultiply:
			x, y := o.a.in(regs).Ref, o.b.in(regs).Ref
			if a, b, ok := both[int](x, y); ok {
				if a == int(int32(a)) && b == int(int32(b)) {
					result = s.BoxInt(a * b)
					goto store
				}
			} else if a, b, ok := floats(x, y); ok {
				result = s.BoxFloat(a * b)
				goto store
			}
			goto overloaded
		case opArithmetic:
			if result = s.arithmetic(o.operator, o.a.in(regs).Ref, o.b.in(regs).Ref); result != nil {
				goto store
			}
			goto overloaded
		case opCompare:
			x, y := o.a.in(regs).Ref, o.b.in(regs).Ref
			if a, b, ok := both[int](x, y); ok {
				truth = compare(o.operator, a, b)
				goto decide
			} else if a, b, ok := both[float64](x, y); ok {
				truth = compare(o.operator, a, b)
				goto decide
			} else if a, b, ok := both[string](x, y); ok {
				truth = compare(o.operator, a, b)
				goto decide
			} else if a, b, ok := floats(x, y); ok && math.Abs(a) < 1<<53 && math.Abs(b) < 1<<53 {
				truth = compare(o.operator, a, b)
				goto decide
			}
			goto overloaded
		case opIs:
			x, y := o.a.in(regs).Ref, o.b.in(regs).Ref
			truth = jitcode.WordsOf(x).Type == jitcode.WordsOf(y).Type && (x == nil || value.Is(x, y))
			goto decide
		case opNot:
			truth = !s.truth(o.a.in(regs).Ref)
			goto decide
		case opTruth:
			truth = s.truth(o.a.in(regs).Ref)
			goto branch

		case opNegate:
			if x, ok := o.a.in(regs).Ref.(float64); ok {
				result = s.BoxFloat(-x)
				goto store
			} else if n, ok := o.a.in(regs).Ref.(int); ok && n != math.MinInt {
				result = s.BoxInt(-n)
				goto store
			}
		case opPrepare:
			switch result = o.a.in(regs).Ref; result.(type) {
			case *value.List, value.Range, value.Tuple:
				goto store
			}
		case opGetPair:
			if d, ok := o.a.in(regs).Ref.(*value.Dict); ok && !s.reuser.observing {
				if result, ok = d.GetPair(&s.Run, o.b.in(regs).Ref, o.c.in(regs).Ref); ok {
					goto store
				}
				raised = s.keyError(value.Tuple{o.b.in(regs).Ref, o.c.in(regs).Ref})
				goto raise
			}
		case opGetItem:
			x, index := o.a.in(regs).Ref, o.b.in(regs).Ref
			if d, ok := x.(*value.Dict); ok {
				if result, ok = d.Get(&s.Run, index); !ok {
					raised = s.keyError(index)
					goto raise
				}
				goto store
			} else if item := itemAt(x, index); item != nil {
				result = *item
				goto store
			} else if _, ok := x.(*value.List); ok && value.IsInt(index) {
				raised = s.raising(value.OutOfRange("list"))
				goto raise
			} else if text, ok := x.(string); ok {
				if i, ok := index.(int); ok && uint(i) < uint(len(text)) && s.Chars(text).IsNarrow() {
					result = value.BoxText(text[i : i+1])
					goto store
				}
			} else if fn := o.special(x); fn != nil {
				result, raised = s.invoke(fn, x, 1, o, regs)
				goto returned
			}
		case opSetItem:
			if item, index := o.b.in(regs).Ref, o.c.in(regs).Ref; !s.observes(item) && !s.observes(index) && s.setItem(o.a.in(regs).Ref, index, item) {
				o = o.next
				continue
			}
		case opSlice:
			start, okStart := sliceBound(o.a.in(regs).Ref, 0)
			if stop, ok := sliceBound(o.b.in(regs).Ref, math.MaxInt); ok && okStart {
				if result, ok = value.Cut(&s.Run, o.next.a.in(regs).Ref, start, stop); ok {
					o = o.next
					goto store
				}
			}
		case opIn:
			if item := o.a.in(regs).Ref; !s.reuser.observing {
				truth = value.Contains(&s.Run, o.b.in(regs).Ref, item)
				goto decide
			}
		case opList:
			if !s.reuser.observing {
				s.Tick()
				list := value.BlankList(&s.Run, len(o.all), 4*arith.OneIf(len(o.all) == 0))
				o.fill(list.Items, regs)
				result = list
				goto store
			}
		case opSumStep:
			if item := o.c.in(regs).Ref; value.IsNumber(item) && value.IsNumber(o.a.in(regs).Ref) {
				sum := value.Sum{Total: o.a.in(regs).Ref, Lost: o.b.in(regs).Ref.(float64)}
				sum.Add(&s.Run, item)
				o.targets[0].in(regs).Ref, o.targets[1].in(regs).Ref, o = sum.Total, s.BoxFloat(sum.Lost), o.ifTrue
				continue
			}
		case opForCount:
			if start, turn := o.b.in(regs).Ref.(int), int(o.a.in(regs).Bits); start+turn >= start {
				result = s.BoxInt(start + turn)
				goto store
			}
		case opUnpack:
			result = o.b.in(regs).Ref
			items, isTuple := result.(value.Tuple)
			if list, ok := result.(*value.List); ok {
				items = list.Items
			}
			if len(items) == len(o.targets) && o.targets != nil {
				for i, to := range o.targets {
					to.in(regs).Ref = items[i]
				}
				o = o.ifTrue
				continue
			} else if isTuple && len(items) == int(o.a.in(regs).Bits) {
				goto store
			}
		case opItem:
			result = o.b.in(regs).Ref.(value.Tuple)[o.a.in(regs).Bits]
			goto store
		case opTuple:
			if !s.reuser.observing {
				s.Tick()
				var items value.Tuple
				items, result = value.BlankTuple(&s.Run, len(o.all))
				o.fill(items, regs)
				goto store
			}
		case opSend:
			if g, ok := o.a.in(regs).Ref.(*Generator); ok {
				result, raised = g.resume(o.b.in(regs).Ref)
				goto returned
			}
		case opIterate:
			if g, ok := o.a.in(regs).Ref.(*Generator); ok && !s.reuser.observing {
				result = g
				goto store
			}
		case opResult:
			if g, ok := o.a.in(regs).Ref.(*Generator); ok && !s.reuser.observing {
				result = g.TakeResult()
				goto store
			}
		case opFinish:
			if !s.reuser.observing {
				o.a.in(regs).Ref.(*Generator).finish(o.b.in(regs).Ref)
				o = o.next
				continue
			}
		case opAppend:
			o.a.in(regs).Ref.(*value.List).Append(&s.Run, jitcode.Escape(o.b.in(regs).Ref))
			o = o.next
			continue
		case opForItem:
			turn, source := o.a.in(regs), o.b.in(regs).Ref
			if g, ok := source.(value.Range); ok && g.Step == 1 && g.Start+int(turn.Bits) < g.Stop {
				result = s.BoxInt(g.Start + int(turn.Bits))
			} else if list, ok := source.(*value.List); ok && turn.Bits < uint64(len(list.Items)) {
				result = list.Items[turn.Bits]
			} else if items, _ := source.(value.Tuple); turn.Bits < uint64(len(items)) {
				result = items[turn.Bits]
			} else if it, ok := source.(*value.DictIter); ok && o.unpacks && it.Part == value.DictItems && o.ifTrue.targets != nil {
				key, v, ok := it.NextPair()
				if !ok {
					o.dest.in(regs).Ref, o = jitcode.Unbound, o.ifFalse
					continue
				}
				turn.Bits += o.c.in(regs).Bits
				o.ifTrue.targets[0].in(regs).Ref, o.ifTrue.targets[1].in(regs).Ref, o = key, v, o.ifTrue.ifTrue
				continue
			} else if result, raised = s.item(source, int(turn.Bits)); raised != nil {
				goto raise
			} else if IsUnbound(result) {
				o.dest.in(regs).Ref, o = result, o.ifFalse
				continue
			}
			turn.Bits += o.c.in(regs).Bits
			o.item.in(regs).Ref, o = result, o.ifTrue
			continue
		case opGetAttr:
			x := o.a.in(regs).Ref
			if object, ok := x.(*value.Instance); ok {
				if field := o.site.Field(object); field != nil && field.IsFresh() {
					result = field.Ref
					goto store
				} else if a := o.site.Access(object.Map); a.Read == value.ByField {
					result = object.Fields[a.Field].Load()
					goto store
				} else if getter := getterOf(a); getter != nil {
					result, raised = s.invoke(getter, x, 1, o, regs)
					goto returned
				}
			} else if s.observes(x) {
				break
			}
			result = o.site.Get(&s.Run, x)
			goto store
		case opSetAttr:
			if s.observes(o.a.in(regs).Ref) || s.observes(o.b.in(regs).Ref) {
				break
			}
			o.site.Set(&s.Run, o.a.in(regs).Ref, o.b.in(regs).Ref)
			o = o.next
			continue

		case opCall:
			callee := o.a.in(regs).Ref
			if fn, ok := callee.(*Function); ok {
				result, raised = s.invoke(fn, nil, 0, o, regs)
				goto returned
			} else if result, raised, ok = s.callOther(f, callee, o, regs); ok {
				goto returned
			}
		case opCallMethod:
			x := o.a.in(regs).Ref
			if object, ok := x.(*value.Instance); ok {
				if a := o.site.Access(object.Map); a.Read == value.ByClass {
					if fn, ok := a.Attr.Get().(*Function); ok {
						result, raised = s.invoke(fn, x, 1, o, regs)
						goto returned
					}
				}
			} else if list, ok := x.(*value.List); ok && len(o.args) == 1 && o.site.Name == "append" {
				list.Append(&s.Run, jitcode.Escape(value.Force(&s.Run, o.c.in(regs).Ref)))
				result = nil
				goto store
			}
			if !s.reuser.observing {
				result, raised = s.callMethod(f, x, o, regs)
				goto returned
			}
		case opCallSuper:
			if fn := o.superMethod(regs); fn != nil {
				result, raised = s.invoke(fn, o.c.in(regs).Ref, 1, o, regs)
				goto returned
			}
		}
	host:
		if v := o.callHost(f, regs); o.instr.Result != jitcode.Void {
			*o.dest.in(regs) = v
		}
		o = o.next
		continue

	overloaded:
		if fn := o.overload(regs); fn == nil && s.reuser.observing {
			goto host
		} else if fn == nil {
			result = o.operate(&s.Run, o.a.in(regs).Ref, o.b.in(regs).Ref)
		} else if result, raised = s.invoke(fn, o.a.in(regs).Ref, 1, o, regs); value.IsNotImplemented(result) {
			result = value.Reflected(&s.Run, o.operator, o.a.in(regs).Ref, jitcode.Escape(o.b.in(regs).Ref))
		}
	returned:
		if raised != nil {
			goto raise
		}
	store:
		o.dest.in(regs).Ref, o = result, o.next
		continue
	decide:
		if truth {
			o.dest.in(regs).Ref, o = booleans[1], o.ifTrue
		} else {
			o.dest.in(regs).Ref, o = booleans[0], o.ifFalse
		}
		continue
	branch:
		if truth {
			o = o.ifTrue
		} else {
			o = o.ifFalse
		}
		continue
	raise:
		if o = o.handler; o == nil {
			return nil, raised
		}
		o.dest.in(regs).Ref, o, raised = raised, o.next, nil
	}
}

func (o *op) callHost(f *jitcode.Frame, regs unsafe.Pointer) jitcode.Value {
	refs := room(f, len(o.all)-o.ints)
	for i := range refs {
		refs[i] = o.all[o.ints+i].in(regs).Ref
	}
	c := f.Scratch()
	c.R = c.R[:len(refs)]
	for i := range o.ints {
		c.I = append(c.I, o.all[i].in(regs).Int())
	}
	return o.instr.Host.Invoke(c)
}

// room returns n references of the frame's scratch memory.
func room(f *jitcode.Frame, n int) []any {
	c := f.Scratch()
	if cap(c.R) < n {
		c.R = make([]any, n)
	}
	c.R = c.R[:n]
	return c.R
}

// fill sets items to the op's operands.
func (o *op) fill(items []any, regs unsafe.Pointer) {
	for i := range items {
		items[i] = o.all[i].in(regs).Ref
	}
}

func (s *State) truth(x any) bool {
	if b, ok := x.(bool); ok {
		return b
	}
	return value.Truth(&s.Run, x)
}

// itemAt returns the place of x[index] in a list or a tuple, or nil for any other case.
func itemAt(x, index any) *any {
	i, ok := index.(int)
	if !ok {
		return nil
	}
	var items []any
	if list, ok := x.(*value.List); ok {
		items = list.Items
	} else {
		items, _ = x.(value.Tuple)
	}
	if i < 0 {
		i += len(items)
	}
	if uint(i) >= uint(len(items)) {
		return nil
	}
	return &items[i]
}

// setItem is x[index] = item for a list or a dict. It reports false for any other case.
func (s *State) setItem(x, index, item any) bool {
	if d, ok := x.(*value.Dict); ok {
		d.Set(&s.Run, index, value.Force(&s.Run, item))
		return true
	} else if _, ok := x.(*value.List); !ok {
		return false
	}
	place := itemAt(x, index)
	if place != nil {
		*place = value.Force(&s.Run, item)
	}
	return place != nil
}

func (s *State) keyError(key any) *value.Exception {
	return s.raising(&value.Exception{Class: value.KeyError, Args: value.Tuple{jitcode.Escape(key)}})
}

func (s *State) raising(e *value.Exception) *value.Exception {
	s.Raising(e)
	return e
}

// item is ForItem.
func (s *State) item(source any, turn int) (any, *value.Exception) {
	if list, ok := source.(*value.List); ok && turn >= len(list.Items) {
		return jitcode.Unbound, nil
	} else if g, ok := source.(*Generator); ok {
		return g.resume(nil)
	} else if v, ok := item(&s.Run, source, turn); ok {
		return v, nil
	}
	return jitcode.Unbound, nil
}

func sliceBound(x any, missing int) (int, bool) {
	if n, ok := x.(int); ok {
		return n, true
	}
	return missing, x == nil
}

// operate is the host function of a binary operator.
func (o *op) operate(r *value.Run, x, y any) any {
	if o.inPlace {
		return value.InPlace(r, o.operator, x, y)
	} else if o.temp {
		return value.Binary(r, o.operator|value.Temp, x, y)
	}
	return value.Binary(r, o.operator, x, y)
}
